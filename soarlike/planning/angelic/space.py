"""The steps of one problem under one hierarchy: what each leads to, and how it can be refined."""

from __future__ import annotations

from typing import Final, final

from soarlike.planning.angelic.clauses import Change, Clause, Clauses, Valuation, change_of
from soarlike.planning.angelic.descriptions import Description, Guard, keep_least
from soarlike.planning.heuristics import INFINITE, Heuristic
from soarlike.planning.hierarchy import Hierarchy, Hla, Refinement, goal_facts
from soarlike.planning.joins import Facts, Values
from soarlike.planning.model import Atom
from soarlike.planning.task import Operator, Task

_NO_CALL: Final[Atom] = ()


@final
class _Method:
    def __init__(self, guard: Guard, hla: Hla, refinement: Refinement) -> None:
        self.guard = guard
        names = [it.name for it in hla.parameters + refinement.parameters]
        self.call = guard.scope.pattern((f"{hla.name}/{refinement.name}", *names))
        self.steps = [guard.scope.pattern(it) for it in refinement.steps]


@final
class Schema:
    """A high-level action, ready to be grounded."""

    def __init__(self, facts: Facts, clauses: Clauses, goals: list[Change], hla: Hla) -> None:
        self.ranges = [facts.members(it.types) for it in hla.parameters]
        self.is_exact = hla.is_exact()
        self.optimistic = [Description(facts, clauses, goals, hla, it) for it in hla.optimistic]
        self.pessimistic = [Description(facts, clauses, goals, hla, it) for it in hla.pessimistic]
        self.methods: list[_Method] = []
        for it in hla.refinements:
            given = hla.parameters
            guard = Guard(facts, clauses, goals, given, it.parameters, it.precondition, it.implied)
            self.methods.append(_Method(guard, hla, it))


@final
class Step:
    """A primitive action, a high-level one, or a test of a refinement's precondition."""

    def __init__(
        self, call: Atom, operator: Operator | None, schema: Schema | None, changes: list[Change]
    ) -> None:
        self.call = call
        self.operator = operator
        self.schema = schema
        self.changes = changes
        self.is_exact = schema is None or schema.is_exact
        # What has been worked out for a high-level action, by the clause that it begins in.
        self.optimistic: dict[Clause, Valuation] = {}
        self.pessimistic = self.optimistic if self.is_exact else {}
        self.expansions: dict[Clause, list[Expansion]] = {}


@final
class Expansion:
    """A ground refinement. Its call is (ACTION/REFINEMENT ARGUMENTS...)."""

    def __init__(self, call: Atom, test: Step, steps: list[Step]) -> None:
        self.call = call
        self.test = test
        self.steps = steps


@final
class Agenda:
    """A list of steps. Each list is made once, so that lists are compared by identity."""

    def __init__(self, step: Step | None, rest: Agenda | None) -> None:
        self.step = step
        self.rest: Agenda = rest or self
        self._longer: dict[Step, Agenda] = {}

    def after(self, steps: list[Step]) -> Agenda:
        agenda = self
        for step in reversed(steps):
            longer = agenda._longer.get(step)
            if longer is None:
                longer = agenda._longer[step] = Agenda(step, agenda)
            agenda = longer
        return agenda


@final
class Space:
    def __init__(self, facts: Facts, task: Task, hierarchy: Hierarchy) -> None:
        for atom in goal_facts(facts.problem):
            if atom not in facts.known:
                facts.add(atom)
        self.facts = facts
        self.task = task
        self.clauses = clauses = Clauses(task)
        self.goals = [change_of(it) for it in task.goals]
        self.done = Agenda(None, None)
        self._goal = Step(_NO_CALL, None, None, [Change(it.needs, it.forbids) for it in self.goals])
        self._operators = {it.call: it for it in task.operators}
        self._schemas = {
            name: Schema(facts, clauses, self.goals, hla) for name, hla in hierarchy.hlas.items()
        }
        self._steps: dict[Atom, Step | None] = {}
        self._expansions: dict[Atom, Expansion | None] = {}
        self._tests: dict[tuple[tuple[int, int], ...], Step] = {}
        top = self.step(hierarchy.top)
        assert top is not None
        self.top = top

    def step(self, call: Atom) -> Step | None:
        """None for an action that can never be applied."""
        if call not in self._steps:
            self._steps[call] = self._new_step(call)
        return self._steps[call]

    def _new_step(self, call: Atom) -> Step | None:
        schema = self._schemas.get(call[0])
        if schema is None:
            operator = self._operators.get(call)
            return None if operator is None else Step(call, operator, None, [change_of(operator)])
        for at, members in enumerate(schema.ranges):
            if call[at + 1] not in members:
                return None
        return Step(call, None, schema, [])

    def progress(self, before: Valuation, step: Step, is_optimistic: bool) -> Valuation:
        after: Valuation = {}
        schema = step.schema
        for clause, cost in before.items():
            if schema is None:
                for change in step.changes:
                    result = self.clauses.after(clause, change)
                    if result is not None:
                        keep_least(after, result, cost + change.cost)
                continue
            known = step.optimistic if is_optimistic else step.pessimistic
            results = known.get(clause)
            if results is None:
                results = {}
                for description in schema.optimistic if is_optimistic else schema.pessimistic:
                    description.apply(step.call, clause, is_optimistic, results)
                known[clause] = results
            for result, more in results.items():
                keep_least(after, result, cost + more)
        return after

    def cost_to_goal(self, valuation: Valuation) -> int:
        """The least cost of a clause that has a goal state in it."""
        return least(self.progress(valuation, self._goal, True))

    def expansions(self, step: Step, clause: Clause) -> list[Expansion]:
        """The refinements that may apply in some state of a clause, if their tests pass."""
        found = step.expansions.get(clause)
        if found is None:
            assert step.schema is not None
            found = []
            for method in step.schema.methods:
                for values in method.guard.bindings(step.call, clause):
                    call = method.call.fill(values)
                    if call not in self._expansions:
                        self._expansions[call] = self._new_expansion(call, method, values)
                    expansion = self._expansions[call]
                    if expansion is not None:
                        found.append(expansion)
            step.expansions[clause] = found
        return found

    def _new_expansion(self, call: Atom, method: _Method, values: Values) -> Expansion | None:
        self.facts.limits.check()
        steps = []
        for pattern in method.steps:
            step = self.step(pattern.fill(values))
            if step is None:
                return None
            steps.append(step)
        tests = method.guard.tests(values)
        key = tuple([(it.needs, it.forbids) for it in tests])
        if key not in self._tests:
            self._tests[key] = Step(_NO_CALL, None, None, tests)
        return Expansion(call, self._tests[key], steps)


def least(valuation: Valuation) -> int:
    cheapest = INFINITE
    for cost in valuation.values():
        cheapest = min(cheapest, cost)
    return cheapest


@final
class TopBound(Heuristic):
    """For flat search: the optimistic cost of the top action."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def estimate(self, state: int) -> int:
        space, clause = self._space, Clause(state, 0)
        assert space.top.schema is not None
        results: Valuation = {}
        for description in space.top.schema.optimistic:
            description.apply(space.top.call, clause, True, results)
        return space.cost_to_goal(results)
