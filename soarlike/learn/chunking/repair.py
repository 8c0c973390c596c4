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
    for fact in draft.conditions:
        fact.subject.is_reached = fact.attribute.is_reached = fact.value.is_reached = False
    for fact in draft.actions:
        fact.subject.is_reached = False
    for fact in draft.conditions:
        fact.subject.is_reached = is_state(fact.subject)
    found: list[Part] = []
    _spread(draft.conditions)
    loose = [fact for fact in draft.conditions if not fact.subject.is_reached]
    while loose:
        led_to = {term for fact in draft.conditions for term in (fact.attribute, fact.value)}
        found.append(next((it for it in loose if it.subject not in led_to), loose[0]).subject)
        found[-1].is_reached = True
        _spread(loose)
        loose = [fact for fact in loose if not fact.subject.is_reached]
    _spread(draft.actions)
    for fact in draft.actions:
        symbol = fact.subject.symbol
        if not fact.subject.is_reached and isinstance(symbol, Identifier) and symbol.level < level:
            found.append(fact.subject)
            fact.subject.is_reached = True
            _spread(draft.actions)
    return found


def can_act(draft: Draft) -> bool:
    """Whether each action has a subject, and each call its arguments, when the chunk fires."""
    loose: list[Part] = []
    for fact in draft.actions:
        if not all(_can_call(term) for term in fact.terms()):
            return False
        if not fact.subject.is_bound:
            loose.append(fact.subject)
    return not loose or {term for it in draft.actions for term in it.terms()[1:]} >= set(loose)


def _can_call(term: Part) -> bool:
    return all(it.is_bound if it.is_variable else _can_call(it) for it in term.arguments)


def is_state(term: Part) -> bool:
    return isinstance(term.symbol, Identifier) and term.symbol.is_state


def _spread(facts: list[Fact]) -> None:
    """Reach all that these facts lead to from what is reached."""
    while facts:
        left: list[Fact] = []
        for fact in facts:
            if not fact.subject.is_reached:
                left.append(fact)
                continue
            fact.attribute.is_reached = fact.value.is_reached = True
            if fact.referent is not None:
                fact.referent.is_reached = True
        if len(left) == len(facts):
            return
        left.reverse()  # a chain then takes two passes, whichever way it is listed
        facts = left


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
