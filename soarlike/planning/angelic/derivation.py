"""Puts the refinements that made a plan into the order in which an agent would meet them."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.planning.angelic.plans import Plan
from soarlike.planning.angelic.space import Agenda, Expansion, Space, Step
from soarlike.planning.task import Operator


class _Branch:
    def __init__(self) -> None:
        self.expansion: Expansion | None = None
        self.below: list[_Branch] = []


def _branches(steps: list[Step]) -> list[_Branch]:
    return [_Branch() for it in steps if it.schema is not None]


def unfold(space: Space, plan: Plan) -> Iterator[tuple[Agenda, Expansion | Operator]]:
    """For a primitive plan: each agenda on the way, with what was done about its first step."""
    lineage = []
    while plan.parent is not None:
        lineage.append(plan)
        plan = plan.parent
    roots = _branches(plan.origin)
    unrefined = list(roots)
    for it in reversed(lineage):
        assert it.expansion is not None
        branch = unrefined[it.replaced]
        branch.expansion, branch.below = it.expansion, _branches(it.expansion.steps)
        unrefined[it.replaced : it.replaced + 1] = branch.below
    agenda, waiting = space.done.after(plan.origin), roots[::-1]
    while agenda.step is not None:
        if agenda.step.operator is not None:
            yield agenda, agenda.step.operator
            agenda = agenda.rest
        else:
            branch = waiting.pop()
            assert branch.expansion is not None
            yield agenda, branch.expansion
            waiting += reversed(branch.below)
            agenda = agenda.rest.after(branch.expansion.steps)


def actions(space: Space, plan: Plan) -> list[Operator]:
    return [it for _, it in unfold(space, plan) if isinstance(it, Operator)]
