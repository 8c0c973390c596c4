"""Abstract plans: their bounds, their refinement, and the pruning that all three searches share."""

from __future__ import annotations

from typing import final

from soarlike.planning.angelic.clauses import Clause, Valuation
from soarlike.planning.angelic.descriptions import keep_least
from soarlike.planning.angelic.space import Agenda, Expansion, Space, Step, least
from soarlike.planning.heuristics import INFINITE
from soarlike.planning.search import Effort


@final
class Plan:
    """Primitive actions that lead to `state` at `cost`, and then an agenda.

    The agenda is empty or begins with a high-level action.
    """

    def __init__(self, state: Clause, cost: int, agenda: Agenda, parent: Plan | None) -> None:
        self.state = state
        self.cost = cost
        self.agenda = agenda
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        # The steps that its first ancestor was given.
        self.origin: list[Step] = [] if parent is None else parent.origin
        # What was put for which of the parent's high-level actions, counted from 0.
        self.expansion: Expansion | None = None
        self.replaced = 0
        # The optimistic and pessimistic costs to the goal, and the former without top actions.
        self.low = 0
        self.high = INFINITE
        self.outside_top = cost
        self.is_closed = False


@final
class _Record:
    """What is known of the plans that end in one agenda."""

    def __init__(self) -> None:
        # The least cost of the primitive prefixes that reach a state.
        self.primitive: Valuation = {}
        # The least pessimistic cost of any prefix that reaches a clause, and their free atoms.
        self.sure: Valuation = {}
        self.free_masks: list[int] = []
        # The clauses from which a plan has been refined at the head of this agenda.
        self.refined: Valuation = {}


@final
class Refiner:
    """Makes the plans of one search. A `remembered` state closes a plan, with its cost to go."""

    def __init__(self, space: Space, effort: Effort, remembered: Valuation) -> None:
        self._space = space
        self._effort = effort
        self._remembered = remembered
        self._records: dict[Agenda, _Record] = {}
        # Where `_appraise` would refine its plan, and the states that the plan can be in there.
        self._point = space.done
        self._at_point: Valuation = {}

    def root(self, state: Clause, steps: list[Step]) -> Plan | None:
        plan = Plan(state, 0, self._space.done.after(steps), None)
        plan.origin = steps
        return plan if self._admits(plan) else None

    def forget(self) -> None:
        """Prune no more on behalf of the plans made so far."""
        self._records = {}

    def refine(self, plan: Plan) -> list[Plan]:
        """The plan's children. It has none if it has been outdone since it was made."""
        if self._record(plan.agenda).primitive.get(plan.state, INFINITE) < plan.cost:
            return []
        if not self._appraise(plan):
            return []
        self._effort.expanded += 1
        point, before = self._point, self._at_point
        refined = self._record(point).refined
        if all([refined.get(clause, -1) == cost for clause, cost in before.items()]):  # noqa: C419
            # Another plan has been here at the same cost. Only primitive prefixes may be pruned
            # for that, so this one is made primitive before its twin's work is repeated.
            point, before = plan.agenda, {plan.state: plan.cost}
        else:
            refined.update(before)
        assert point.step is not None
        expansions: dict[Expansion, None] = {}
        for clause in before:
            for expansion in self._space.expansions(point.step, clause):
                expansions[expansion] = None
        return self.children(plan, point, before, list(expansions))

    def children(
        self, plan: Plan, point: Agenda, before: Valuation, expansions: list[Expansion]
    ) -> list[Plan]:
        prefix: list[Step] = []
        agenda = plan.agenda
        while agenda is not point and agenda.step is not None:
            prefix.append(agenda.step)
            agenda = agenda.rest
        replaced = len([it for it in prefix if it.schema is not None])
        children = []
        for expansion in expansions:
            agenda = point.rest.after(expansion.steps)
            if not _is_sure(expansion.test, before):
                agenda = agenda.after([expansion.test])
            child = Plan(plan.state, plan.cost, agenda.after(prefix), plan)
            child.expansion, child.replaced, child.low = expansion, replaced, plan.low
            if self._admits(child):
                children.append(child)
        return children

    def _record(self, agenda: Agenda) -> _Record:
        record = self._records.get(agenda)
        if record is None:
            record = self._records[agenda] = _Record()
        return record

    def _admits(self, plan: Plan) -> bool:
        """Carry out a new plan's leading primitive steps, and say whether it is worth keeping."""
        self._space.facts.limits.check()
        self._effort.evaluated += 1
        step = plan.agenda.step
        while step is not None and step.schema is None:
            after = self._space.progress({plan.state: plan.cost}, step, True)
            if not after:
                return False
            for state, cost in after.items():
                plan.state, plan.cost = state, cost
            plan.agenda = plan.agenda.rest
            if step.operator is not None and plan.state in self._remembered:
                # A way back is never free, or bounds would not rise in a loop that costs nothing.
                plan.low = max(plan.low, max(plan.cost, 1) + self._remembered[plan.state])
                plan.is_closed = True
                return True
            step = plan.agenda.step
        primitive = self._record(plan.agenda).primitive
        if primitive.get(plan.state, INFINITE) <= plan.cost:
            return False
        primitive[plan.state] = plan.cost
        return self._appraise(plan)

    def _appraise(self, plan: Plan) -> bool:
        """Work out a plan's bounds and where to refine it, unless it fails or is outdone."""
        space, agenda = self._space, plan.agenda
        start = optimistic = pessimistic = {plan.state: plan.cost}
        self._point, self._at_point = agenda, start
        is_settled = False
        cheapest = plan.outside_top = plan.cost
        while optimistic and not self._is_outdone(agenda, optimistic, pessimistic):
            step = agenda.step
            if step is None:
                plan.low = max(plan.low, space.cost_to_goal(optimistic))
                plan.high = space.cost_to_goal(pessimistic)
                return plan.low < INFINITE
            after = sure = space.progress(optimistic, step, True)
            if not (step.is_exact and pessimistic is optimistic):
                sure = space.progress(pessimistic, step, False)
                sure = after if sure == after else sure
            added = least(after) - cheapest
            cheapest += added
            if step.schema is not space.top.schema:
                plan.outside_top += added
            # Steps that cost nothing could pile up for ever. So a free high-level action is refined
            # away, and a free primitive one is brought to the front, where a repeat is seen.
            if not is_settled and step.schema is not None and (sure is not after or not added):
                self._point, self._at_point, is_settled = agenda, optimistic, True
            elif step.operator is not None and not added:
                is_settled = True
            optimistic, pessimistic, agenda = after, sure, agenda.rest
        return False

    def _is_outdone(self, agenda: Agenda, optimistic: Valuation, pessimistic: Valuation) -> bool:
        """Whether other prefixes of this agenda surely reach all that this one may, for less."""
        record = self._record(agenda)
        for clause, cost in optimistic.items():
            if not self._is_covered(record, clause, cost):
                break
        else:
            return True
        for clause, cost in pessimistic.items():
            keep_least(record.sure, clause, cost)
            if clause.free and clause.free not in record.free_masks:
                record.free_masks.append(clause.free)
        return False

    def _is_covered(self, record: _Record, clause: Clause, cost: int) -> bool:
        if record.sure.get(clause, INFINITE) < cost:
            return True
        for free in record.free_masks:
            if not clause.free & ~free:
                wider = self._space.clauses.clause(clause.true & ~free, free)
                if record.sure.get(wider, INFINITE) < cost:
                    return True
        return False


def _is_sure(test: Step, valuation: Valuation) -> bool:
    for clause in valuation:
        for change in test.changes:
            if change.is_sure_in(clause):
                break
        else:
            return False
    return True
