"""Links every part of a chunk to a state.

Reasoning may reach an earlier result through the substate. The chunk cannot, so it gets conditions
for the shortest way there from a higher state.
"""

from __future__ import annotations

from soarlike.decide.goals import Goal
from soarlike.learn.chunking.draft import Draft, Fact, Part
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol

REPAIR = "repair"


def dangling(draft: Draft, level: int) -> list[Part]:
    """The subjects that nothing in the chunk leads to from a state, or creates."""
    below: dict[Part, list[Part]] = {}
    for fact in draft.conditions:
        below.setdefault(fact.subject, []).extend([fact.attribute, fact.value])
    led_to = {term for terms in below.values() for term in terms}
    found: list[Part] = []
    reached: set[Part] = set()
    _spread([it for it in below if is_state(it)], below, reached)
    for subject in sorted(below, key=lambda it: it in led_to):
        if subject not in reached:
            found.append(subject)
            _spread([subject], below, reached)
    for fact in draft.actions:
        below.setdefault(fact.subject, []).extend(fact.terms())
    _spread(list(reached), below, reached)
    for fact in draft.actions:
        symbol = fact.subject.symbol
        if fact.subject not in reached and isinstance(symbol, Identifier) and symbol.level < level:
            found.append(fact.subject)
            _spread([fact.subject], below, reached)
    return found


def can_act(draft: Draft) -> bool:
    """Whether each action has a subject, and each call its arguments, when the chunk fires."""
    created = {term for fact in draft.actions for term in fact.terms()[1:]}
    calls = [term for fact in draft.actions for term in fact.terms() if term.function]
    for call in calls:
        calls += [it for it in call.arguments if it.function]
        if any(it.is_variable and not it.is_bound for it in call.arguments):
            return False
    return all(it.subject.is_bound or it.subject in created for it in draft.actions)


def is_state(term: Part) -> bool:
    return isinstance(term.symbol, Identifier) and term.symbol.is_state


def _spread(starts: list[Part], below: dict[Part, list[Part]], reached: set[Part]) -> None:
    reached.update(starts)
    while starts:
        for term in below.get(starts.pop(), []):
            if term not in reached:
                reached.add(term)
                starts.append(term)


def repair(draft: Draft, loose: list[Part], goal: Goal) -> bool:
    """Add the conditions that link these terms. Returns whether all could be linked."""
    states: list[Identifier] = []
    above = goal.parent
    while above is not None:
        states.append(above.state)
        above = above.parent
    tested = [it.subject.symbol for it in draft.conditions if is_state(it.subject)]
    start = next((state for state in states if state in tested), states[0])
    for term in loose:
        target = term.symbol
        if not isinstance(target, Identifier):
            return False
        own = next((state for state in states if state.level == target.level), states[0])
        path = _path(own, target)
        if path is None or not (path or start.level > own.level):
            return False
        for wme in [*_superstate_links(states, start, own, tested), *path]:
            value = term if wme.value is target else draft.standing_for(wme.value)
            subject = draft.standing_for(wme.identifier)
            mark = "+" if wme.slot.holds_proposals else ""
            fact = Fact(subject, draft.standing_for(wme.attribute), value, mark)
            draft.add_condition(fact, wme, REPAIR)
    return True


def _superstate_links(
    states: list[Identifier], start: Identifier, end: Identifier, tested: list[Symbol]
) -> list[Wme]:
    """The way up from the lowest state that the chunk tests to one that it does not."""
    if end in tested:
        return []
    between = [state for state in states if end.level < state.level <= start.level]
    return [
        wme
        for state in between
        for wme in state.elements()
        if wme.attribute.value == "superstate" and wme.value in states
    ]


def _path(state: Identifier, target: Identifier) -> list[Wme] | None:
    """The shortest way, by a proposal only if there is no other."""
    for by_proposals in (False, True):
        way: dict[Symbol, list[Wme]] = {state: []}
        nearest = [state]
        for identifier in nearest:
            if identifier is target:
                return way[identifier]
            for wme in identifier.elements():
                value = wme.value
                if isinstance(value, Identifier) and value not in way:
                    if by_proposals or not wme.slot.holds_proposals:
                        way[value] = [*way[identifier], wme]
                        nearest.append(value)
    return None
