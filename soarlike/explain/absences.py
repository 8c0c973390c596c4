"""why-not: the first condition of a rule that fails, and the nearest thing in memory."""

from __future__ import annotations

import difflib

from soarlike.decide.goals import name_of
from soarlike.errors import CommandError, did_you_mean
from soarlike.explain import decisions, operators, wording
from soarlike.explain.accounts import account
from soarlike.kernel.cycle import Kernel
from soarlike.language.printer import print_conditions
from soarlike.language.rules import Condition, Constant, Element, Make, Negation, Rule, equated
from soarlike.language.shapes import Shape
from soarlike.match.growth import matches_of
from soarlike.match.inspection import Inspector
from soarlike.match.ordering import IsIdentifier
from soarlike.match.production import Production
from soarlike.match.tokens import Location, Token
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import MATCHED
from soarlike.memory.symbols import Symbol

_MOST_TRIED = 200
_MOST_RULES = 8


def rule_absent(kernel: Kernel, rule: Production) -> list[str]:
    inspector = Inspector(kernel.rete)
    stages = inspector.partial_matches(rule)
    if stages[-1]:
        return [_has_matches(kernel, rule, len(stages[-1]))]
    index, tokens = _failure(inspector, rule, stages)
    place = f" ({rule.place})" if rule.place else ""
    condition = rule.plan.conditions[index]
    if isinstance(condition, IsIdentifier):
        name = "" if condition.attribute is None else condition.attribute.value
        return [f"{rule.name}{place} does not match: nothing in memory has ^{name}."]
    constants = [symbol.value for symbol in rule.constants]
    (condition,) = Shape(Rule((condition,), ())).fill(constants).conditions
    text = wording.one_line(print_conditions([condition]))
    tries = [
        (*_nearest(inspector, rule, index, condition, token), token)
        for token in tokens[-_MOST_TRIED:]
    ]
    lines = [f"{rule.name}{place} does not match. It fails at", f"  {text}"]
    if tries:
        _, finding, token = max(reversed(tries), key=lambda it: it[0])
        values = [
            f"{name} is {symbol.spelling()}"
            for name, symbol in _bindings(rule, index, token).items()
            if name in text
        ]
        lines += [f"where {wording.listing(values)}."] * bool(values) + [finding]
    return lines


def _failure(
    inspector: Inspector, rule: Production, stages: list[list[Token]]
) -> tuple[int, list[Token]]:
    """The condition to blame, and the partial matches that get as far as it.

    A state that only a negation stops is nearer to matching than one that has nothing to test.
    """
    index = stages.index([])
    lenient = [it for it in inspector.partial_matches(rule, False) if it]
    if len(lenient) <= index:
        return index, stages[index - 1] if index else []
    token, blamed = lenient[-1][0], (index, stages[index - 1])
    for at in reversed(range(len(lenient))):
        is_negation = rule.plan.steps[at].negated is not None
        gate, token = token.ancestor(1), token.ancestor(2 if is_negation else 1)
        if is_negation and inspector.blockers(gate):
            blamed = at, [token]
    return blamed


def _has_matches(kernel: Kernel, rule: Production, count: int) -> str:
    matches = f"{rule.name} matches{f' in {count} ways' * (count > 1)}"
    if rule.plan.is_tabled:
        return f"{matches}. It is an RL rule, which gives its value whenever a decision needs it."
    waiting = [it for it in matches_of(kernel.rete, rule) if it.status == MATCHED]
    if not waiting:
        return f"{matches}, and has fired. It fires again only on a new match."
    phase = "apply phase" if all(it.o_supported for it in waiting) else "wave"
    return f"{matches}, and fires in the next {phase} unless its match is undone first."


def _bindings(rule: Production, index: int, token: Token) -> dict[str, Symbol]:
    """The variables that the conditions before this one have bound."""
    plan = rule.plan
    missing = sum(2 if isinstance(it, Negation) else 1 for it in plan.conditions[index:])
    return {
        name: Location(location.up - missing, location.field).read(token)
        for name, location in plan.variables.items()
        if location.up >= missing
    }


def _nearest(
    inspector: Inspector, rule: Production, index: int, condition: Condition, token: Token
) -> tuple[float, str]:
    """How near one partial match comes to passing a condition, and what is there instead."""
    step = rule.plan.steps[index]
    if step.negated is not None:
        blocker = inspector.blockers(Token(token, None, step.negated))[0]
        wmes = [it for it in blocker.matched() if it.identifier.level][::-1]
        own = wmes[len([it for it in token.matched() if it.identifier.level]) :]
        return 0.0, f"It is blocked by {' '.join(map(wording.element, own)) or 'a state'}."
    subject = None if step.subject is None else step.subject.read(token)
    if subject is None or not isinstance(condition, Element):
        return 0.0, "That is not a state."
    if not isinstance(subject, Identifier):
        return 0.0, f"{subject.spelling()} is a constant, so it has no attributes."
    key = inspector.key(token, step)
    wmes = subject.elements()[::-1]
    same = [it for it in wmes if key is None or it.slot.key is key]
    if same:
        wanted = [str(it.value) for it in equated(condition.value) if isinstance(it, Constant)]
        same.sort(key=lambda it: -_likeness(wanted, it.value.text()))
        found = f"The nearest is {wording.element(same[0])}"
        others = f", of {len(same)} values" * (len(same) > 1)
        nearness = 2 + _likeness(wanted, same[0].value.text())
        return nearness, f"{found}{others}.{_slip(condition, same[0])}"
    name = "" if key is None else key.text()
    lacks = f"{subject.text()} has no ^{name}{' +' * condition.acceptable}"
    nearest = max(wmes, key=lambda it: _likeness([name], it.attribute.text()), default=None)
    if nearest is None:
        return 0.0, f"{subject.text()} has no attributes."
    likeness = _likeness([name], nearest.attribute.text())
    if likeness == 1 and nearest.slot.holds_proposals:
        return 1.0, f"No operator is selected in {subject.text()}. A + would test a proposal."
    if likeness >= 0.7:
        return likeness, f"{lacks}. The nearest is {wording.element(nearest)}."
    return 0.0, f"{lacks}. It has {wording.listing('^' + it.attribute.spelling() for it in wmes)}."


def _likeness(wanted: list[str], text: str) -> float:
    matchers = (difflib.SequenceMatcher(None, it.lower(), text.lower()) for it in wanted)
    return max((it.ratio() for it in matchers), default=0.0)


def _slip(condition: Element, wme: Wme) -> str:
    """A remark on a value that differs only in its type."""
    for term in equated(condition.value):
        if isinstance(term, Constant) and type(term.value) is not type(wme.value.value):
            if term.value == wme.value.value or str(term.value) == wme.value.text():
                return " An integer, a float and a word never equal one another."
    return ""


def makers(kernel: Kernel, attribute: str) -> list[str]:
    """The names of the rules whose actions add this attribute."""
    wanted = Constant(attribute)
    return [
        rule.name
        for rule in kernel.rules.by_name.values()
        if not rule.plan.is_rl
        and any(
            isinstance(it, Make) and it.attribute == wanted and it.mark == "+"
            for it in rule.rule().actions
        )
    ]


def operator_absent(kernel: Kernel, name: str) -> list[str]:
    """For an operator's name or identifier."""
    lines: list[str] = []
    proposed: list[str] = []
    for goal in kernel.stack.goals():
        it = account(kernel, goal, -1, goal.selection.value if goal.selection else None, 0)
        for entry in it.entries:
            own = entry.operator.text()
            proposed.append(name_of(entry.operator) or own)
            if name in (name_of(entry.operator), own, own.lower()):
                state = goal.state.text()
                if entry.operator is it.chosen:
                    lines.append(f"{entry.title} is selected in {state}.")
                    continue
                lines += [f"It is proposed in {state}:"]
                lines += wording.indented(decisions.candidate(entry))
                if not entry.removal:
                    lines.append(_still_in(it.chosen, entry.value, entry.chance, bool(it.draw)))
    if lines:
        return lines
    rules = operators.proposers(kernel, name)
    known = operators.known_names(kernel)
    hint = did_you_mean(name, dict.fromkeys([*known, *kernel.rules.by_name]))
    if not rules or (name not in known and hint.startswith("Did")):
        raise CommandError(f"no rule is called {name}, and none proposes it", hint=hint)
    lines = [f"{name} is not proposed."]
    if name not in known and (near := difflib.get_close_matches(name, proposed, 1, 0.8)):
        lines[0] += f" The nearest that is proposed is {near[0]}."
    for rule in rules[:_MOST_RULES]:
        lines += rule_absent(kernel, rule)
    return lines + [f"{len(rules) - _MOST_RULES} more rules could."] * (len(rules) > _MOST_RULES)


def _still_in(chosen: Symbol | None, value: float, chance: float, is_drawn: bool) -> str:
    if not is_drawn:
        return "It is one of the candidates in an impasse, which `why` explains."
    numbers = f"Its value is {wording.number(value)}, and its probability {chance:.3g}"
    if chosen is None:
        return f"{numbers}. The decision is still to be made."
    return f"{numbers}, but {wording.operator(chosen)} is selected."
