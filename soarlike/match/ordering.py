"""Chooses the order in which a rule's conditions are joined.

Each condition starts from an identifier that is already bound. Tests that can only narrow a match
come first. Of the rest, those likely to have one value come before those likely to have many, and
those that soon lead to a narrowing test before those that do not. A choice among many values is
narrowed as far as it can be before the next is opened, and the one with most tests opens first.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import final

from soarlike.language.rules import (
    Condition,
    Constant,
    Element,
    IsState,
    Negation,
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


@final
class _Candidate:
    """A condition, with all that its cost depends on apart from what is bound."""

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self.is_negation = isinstance(condition, Negation)
        # The variables that must be bound first, and those that it binds.
        self.needs: list[str] = []
        self.binds = [it.name for it in bound_by([condition])]
        self.attribute = self.value = _Field(())
        if isinstance(condition, Element):
            self.attribute, self.value = _Field(condition.attribute), _Field(condition.value)
        self.is_state = isinstance(condition, IsState)
        self.has_many = False
        # The conditions on its value.
        self.below: list[_Candidate] = []


@final
class _Field:
    def __init__(self, tests: Sequence[Test]) -> None:
        terms = equated(tests)
        self.variables = [it.name for it in terms if isinstance(it, Variable)]
        self.is_constant = len(self.variables) < len(terms)
        self.is_choice = any(it.relation == "<<" for it in tests)

    def is_fixed(self, bound: dict[str, int]) -> bool:
        for name in self.variables:
            if name in bound:
                return True
        return self.is_constant


def order(
    conditions: Sequence[Condition], outer: Collection[Variable], many: Collection[object]
) -> list[Condition | IsIdentifier]:
    """Order conditions, given the variables bound outside them and the multi-valued attributes."""
    bound = {it.name: 0 for it in outer}  # and how many conditions precede each one's binding
    remaining = _candidates(conditions, bound, many)
    ordered: list[Condition | IsIdentifier] = []
    while remaining:
        best: _Candidate | None = None
        lowest = (4, 0, 0, 0)
        for candidate in remaining:
            if all(name in bound for name in candidate.needs):
                cost = _cost(candidate, bound)
                if cost < lowest:
                    best, lowest = candidate, cost
                    if cost[0] == 0:
                        break
        if best is None:
            root = _root([it.condition for it in remaining])
            best = next((it for it in remaining if it.condition is root), None)
            if best is None:
                ordered.append(root)
                bound[root.subject.name] = len(ordered)
                continue
        ordered.append(best.condition)
        remaining.remove(best)
        for name in best.binds:
            bound.setdefault(name, len(ordered))
    return ordered


def _candidates(
    conditions: Sequence[Condition], outer: Collection[str], many: Collection[object]
) -> list[_Candidate]:
    candidates = [_Candidate(it) for it in conditions]
    eventually = {*outer, *[name for it in candidates for name in it.binds]}
    by_subject: dict[str, list[_Candidate]] = {}
    tested: dict[tuple[str, tuple[Test, ...]], list[_Candidate]] = {}
    for candidate in candidates:
        it = candidate.condition
        if isinstance(it, Negation):
            candidate.needs = [each.name for each in variables_of(it) if each.name in eventually]
            continue
        candidate.needs = [it.subject.name]
        if isinstance(it, Element):
            by_subject.setdefault(it.subject.name, []).append(candidate)
            names = [term.value for term in equated(it.attribute) if isinstance(term, Constant)]
            candidate.has_many = it.acceptable or any(name in many for name in names)
            if not it.acceptable:
                tested.setdefault((it.subject.name, it.attribute), []).append(candidate)
    # A rule that tests an attribute twice expects it to have several values.
    for candidate in [it for same in tested.values() if len(same) > 1 for it in same]:
        candidate.has_many = True
    for candidate in candidates:
        for name in candidate.value.variables:
            candidate.below += by_subject.get(name, [])
    return candidates


def _cost(it: _Candidate, bound: dict[str, int]) -> tuple[int, int, int, int]:
    if it.is_negation:
        return 1, 0, 0, 0
    has_attribute = it.attribute.is_fixed(bound)
    if it.is_state or (has_attribute and it.value.is_fixed(bound)):
        return 0, 0, 0, 0
    joins = _distance(it, bound, _LOOK_AHEAD)
    if it.has_many or not has_attribute:
        narrowing = len([each for each in it.below if each.value.is_fixed(bound)])
        return 3, int(joins > _LOOK_AHEAD), -bound[it.needs[0]], joins - narrowing
    return 2, joins, 0, 0


def _distance(it: _Candidate, bound: dict[str, int], reach: int) -> int:
    """How many joins lead from this one to a test that narrows the match."""
    if it.value.is_choice or it.value.is_fixed(bound):
        return 0
    if reach == 0 or not it.below:
        return _LOOK_AHEAD + 1
    return 1 + min([_distance(each, bound, reach - 1) for each in it.below])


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
