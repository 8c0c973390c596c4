"""Chooses a search, runs it within its limits, and says what came of it."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from soarlike.collector import seldom_collecting
from soarlike.errors import CommandError, LimitError, did_you_mean, whole_number
from soarlike.planning.heuristics import FF, INFINITE, Heuristic, HMax, LMCut
from soarlike.planning.limits import OUT_OF_MEMORY, Limits
from soarlike.planning.loading import Model
from soarlike.planning.model import written
from soarlike.planning.reading.files import Given
from soarlike.planning.search import Effort, best_first, breadth_first
from soarlike.planning.task import Operator, relevant_part

if TYPE_CHECKING:
    from soarlike.planning.angelic.soundness import Soundness

SOLVED = "solved"
UNSOLVABLE = "unsolvable"
NOT_FOUND = "not found"

_FLAT = ("greedy", "astar", "bfs")
_ANGELIC = ("angelic", "satisficing", "online")
_RELAXED = {"ff": FF, "hmax": HMax, "lmcut": LMCut}
_HEURISTICS = (*_RELAXED, "blind", "top")
_DEFAULT_HEURISTICS = {"greedy": "ff", "astar": "lmcut"}
_DEFAULT_BUDGET = 100


@dataclass(frozen=True)
class Result:
    """What came of a search. As a string, it is the plan in the competitions' format.

    Attributes:
        status: `"solved"`, `"unsolvable"`, `"out of time"` or `"out of memory"`. A hierarchy or a
            bound may rule out plans that exist, so a search with one says `"not found"`.
        plan: The actions, each such as `"(stack a b)"`, or `None` if there is no plan.
        cost: Their total cost. Each costs 1 unless the problem has a metric.
        optimal: Whether no plan is cheaper; with a hierarchy, none that the hierarchy allows.
        expanded: The states that were expanded, or the abstract plans that were refined.
        evaluated: The states or abstract plans that were examined.
        seconds: The time that the search took, without reading and grounding.
        has_costs: Whether the problem has a metric.
    """

    status: str
    plan: list[str] | None
    cost: int | None
    optimal: bool
    expanded: int
    evaluated: int
    seconds: float
    has_costs: bool

    def __str__(self) -> str:
        if self.plan is None:
            return f"; {self.status}"
        kind = "general" if self.has_costs else "unit"
        return "\n".join([*self.plan, f"; cost = {self.cost} ({kind} cost)"])


class Method(NamedTuple):
    search: str
    heuristic: str | None = None
    bound: int | None = None
    budget: int | None = None
    must_be_optimal: bool = False

    def is_optimal(self) -> bool:
        return self.search == "angelic" or (self.search == "astar" and self.heuristic != "ff")


def plan(
    domain: Given,
    problem: Given,
    *,
    optimal: bool = False,
    search: str | None = None,
    heuristic: str | None = None,
    hierarchy: Given | None = None,
    bound: int | None = None,
    budget: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Result:
    """Solve a PDDL problem. Each file is given by its path, its text or a bundled name.

    The options are those of `soarlike plan`. `time_limit` is in seconds by the clock, and
    `memory_limit` in megabytes for the whole process. A file that is wrong raises `PddlError`,
    and one that needs what the planner lacks raises `UnsupportedError`.
    """
    method = choose(optimal, search, heuristic, hierarchy is not None, bound, budget)
    limits = Limits(time_limit, memory_limit)
    try:
        model = Model(domain, problem, hierarchy, limits)
    except (LimitError, MemoryError) as error:
        return stopped_early(error)
    return solve(model, method)


def stopped_early(error: LimitError | MemoryError) -> Result:
    return Result(_limit(error), None, None, False, 0, 0, 0.0, False)


def choose(
    optimal: bool,
    search: str | None,
    heuristic: str | None,
    has_hierarchy: bool,
    bound: int | None,
    budget: int | None,
) -> Method:
    for what, name, known in (
        ("search", search, _FLAT + _ANGELIC),
        ("heuristic", heuristic, _HEURISTICS),
    ):
        if name is not None and name not in known:
            raise CommandError(f"no {what} is called {name}", hint=did_you_mean(str(name), known))
    if search is None and (bound is not None or budget is not None):
        search = "online" if bound is None else "satisficing"
    elif search is None and has_hierarchy and heuristic is None:
        search = "angelic"
    elif search is None:
        search = "astar" if optimal or heuristic not in (None, "ff") else "greedy"
    for name, number, owner in ("bound", bound, "satisficing"), ("budget", budget, "online"):
        if number is not None:
            whole_number(f"a {name}", number)
            if search != owner:
                raise CommandError(f"a {name} is for the {owner} search, not {search}")
    if heuristic is not None and search not in _DEFAULT_HEURISTICS:
        raise CommandError(f"the {search} search takes no heuristic")
    method = Method(search, heuristic or _DEFAULT_HEURISTICS.get(search), bound, budget, optimal)
    named = " with ".join(filter(None, method[:2]))
    if has_hierarchy != (search in _ANGELIC or heuristic == "top"):
        raise CommandError(f"{named} {'takes no' if has_hierarchy else 'needs a'} hierarchy")
    if optimal and not (method.is_optimal() or search == "bfs"):
        raise CommandError(f"{named} is not optimal", hint="Leave out one of these options.")
    return method


@seldom_collecting()
def solve(model: Model, method: Method) -> Result:
    if method.must_be_optimal and method.search == "bfs" and model.problem.has_costs:
        hint = "It finds the fewest actions, and this problem has costs. Use astar."
        raise CommandError("bfs is not optimal here", hint=hint)
    effort, began = Effort(), time.perf_counter()
    operators: list[Operator] | None = None
    try:
        operators = (_flat if method.search in _FLAT else _angelic)(model, method, effort)
        status = UNSOLVABLE if model.hierarchy is None else NOT_FOUND
    except (LimitError, MemoryError) as error:
        status = _limit(error)
    has_costs = model.problem.has_costs
    work = effort.expanded, effort.evaluated, time.perf_counter() - began
    if operators is None:
        return Result(status, None, None, False, *work, has_costs)
    actions, cost = [written(it.call) for it in operators], sum(it.cost for it in operators)
    is_optimal = not cost or method.is_optimal() or (method.search == "bfs" and not has_costs)
    return Result(SOLVED, actions, cost, is_optimal, *work, has_costs)


def _limit(error: LimitError | MemoryError) -> str:
    return error.message if isinstance(error, LimitError) else OUT_OF_MEMORY


def _flat(model: Model, method: Method, effort: Effort) -> list[Operator] | None:
    limits, heuristic = model.facts.limits, Heuristic()
    task = model.task if method.heuristic == "top" else relevant_part(model.task)
    if method.search == "bfs":
        return breadth_first(task, limits, effort)
    if method.heuristic == "top":
        from soarlike.planning.angelic.space import TopBound

        heuristic = TopBound(model.space)
    elif method.heuristic in _RELAXED:
        heuristic = _RELAXED[method.heuristic](task, limits)
    return best_first(task, heuristic, method.search == "greedy", limits, effort, task.start)


def _angelic(model: Model, method: Method, effort: Effort) -> list[Operator] | None:
    from soarlike.planning.angelic import derivation, plans, searches

    space = model.space
    if method.search == "online":
        budget = _DEFAULT_BUDGET if method.budget is None else method.budget
        return searches.online(space, effort, budget)
    refiner = plans.Refiner(space, effort, {})
    root = refiner.root(space.clauses.clause(space.task.start), [space.top])
    roots = [] if root is None else [root]
    if method.search == "angelic":
        found = searches.optimal(refiner, roots)
    else:
        found = searches.satisficing(
            refiner, roots, INFINITE if method.bound is None else method.bound
        )
    return None if found is None else derivation.actions(space, found)


@seldom_collecting()
def check_hierarchy(
    domain: Given, problem: Given, hierarchy: Given, *, max_states: int = 2000
) -> Soundness:
    """Try each high-level action in every state of a small problem, against its descriptions.

    A problem with more than `max_states` states is refused.
    """
    from soarlike.planning.angelic.soundness import check

    model = Model(domain, problem, hierarchy, Limits())
    assert model.hierarchy is not None
    return check(model.space, model.hierarchy, max_states)
