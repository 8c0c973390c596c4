"""Puts a negation of one of the rules behind a chunk into the chunk's terms."""

from __future__ import annotations

from collections.abc import Callable

from soarlike.language.rules import (
    Condition,
    Constant,
    Element,
    IsState,
    Negation,
    Term,
    Test,
    Variable,
    elements,
    equated,
)
from soarlike.learn.chunking.draft import Absence, Part


def rewrite(
    absence: Absence, bound: Callable[[Part], Variable], rename: Callable[[str, int], str]
) -> Negation:
    """`bound` names the chunk's variables. `rename` names the negation's own, given a count."""
    own: dict[str, Variable] = {}
    equal = {it for each in elements([absence.negation]) for it in equated(each.tests)}

    def variable(it: Variable) -> Variable:
        part = absence.terms.get(it.name)
        if part is not None and part.is_variable and part.is_bound:
            return bound(part)
        return own.setdefault(it.name, Variable(rename(it.name, len(own) + 1)))

    def term(it: Term) -> Term | None:
        if not isinstance(it, Variable):
            return it
        part = absence.terms.get(it.name)
        if part is not None and not part.is_variable:
            return Constant(part.symbol.value)
        # Nothing can be compared with an identifier that only the substate knew.
        return variable(it) if part is None or part.is_bound or it in equal else None

    def tests(these: tuple[Test, ...]) -> tuple[Test, ...]:
        kept: list[Test] = []
        for test in these:
            operands = tuple([it for it in map(term, test.operands) if it is not None])
            if len(operands) == len(test.operands):
                kept.append(Test(test.relation, operands))
        return tuple(kept)

    def condition(it: Condition) -> Condition:
        if isinstance(it, Negation):
            return Negation(tuple([condition(each) for each in it.conditions]))
        if isinstance(it, IsState):
            return IsState(variable(it.subject))
        subject, on_subject = variable(it.subject), tests(it.subject_tests)
        return Element(subject, on_subject, tests(it.attribute), tests(it.value), it.acceptable)

    return Negation(tuple([condition(it) for it in absence.negation.conditions]))
