"""The matches command: what is about to fire, and how far one rule matches."""

from __future__ import annotations

from collections import Counter

from soarlike.commands.arguments import Arguments
from soarlike.commands.loading import find_rule
from soarlike.commands.notation import FULL_WMES, NO_WMES, TIMETAGS, match_lines, matched
from soarlike.commands.session import Session
from soarlike.commands.symbols import all_elements
from soarlike.language.printer import print_rule
from soarlike.language.rules import Condition, Constant, Element, IsState, Rule, equated
from soarlike.language.shapes import Shape
from soarlike.match.inspection import Inspector
from soarlike.match.ordering import IsIdentifier
from soarlike.match.production import Production
from soarlike.match.tokens import Token
from soarlike.memory.elements import Wme
from soarlike.memory.preferences import MATCHED, UNMATCHED
from soarlike.memory.symbols import IDENTIFIER

_OPTIONS = {
    "--assertions": "-a",
    "--retractions": "-r",
    "--names": "-n -c --count",
    TIMETAGS: "-t",
    FULL_WMES: "-w",
}


def matches(session: Session, arguments: Arguments) -> None:
    """production matches [RULE] [--timetags | --wmes]: Show how far a rule matches.

    Each condition has the number of matches up to it, and >>>> marks the first with none. With no
    rule it lists what is about to fire and to retract, or only --assertions or --retractions.
    """
    options, words = arguments.sort(_OPTIONS)
    detail = [NO_WMES, *(it for it in options if it in (TIMETAGS, FULL_WMES))][-1]
    for word in words:
        session.console.lines(_partial_matches(session, find_rule(session, word), detail))
    if not words:
        wanted = {"--assertions", "--retractions"} & set(options) or set(_OPTIONS)
        session.console.lines(_match_set(session, wanted, detail))


def _match_set(session: Session, wanted: set[str], detail: str) -> list[str]:
    goals = session.kernel.stack.goals()
    lines = []
    for heading, option, status, queues in (
        ("O Assertions:", "--assertions", MATCHED, [it.pending.applications for it in goals]),
        ("I Assertions:", "--assertions", MATCHED, [it.pending.elaborations for it in goals]),
        ("Retractions:", "--retractions", UNMATCHED, [it.pending.retractions for it in goals]),
    ):
        if option not in wanted:
            continue
        waiting = [
            (f"  {it.production.name if it.production else 'a justification'}  [{state}]", it.token)
            for state, queue in zip((goal.state.text() for goal in goals), queues, strict=True)
            for it in dict.fromkeys(queue.members)
            if it.status == status
        ]
        lines.append(heading)
        if detail == NO_WMES:
            counts = Counter(label for label, _ in waiting)
            lines += [label + f" ({count})" * (count > 1) for label, count in counts.items()]
        elif detail == TIMETAGS:
            lines += [label + _lines([token], detail)[0] for label, token in waiting]
        else:
            lines += [it for label, token in waiting for it in (label, *_lines([token], detail))]
    return lines


def _lines(tokens: list[Token], detail: str) -> list[str]:
    return [line for token in tokens for line in match_lines(matched(token), detail)]


def _partial_matches(session: Session, rule: Production, detail: str) -> list[str]:
    lines: list[str] = []
    tokens: list[Token] = []
    has_failed = False
    for conditions, following in _stages(session, rule):
        fails_here = not following and not has_failed
        first, *rest = print_rule("rule", Rule(conditions, ())).split("\n    ")[1:-1]
        margin = ">>>>" if fails_here else str(len(following) or "")
        lines += [f"{margin:>4} {first}", *(f"     {line}" for line in rest)]
        if fails_here and detail != NO_WMES:
            lines += ["*** Matches For Left ***", *_lines(tokens, detail)]
            if isinstance(conditions[-1], Element):
                wmes = [it for it in all_elements(session) if _fits(conditions[-1], it)]
                lines += ["*** Matches for Right ***", *match_lines(wmes, detail) * bool(wmes)]
        tokens, has_failed = following, not following
    lines += ["", f"{len(tokens)} complete matches."]
    if tokens and detail != NO_WMES:
        lines += ["*** Complete Matches ***", *_lines(tokens, detail)]
    return lines


def _stages(session: Session, rule: Production) -> list[tuple[tuple[Condition, ...], list[Token]]]:
    """The conditions in the order of their joins, each with the matches that get past it."""
    found = Inspector(session.kernel.rete).partial_matches(rule)
    values = [symbol.value for symbol in rule.constants]
    stages: list[tuple[tuple[Condition, ...], list[Token]]] = []
    for condition, tokens in zip(rule.plan.conditions, found, strict=True):
        if isinstance(condition, IsIdentifier):
            continue
        conditions = Shape(Rule((condition,), ())).fill(values).conditions
        # Soar writes a state's test together with the first on its attributes.
        if isinstance(condition, Element) and stages:
            if stages[-1][0] == (IsState(condition.subject),) and stages[-1][1]:
                conditions = stages.pop()[0] + conditions
        stages.append((conditions, tokens))
    return stages


def _fits(element: Element, wme: Wme) -> bool:
    """Whether an element has the constants that a condition asks for, whatever its identifier."""
    return wme.slot.holds_proposals == element.acceptable and all(
        term == Constant(symbol.value) and symbol.kind != IDENTIFIER
        for tests, symbol in ((element.attribute, wme.attribute), (element.value, wme.value))
        for term in equated(tests)
        if isinstance(term, Constant)
    )
