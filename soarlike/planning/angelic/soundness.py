"""Checks descriptions against what refinements reach, from every state of a small problem."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Any

from soarlike.errors import CommandError, Place, report
from soarlike.planning.angelic.clauses import Clause, Valuation
from soarlike.planning.angelic.descriptions import Guard
from soarlike.planning.angelic.space import Agenda, Space, Step
from soarlike.planning.heuristics import INFINITE, Heuristic
from soarlike.planning.hierarchy import Hierarchy, Hla
from soarlike.planning.model import written
from soarlike.planning.search import Effort, best_first
from soarlike.planning.task import mask, numbers_in

# Primitive steps in order: none, one, or a pair of such trails.
_Trail = Any


@dataclass(frozen=True)
class CounterExample:
    """A case in which a description is wrong.

    Attributes:
        action: The high-level action, with its arguments.
        description: `"optimistic"` or `"pessimistic"`.
        fault: What is wrong, in words.
        start: The atoms that hold before the action.
        end: The atoms that hold in the state that the description is wrong about.
        plan: The cheapest refinement that leads there, if any does.
        place: Where the description is written.
    """

    action: str
    description: str
    fault: str
    start: list[str]
    end: list[str]
    plan: list[str] | None
    place: Place

    def __str__(self) -> str:
        changes = [it for it in self.end if it not in self.start]
        changes += [f"(not {it})" for it in self.start if it not in self.end]
        lines = [f"From:    {' '.join(self.start)}", f"Changes: {' '.join(changes) or 'none'}"]
        if self.plan is not None:
            lines.append(f"By:      {' '.join(self.plan) or 'doing nothing'}")
        message = f"the {self.description} description of {self.action} {self.fault}"
        return report(message, self.place, "\n".join(lines))


@dataclass(frozen=True)
class Soundness:
    """What a check of a hierarchy has found on one problem.

    Attributes:
        counter_examples: The first for each description that is wrong.
        states: How many states the problem has. All were tried.
        calls: How many pairs of a state and a high-level action were tried.
        unused: The high-level actions that apply in no state, and so went unchecked.
        cost: That of the best plan that the hierarchy allows, if it allows any.
        flat_cost: That of the best plan of all, if there is one.
    """

    counter_examples: list[CounterExample]
    states: int
    calls: int
    unused: list[str]
    cost: int | None
    flat_cost: int | None


@dataclass(eq=False)
class _Summary:
    """All that one high-level action can reach from one state."""

    ends: dict[Clause, tuple[int, _Trail]] = field(default_factory=dict)
    costs: dict[tuple[Agenda, Clause], int] = field(default_factory=dict)
    # The summaries that go on from its ends, each with what it has left and has done.
    callers: list[tuple[_Summary, Agenda, int, _Trail]] = field(default_factory=list)


class _Reach:
    """Follows refinements without a look at descriptions. A summary serves all its callers."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._summaries: dict[tuple[Step, Clause], _Summary] = {}
        self._queue: list[tuple[int, int, _Summary, Agenda, Clause, _Trail]] = []
        self._serials = itertools.count()

    def ends(self, step: Step, state: Clause) -> dict[Clause, tuple[int, _Trail]]:
        summary = self._summary(step, state)
        while self._queue:
            self._space.facts.limits.check()
            cost, _, *item = heappop(self._queue)
            self._advance(cost, *item)  # type: ignore[arg-type]
        return summary.ends

    def _summary(self, step: Step, state: Clause) -> _Summary:
        if (step, state) not in self._summaries:
            summary = self._summaries[step, state] = _Summary()
            for it in self._space.expansions(step, state):
                self._push(0, summary, self._space.done.after([it.test, *it.steps]), state, ())
        return self._summaries[step, state]

    def _push(self, cost: int, owner: _Summary, left: Agenda, state: Clause, trail: _Trail) -> None:
        while left.step is not None and left.step.schema is None:
            if not (after := self._space.progress({state: cost}, left.step, True)):
                return
            ((state, cost),) = after.items()
            trail, left = (trail, left.step) if left.step.call else trail, left.rest
        if cost < owner.costs.get((left, state), INFINITE):
            owner.costs[left, state] = cost
            heappush(self._queue, (cost, next(self._serials), owner, left, state, trail))

    def _advance(self, cost: int, owner: _Summary, left: Agenda, at: Clause, trail: _Trail) -> None:
        if cost > owner.costs[left, at]:
            return
        if left.step is None:
            owner.ends[at] = cost, trail
            for caller, rest, spent, before in owner.callers:
                self._push(spent + cost, caller, rest, at, (before, trail))
            return
        callee = self._summary(left.step, at)
        callee.callers.append((owner, left.rest, cost, trail))
        for end, (more, after) in callee.ends.items():
            self._push(cost + more, owner, left.rest, end, (trail, after))


def check(space: Space, hierarchy: Hierarchy, max_states: int) -> Soundness:
    states, reach = _states(space, max_states), _Reach(space)
    found: list[CounterExample] = []
    counts = dict.fromkeys(hierarchy.hlas, 0)
    for hla in hierarchy.hlas.values():
        first: dict[str, CounterExample] = {}
        for step, state in _calls(space, hla, states):
            counts[hla.name] += 1
            for it in _Trial(space, step, state, reach.ends(step, state)).faults():
                first.setdefault(it.description, it)
        found += first.values()
    task = space.task
    ends = reach.ends(space.top, states[0])
    cost = min((it for end, (it, _) in ends.items() if task.is_goal(end.true)), default=None)
    flat = best_first(task, Heuristic(), False, space.facts.limits, Effort(), task.start)
    flat_cost = None if flat is None else sum(it.cost for it in flat)
    unused = [name for name, count in counts.items() if not count]
    return Soundness(found, len(states), sum(counts.values()), unused, cost, flat_cost)


def _states(space: Space, most: int) -> list[Clause]:
    states = [space.clauses.clause(space.task.start)]
    seen = set(states)
    for state in states:
        space.facts.limits.check()
        for operator in space.task.applicable(state.true):
            if (after := space.clauses.clause(operator.apply(state.true))) not in seen:
                seen.add(after)
                states.append(after)
        if len(states) > most:
            hint = "The check tries every state. Give a smaller problem, or raise --max-states."
            name = space.facts.problem.name
            raise CommandError(f"{name} has more than {most:,} states", hint=hint)
    return states


def _calls(space: Space, hla: Hla, states: list[Clause]) -> Iterator[tuple[Step, Clause]]:
    guard = Guard(space.facts, space.clauses, space.goals, (), hla.parameters, hla.precondition)
    for state in states:
        for values in guard.bindings((hla.name,), state):
            step = space.step((hla.name, *values[: len(hla.parameters)]))
            if step is not None and any(it.is_sure_in(state) for it in guard.tests(values)):
                yield step, state


@dataclass
class _Trial:
    space: Space
    step: Step
    state: Clause
    ends: dict[Clause, tuple[int, _Trail]]

    def faults(self) -> Iterator[CounterExample]:
        """At most one for each description."""
        return itertools.chain(
            itertools.islice(self._optimism(), 1), itertools.islice(self._pessimism(), 1)
        )

    def _claims(self, is_optimistic: bool) -> Iterator[tuple[Clause, int, Place]]:
        schema = self.step.schema
        assert schema is not None
        for case in schema.optimistic if is_optimistic else schema.pessimistic:
            results: Valuation = {}
            case.apply(self.step.call, self.state, is_optimistic, results)
            yield from ((clause, cost, case.place) for clause, cost in results.items())

    def _optimism(self) -> Iterator[CounterExample]:
        assert self.step.schema is not None
        claims = list(self._claims(True))
        for end, (cost, _) in self.ends.items():
            covering = [it for it in claims if end.true & ~it[0].free == it[0].true]
            if not covering:
                fault = "leaves out a state that it can reach"
                yield self._example("optimistic", fault, end, self.step.schema.optimistic[0].place)
                continue
            _, claimed, place = min(covering, key=lambda it: it[1])
            if claimed > cost:
                fault = f"says at least {claimed}, where {cost} will do"
                yield self._example("optimistic", fault, end, place)

    def _pessimism(self) -> Iterator[CounterExample]:
        for clause, claimed, place in self._claims(False):
            for chosen in itertools.product(*(([], [it]) for it in numbers_in(clause.free))):
                bits = mask([number for it in chosen for number in it])
                end = self.space.clauses.clause(clause.true | bits)
                if end not in self.ends:
                    yield self._example(
                        "pessimistic", "has a state that it cannot reach", end, place
                    )
                elif (cost := self.ends[end][0]) > claimed:
                    fault = f"says at most {claimed}, where the least is {cost}"
                    yield self._example("pessimistic", fault, end, place)

    def _example(self, kind: str, fault: str, end: Clause, place: Place) -> CounterExample:
        atoms = self.space.clauses.atoms
        before, after = (
            sorted(written(atoms[number]) for number in numbers_in(it.true))
            for it in (self.state, end)
        )
        plan = _flattened(self.ends[end][1]) if end in self.ends else None
        return CounterExample(written(self.step.call), kind, fault, before, after, plan, place)


def _flattened(trail: _Trail) -> list[str]:
    actions, waiting = [], [trail]
    while waiting:
        it = waiting.pop()
        if isinstance(it, Step):
            actions.append(written(it.call))
        else:
            waiting += reversed(it)
    return actions
