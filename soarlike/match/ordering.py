"""Chooses the order in which a rule's conditions are joined.

Each condition starts from an identifier that is already bound. Tests that can only narrow a match
come first. Of the rest, those likely to have one value come before those likely to have many, and
those that soon lead to a narrowing test before those that do not. A choice among many values is
narrowed as far as it can be before the next is opened.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from soarlike.language.rules import (
    Condition,
    Constant,
    Element,
    IsState,
    Negation,
    Term,
    Test,
    Variable,
    bound_by,
    elements,
    equated,
)


@dataclass(frozen=True)
class IsIdentifier:
    """Binds a subject that nothing links to a state, by trying identifiers with an attribute."""

    subject: Variable
    attribute: Constant | None


_LOOK_AHEAD = 3


def order(
    conditions: Sequence[Condition], outer: Collection[Variable], many: Collection[object]
) -> list[Condition | IsIdentifier]:
    """Order conditions, given the variables bound outside them and the multi-valued attributes."""
    bound = dict.fromkeys(outer, 0)  # each variable, and how many conditions precede its binding
    eventually = set(outer) | bound_by(conditions)
    remaining = list(conditions)
    by_subject: dict[Term, list[Element]] = {}
    for condition in conditions:
        if isinstance(condition, Element):
            by_subject.setdefault(condition.subject, []).append(condition)

    def fixed(tests: Sequence[Test]) -> bool:
        return any(not isinstance(term, Variable) or term in bound for term in equated(tests))

    def distance(element: Element, reach: int) -> int:
        """How many joins lead from this one to a test that narrows the match."""
        if fixed(element.value) or any(test.relation == "<<" for test in element.value):
            return 0
        below = [it for term in equated(element.value) for it in by_subject.get(term, ())]
        return min((1 + distance(it, reach - 1) for it in below if reach), default=_LOOK_AHEAD + 1)

    def cost(condition: Condition) -> tuple[int, ...] | None:
        if isinstance(condition, Negation):
            return (1, 0) if variables_of(condition) & eventually <= bound.keys() else None
        if condition.subject not in bound:
            return None
        if isinstance(condition, IsState) or (
            fixed(condition.attribute) and fixed(condition.value)
        ):
            return (0, 0)
        names = [term.value for term in equated(condition.attribute) if isinstance(term, Constant)]
        fans_out = (
            condition.acceptable
            or not fixed(condition.attribute)
            or any(name in many for name in names)
            or _is_repeated(condition, by_subject[condition.subject])
        )
        joins = distance(condition, _LOOK_AHEAD)
        if fans_out:
            return (3, joins > _LOOK_AHEAD, -bound[condition.subject], joins)
        return (2, joins)

    ordered: list[Condition | IsIdentifier] = []
    while remaining:
        costs = [(price, at) for at, it in enumerate(remaining) if (price := cost(it)) is not None]
        chosen = remaining[min(costs)[1]] if costs else _root(remaining)
        ordered.append(chosen)
        if isinstance(chosen, IsIdentifier):
            bound[chosen.subject] = len(ordered)
        else:
            remaining.remove(chosen)
            for variable in bound_by([chosen]):
                bound.setdefault(variable, len(ordered))
    return ordered


def _is_repeated(element: Element, siblings: list[Element]) -> bool:
    """A rule that tests an attribute twice expects it to have several values."""
    return sum(it.attribute == element.attribute and not it.acceptable for it in siblings) > 1


def variables_of(negation: Negation) -> set[Variable]:
    found = bound_by(negation.conditions)
    for element in elements(negation.conditions):
        found.add(element.subject)
        found.update(
            it for test in element.tests for it in test.operands if isinstance(it, Variable)
        )
    return found


def _root(remaining: list[Condition]) -> IsState | IsIdentifier:
    """Where to start when no condition has a bound subject: at a state that nothing leads to."""
    positive = [it for it in remaining if not isinstance(it, Negation)]
    led_to = {term for it in positive if isinstance(it, Element) for term in equated(it.value)}
    first = min(positive, key=lambda it: (not isinstance(it, IsState), it.subject in led_to))
    if isinstance(first, IsState):
        return first
    names = [
        term
        for it in positive
        if isinstance(it, Element) and it.subject == first.subject and not it.acceptable
        for term in equated(it.attribute)
        if isinstance(term, Constant)
    ]
    return IsIdentifier(first.subject, names[0] if names else None)
