"""Works out what each variable of a rule can be, given all that memory could hold.

Variables are narrowed one condition at a time, so the answer may be too wide but never too narrow.
A negation narrows nothing, since whatever can be in memory can also be absent.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from soarlike.check.graph import Graph
from soarlike.check.patterns import Field, Link, Scope
from soarlike.check.symbols import EVERYTHING, NUMBER, STATES, Symbols

Triple = tuple[int, int, int]

# "Any number" can trade places with particular numbers for ever. To stop early is only less exact.
_MOST_PASSES = 4
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Gap(NamedTuple):
    """A test that no element passes, with what its subject could be."""

    link: Link
    # By the path that leads to it alone, and by the rule's other tests as well.
    reached: int
    subjects: int


def overlap(one: Triple, other: Triple) -> bool:
    return bool(one[0] & other[0] and one[1] & other[1] and one[2] & other[2])


def match(graph: Graph, scope: Scope, bound: list[int], asked: list[Triple]) -> bool:
    """Narrow `bound`, and say whether the conditions can match.

    The answer stands until an element is added within one of the triples put in `asked`.
    """
    answers = {}
    for link in scope.quickest:
        asked.append(_question(graph.symbols, link, bound))
        if (answer := _narrow(graph, link, bound, asked[-1])) is None:
            return False
        answers[link] = answer
    return _tighten(graph, scope.quickest, bound, answers) is None


def excuse(graph: Graph, scope: Scope, bound: list[int], asked: list[Triple]) -> list[Gap]:
    """Narrow `bound` as if the tests that fail were not there, and return those.

    What only such a test would bind is left empty, and the tests on it are passed over.
    """
    for state in scope.states:
        bound[state] &= STATES
    gaps, passed, reached = [], [], list(bound)
    for link in scope.links:
        if bound[link.subject]:
            question = _question(graph.symbols, link, bound)
            asked.append((reached[link.subject], question[1], EVERYTHING))
            if _narrow(graph, link, bound, question) is not None:
                passed.append(link)
                if reached[link.value.variable] == EVERYTHING:
                    reached[link.value.variable] = graph.follow(*asked[-1])[2]
                continue
            gaps.append(Gap(link, reached[link.subject], bound[link.subject]))
            bound[link.subject] = max(bound[link.subject], 0)  # if nothing leads to it
        for field in (link.attribute, link.value):
            if bound[field.variable] == EVERYTHING:
                bound[field.variable] = max(field.allowed, 0)
    tight = list(bound)
    if (failed := _tighten(graph, passed, tight, {})) is None:
        bound[:] = tight
    elif not gaps:
        gaps.append(Gap(failed, reached[failed.subject], tight[failed.subject]))
    return gaps


def _tighten(
    graph: Graph, links: list[Link], bound: list[int], answers: dict[Link, Triple]
) -> Link | None:
    """Narrow until nothing changes. Returns the test that fails, if one does."""
    for _ in range(_MOST_PASSES):
        is_changed = False
        links = links[::-1]
        for link in links:
            now = bound[link.subject], bound[link.attribute.variable], bound[link.value.variable]
            if answers.get(link) == now:
                continue
            answer = _narrow(graph, link, bound, now)
            if answer is None:
                return link
            answers[link] = answer
            is_changed |= answer != now
        if not is_changed:
            break
    return None


def _question(symbols: Symbols, link: Link, bound: list[int]) -> Triple:
    return (
        bound[link.subject],
        _wanted(symbols, link.attribute, bound),
        _wanted(symbols, link.value, bound),
    )


def _wanted(symbols: Symbols, field: Field, bound: list[int]) -> int:
    so_far = bound[field.variable]
    if so_far == EVERYTHING or so_far == 0:
        return field.allowed
    return so_far if field.allowed == EVERYTHING else symbols.meet(so_far, field.allowed)


def _narrow(graph: Graph, link: Link, bound: list[int], question: Triple) -> Triple | None:
    subjects, attributes, values = graph.follow(*question)
    if link.attribute.comparisons:
        attributes = compared(graph.symbols, link.attribute, attributes)
    if link.value.comparisons:
        values = compared(graph.symbols, link.value, values)
    if link.subject == link.value.variable:
        subjects = values = subjects & values
    if not (attributes and values):
        return None
    bound[link.subject] = subjects
    bound[link.attribute.variable] = attributes
    bound[link.value.variable] = values
    return subjects, attributes, values


def compared(symbols: Symbols, field: Field, found: int) -> int:
    """Leave out the constants that fail a field's comparisons."""
    for relation, constant in field.comparisons:
        if relation == "<>":
            found &= ~symbols.constant(constant.value)
        elif relation in _ORDERS and not isinstance(constant.value, str) and not found & NUMBER:
            for value in symbols.values(found & symbols.numbers):
                if not _ORDERS[relation](value, constant.value):
                    found &= ~symbols.constant(value)
    return found
