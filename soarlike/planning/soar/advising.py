"""The planner's answer to a tie.

A plan is known by the question that it answered, which the agent keeps. So advice depends on
working memory alone, and an agent that is saved and loaded gets the same. The rest is a cache.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from soarlike.errors import RunError
from soarlike.planning.angelic import derivation, searches
from soarlike.planning.angelic.plans import Plan, Refiner
from soarlike.planning.angelic.space import Agenda, Step
from soarlike.planning.heuristics import FF, INFINITE, LMCut
from soarlike.planning.loading import Model
from soarlike.planning.model import Atom, written
from soarlike.planning.search import Effort, best_first
from soarlike.planning.task import Operator, mask, packed

ABANDON = "abandon"
FINDINGS = ("final", "move", "place", "bound")
# A state is named by this and its atoms' bits, in hexadecimal.
_PLACE = "at-"
# The look for a trap covers at most so many states for each that has been visited.
_REACH = 4


class Question(NamedTuple):
    """The atoms that hold, the steps that are left, and the moves that tie, all as texts."""

    holds: Sequence[str]
    agenda: Sequence[str]
    moves: Sequence[str]


class Bounds(NamedTuple):
    is_planned: bool
    at_least: int
    at_most: int


# For each state and agenda that a plan passes through: its move there, and the cost that is left.
_Policy = dict[tuple[bytes, Agenda | None], tuple[str, int]]


class Advisor:
    def __init__(self, model: Model, is_optimal: bool) -> None:
        self.model = model
        self._is_optimal = is_optimal
        self._numbers = {written(atom): at for at, atom in enumerate(model.task.atoms)}
        self._constant = {written(atom) for atom in model.problem.facts}
        self._policy = lru_cache(maxsize=8)(self._search)

    def answer(self, question: Question, followed: str | None) -> str:
        """The plan to follow, or ABANDON if the top action would do better than what is left."""
        if followed is not None and self._planned(question, followed) is not None:
            return followed
        plan = json.dumps(question)
        planned = self._planned(question, plan)
        has_moved = followed is not None and json.loads(followed)[0] != list(question.holds)
        if planned is not None and has_moved and self.model.hierarchy is not None:
            anew = Question(question.holds, [written(self.model.hierarchy.top)], [])
            if list(question.agenda) != anew.agenda:
                rival = self._planned(anew, json.dumps(anew))
                if rival is not None and rival[1] < planned[1]:
                    return ABANDON
        return plan

    def bounds(self, question: Question, plan: str, move: str) -> Bounds:
        """On the cost of reaching the goal by way of one move."""
        planned = self._planned(question, plan)
        if planned is None:
            return Bounds(False, INFINITE, INFINITE)
        low, high = self._outlook(question, move)
        if self._is_optimal:
            low = max(low, planned[1])  # nothing beats the plan
        is_planned = move == planned[0]
        return Bounds(is_planned, min(low, high), min(high, planned[1]) if is_planned else high)

    def _planned(self, question: Question, plan: str) -> tuple[str, int] | None:
        agenda = None
        if self.model.hierarchy is not None:
            if (steps := self._steps(question)) is None:
                return None
            agenda = self.model.space.done.after(steps)
        found = self._policy(plan).get((packed(self.state(question)), agenda))
        return found if found and (found[0] in question.moves or not question.moves) else None

    def state(self, question: Question) -> int:
        for atom in question.holds:
            if atom not in self._numbers and atom not in self._constant:
                hint = f"If the world can bring that about, give pddl --changing {_atom(atom)[0]}."
                raise RunError(f"{atom} holds, which by the PDDL it never can", hint=hint)
        return mask([self._numbers[it] for it in question.holds if it in self._numbers])

    def _steps(self, question: Question) -> list[Step] | None:
        steps = [self.model.space.step(_atom(it)) for it in question.agenda]
        return None if None in steps else list(filter(None, steps))

    def openings(self, question: Question, moves: Sequence[str]) -> list[Operator]:
        applicable = self.model.task.applicable(self.state(question))
        return [it for it in applicable if written(it.call) in moves]

    def _roots(self, refiner: Refiner, question: Question, moves: Sequence[str]) -> list[Plan]:
        """The plans that begin with these refinements, or with any if none is named."""
        space, steps = self.model.space, self._steps(question)
        state = space.clauses.clause(self.state(question))
        if steps is None or (root := refiner.root(state, steps)) is None:
            return []
        named = [it for it in space.expansions(steps[0], state) if written(it.call) in moves]
        return refiner.children(root, root.agenda, {state: 0}, named) if moves else [root]

    @cached_property
    def _estimator(self) -> LMCut:
        return LMCut(self.model.task, self.model.facts.limits)

    def _outlook(self, question: Question, move: str) -> tuple[int, int]:
        """What can be said of a move without a search."""
        if self.model.hierarchy is not None:
            for plan in self._roots(Refiner(self.model.space, Effort(), {}), question, [move]):
                return plan.low, plan.high
            return INFINITE, INFINITE
        for operator in self.openings(question, [move]):
            left = self._estimator.estimate(operator.apply(self.state(question)))
            return min(INFINITE, operator.cost + left), INFINITE
        return INFINITE, INFINITE

    def _search(self, plan: str) -> _Policy:
        question = Question(*json.loads(plan))
        state, spent, policy = self.state(question), 0, _Policy()
        course = self._flat(question) if self.model.hierarchy is None else self._angelic(question)
        for agenda, call, operator in course:
            policy[packed(state), agenda] = written(call), spent
            if operator is not None:
                state, spent = operator.apply(state), spent + operator.cost
        return {key: (move, spent - before) for key, (move, before) in policy.items()}

    def _flat(self, question: Question) -> list[tuple[Agenda | None, Atom, Operator | None]]:
        task, limits = self.model.task, self.model.facts.limits
        if not (openings := self.openings(question, question.moves)):
            return []
        heuristic = self._estimator if self._is_optimal else FF(task, limits)
        state, is_greedy = self.state(question), not self._is_optimal
        found = best_first(task, heuristic, is_greedy, limits, Effort(), state, openings)
        return [(None, it.call, it) for it in found or ()]

    def _angelic(self, question: Question) -> list[tuple[Agenda | None, Atom, Operator | None]]:
        refiner = Refiner(self.model.space, Effort(), {})
        roots = self._roots(refiner, question, question.moves)
        if self._is_optimal:
            found = searches.optimal(refiner, roots)
        else:
            found = searches.satisficing(refiner, roots, INFINITE)
        course = [] if found is None else derivation.unfold(self.model.space, found)
        return [(at, it.call, it if isinstance(it, Operator) else None) for at, it in course]


class Thought:
    """One choice of the online search. `learned` has a bound for each state that has been left."""

    def __init__(self, advisor: Advisor, question: Question, learned: Mapping[str, int]) -> None:
        space, state = advisor.model.space, advisor.state(question)
        self._space, self._state = space, state
        self._visited, self._sum = len(learned), sum(learned.values())
        self._place = f"{_PLACE}{state:x}"
        self._bound = learned.get(self._place, 0)
        remembered = {
            space.clauses.clause(int(place.removeprefix(_PLACE), 16)): bound
            for place, bound in learned.items()
        }
        start, openings = space.clauses.clause(state), advisor.openings(question, question.moves)
        self._choice = searches.Choice(space, Effort(), start, openings, remembered)

    def after(self, budget: int) -> tuple[str, str, str, int]:
        """The FINDINGS after so many refinements. Each call gives no fewer than the last."""
        operator, least = self._choice.think(budget), self._choice.least
        bound = self._bound if least is None else max(self._bound, least.low)
        # With no way to the goal the bounds rise for ever, so a look is taken as their sum doubles.
        has_doubled = (self._sum + bound - self._bound).bit_length() > self._sum.bit_length()
        if operator is None or (has_doubled and self._is_trapped):
            return "yes", "none", self._place, bound
        return "yes" if self._choice.is_final else "no", written(operator.call), self._place, bound

    @cached_property
    def _is_trapped(self) -> bool:
        """Whether the states within reach are few beside those visited, and none is a goal."""
        space, seen, waiting = self._space, {self._state}, [self._state]
        while waiting and len(seen) <= _REACH * self._visited:
            state = waiting.pop()
            if space.task.is_goal(state):
                return False
            way_on = Refiner(space, Effort(), {}).root(space.clauses.clause(state), [space.top])
            if way_on is not None or state == self._state:
                fresh = {it.apply(state) for it in space.task.applicable(state)} - seen
                seen |= fresh
                waiting += sorted(fresh)
        return not waiting


def _atom(text: str) -> Atom:
    return tuple(text.strip("()").split()) or ("",)
