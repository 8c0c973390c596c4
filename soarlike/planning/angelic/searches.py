"""The three angelic searches: optimal, satisficing and online."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final, final

from soarlike.planning.angelic.clauses import Clause, Valuation
from soarlike.planning.angelic.plans import Plan, Refiner
from soarlike.planning.angelic.space import Space
from soarlike.planning.heuristics import INFINITE
from soarlike.planning.search import Effort
from soarlike.planning.task import Operator

# With no pessimistic bound, what is left of a plan is taken to cost so many times its least.
_PESSIMISM: Final = 3

# The states from which every plan leads back to a remembered state, and which ones those are.
_Returns = dict[Clause, set[Clause]]


@final
class _Queue:
    """Ties go to the lower pessimistic cost, then to the deeper plan, then to the older."""

    def __init__(self) -> None:
        self.entries: list[tuple[int, int, int, int, Plan]] = []
        self._serial = 0

    def push(self, priority: int, plan: Plan) -> None:
        self._serial += 1
        heappush(self.entries, (priority, plan.high, -plan.depth, self._serial, plan))

    def push_by_optimism(self, plans: list[Plan]) -> None:
        for plan in plans:
            self.push(plan.low, plan)

    def pop(self) -> Plan:
        return heappop(self.entries)[4]


def optimal(refiner: Refiner, roots: list[Plan]) -> Plan | None:
    """Angelic hierarchical A*: the cheapest primitive refinement that reaches the goal."""
    queue = _Queue()
    queue.push_by_optimism(roots)
    while queue.entries:
        plan = queue.pop()
        if plan.agenda.step is None:
            return plan
        queue.push_by_optimism(refiner.refine(plan))
    return None


def satisficing(refiner: Refiner, roots: list[Plan], bound: int) -> Plan | None:
    """Angelic hierarchical satisficing search: any primitive refinement within the bound."""
    queue = _Queue()
    promised = bound + 1
    plans = roots
    while True:
        surest: Plan | None = None
        for plan in plans:
            if plan.low <= bound and plan.agenda.step is None:
                return plan
            if plan.high < min(promised, INFINITE):
                surest, promised = plan, plan.high
        if surest is not None:
            queue, plans = _Queue(), [surest]
            refiner.forget()
        for plan in plans:
            if plan.low <= bound:
                guess = plan.cost + _PESSIMISM * (plan.low - plan.cost)
                queue.push(plan.low + (plan.high if plan.high < INFINITE else guess), plan)
        if not queue.entries:
            return None
        plans = refiner.refine(queue.pop())


def online(space: Space, effort: Effort, budget: int) -> list[Operator] | None:
    """Angelic hierarchical LRTA*: the actions taken, with so many refinements before each."""
    taken: list[Operator] = []
    remembered: Valuation = {}
    returns: _Returns = {}
    state = space.task.start
    while not space.task.is_goal(state):
        clause = space.clauses.clause(state)
        if clause not in remembered:
            returns.clear()  # a plan that failed may now be closed at this state
        choice = Choice(space, effort, clause, space.task.applicable(state), remembered)
        operator, plans = choice.think(budget), choice.plans()
        if operator is None:
            return None
        remembered[clause] = max(remembered.get(clause, 0), plans[0].low)
        if all([it.is_closed for it in plans]):  # noqa: C419
            returns[clause] = {it.state for it in plans}
        # The look for a trap may cover every state, so it is taken once in so many steps.
        if len(taken) % len(remembered) == 0 and _is_trapped(clause, returns):
            return None
        taken.append(operator)
        state = operator.apply(state)
    return taken


def _is_trapped(state: Clause, returns: _Returns) -> bool:
    """Whether all plans from here on lead back, so that bounds would rise for ever."""
    seen, waiting = {state}, [state]
    while waiting:
        ends = returns.get(waiting.pop())
        if ends is None:
            return False
        waiting.extend(ends - seen)
        seen.update(ends)
    return True


@final
class Choice:
    """The search for one of some actions. It can be stopped after any refinement, and go on."""

    def __init__(
        self,
        space: Space,
        effort: Effort,
        state: Clause,
        operators: list[Operator],
        remembered: Valuation,
    ) -> None:
        self._refiner, self._queue = Refiner(space, effort, remembered), _Queue()
        self._effort, self._began = effort, effort.expanded
        for operator in operators:
            step = space.step(operator.call)
            assert step is not None
            is_last = space.task.is_goal(operator.apply(state.true))
            root = self._refiner.root(state, [step] if is_last else [step, space.top])
            if root is not None:
                self._queue.push(root.low, root)
        # The plan with the least bound, which is the next to be refined, and the one to act on.
        self.least: Plan | None = None
        self._chosen: Plan | None = None
        self.is_final = False
        self._advance()

    def think(self, budget: int) -> Operator | None:
        """The action to take after so many refinements in all. None if there is no way on."""
        while self.least is not None and not self.is_final and self.spent() < budget:
            self._queue.push_by_optimism(self._refiner.refine(self.least))
            self._advance()
        return None if self._chosen is None else self._chosen.origin[0].operator

    def spent(self) -> int:
        return self._effort.expanded - self._began

    def plans(self) -> list[Plan]:
        return [] if self.least is None else [self.least] + [it[4] for it in self._queue.entries]

    def _advance(self) -> None:
        if not self._queue.entries:
            self.least, self._chosen, self.is_final = None, None, True
            return
        self.least = plan = self._queue.pop()
        # A plan that is sure to meet the least bound needs no refining to be the best.
        self.is_final = plan.is_closed or plan.high <= plan.low
        if self._chosen is None or self.is_final or plan.outside_top > self._chosen.outside_top:
            self._chosen = plan
