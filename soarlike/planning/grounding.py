"""Makes the operators of a problem, but only those that could apply if nothing were deleted."""

from __future__ import annotations

from typing import final

from soarlike.planning.joins import Facts, Join, Pattern, Scope, Values, View
from soarlike.planning.model import Action, Atom, is_variable
from soarlike.planning.task import Operator, Task, mask


@final
class _Schema:
    """An action, and the values of its parameters that have been found so far."""

    def __init__(self, facts: Facts, action: Action) -> None:
        self.scope = scope = Scope(facts, action.parameters)
        self.call = scope.pattern((action.name, *[it.name for it in action.parameters]))
        self.precondition = scope.patterns(action.precondition)
        self.effect = scope.patterns(action.effect)
        self.fixed_cost = action.fixed_cost
        self.costs = [scope.pattern(it) for it in action.costs]
        self.found: dict[Atom, Values] = {}
        # How many of its needs that have no variables are still to be reached.
        self.missing = 0
        self._variables = list(range(len(action.parameters)))
        self._joins: dict[Pattern | None, Join] = {}

    def solve(self, view: View, seed: Pattern | None, atom: Atom | None) -> list[Values]:
        if seed not in self._joins:
            self._joins[seed] = Join(self.scope, self._variables, self.precondition, False, seed)
        return self._joins[seed].solve(self.scope.blank.copy(), view, atom)

    def cost(self, values: Values) -> int | None:
        """An action whose cost is not given cannot be applied."""
        problem = self.scope.facts.problem
        if not problem.has_costs:
            return 1
        cost = self.fixed_cost
        for pattern in self.costs:
            number = problem.numbers.get(pattern.fill(values))
            if number is None:
                return None
            cost += number
        return cost

    def operator(self, values: Values, numbers: dict[Atom, int]) -> Operator | None:
        needs, forbids = _split(self.precondition, values, numbers)
        cost = self.cost(values)
        if cost is None or any([it in needs for it in forbids]):  # noqa: C419
            return None
        adds, deletes = _split(self.effect, values, numbers)
        return Operator(self.call.fill(values), needs, forbids, adds, deletes, cost)


def _split(
    patterns: list[Pattern], values: Values, numbers: dict[Atom, int]
) -> tuple[list[int], list[int]]:
    """The numbers of the true atoms and of the false. One that never holds is left out."""
    true: list[int] = []
    false: list[int] = []
    for pattern in patterns:
        number = numbers.get(pattern.fill(values), -1) if pattern.is_fluent else -1
        side = true if pattern.holds else false
        if number >= 0 and number not in side:
            side.append(number)
    return true, false


@final
class _Reachability:
    """Each new atom is joined with those before it, in every precondition that it fits."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._view = View(facts)
        self.numbers: dict[Atom, int] = {}
        self.atoms: list[Atom] = []
        self.schemas: list[_Schema] = []
        self._seeds: dict[str, list[tuple[_Schema, Pattern]]] = {}
        self._awaiting: dict[Atom, list[_Schema]] = {}

    def reach(self, atom: Atom) -> None:
        if atom not in self.numbers:
            self.numbers[atom] = len(self.atoms)
            self.atoms.append(atom)

    def add(self, action: Action) -> None:
        self._facts.limits.check()
        schema = _Schema(self._facts, action)
        self.schemas.append(schema)
        for literal, pattern in zip(action.precondition, schema.precondition, strict=True):
            if not (pattern.holds and pattern.is_fluent):
                continue
            if any([is_variable(it) for it in literal.atom]):  # noqa: C419
                self._seeds.setdefault(literal.atom[0], []).append((schema, pattern))
            else:
                self._awaiting.setdefault(literal.atom, []).append(schema)
                schema.missing += 1
        self._try(schema, None, None)

    def close(self) -> None:
        done = 0
        while done < len(self.atoms):
            self._facts.limits.check()
            atom = self.atoms[done]
            done += 1
            self._facts.add(atom)
            for schema in self._awaiting.get(atom, []):
                schema.missing -= 1
                self._try(schema, None, None)
            for schema, pattern in self._seeds.get(atom[0], []):
                self._try(schema, pattern, atom)

    def _try(self, schema: _Schema, seed: Pattern | None, atom: Atom | None) -> None:
        if schema.missing:
            return
        for values in schema.solve(self._view, seed, atom):
            self._facts.limits.check()
            call = schema.call.fill(values)
            if call not in schema.found and schema.cost(values) is not None:
                schema.found[call] = values
                for pattern in schema.effect:
                    if pattern.holds:
                        self.reach(pattern.fill(values))


def ground(facts: Facts) -> Task:
    """Fills in `facts`, which begin empty."""
    problem, limits, view = facts.problem, facts.limits, View(facts)
    reachability = _Reachability(facts)
    for atom in problem.facts:
        if atom[0] in facts.fluents:
            reachability.reach(atom)
        else:
            facts.add(atom)
    start = mask(list(reachability.numbers.values()))
    for predicate in problem.changing:
        signature = problem.domain.predicates[predicate]
        renamed = tuple([it._replace(name=f"?{at}") for at, it in enumerate(signature)])
        any_atom = _Schema(facts, Action(predicate, renamed, (), (), 0, ()))
        for values in any_atom.solve(view, None, None):
            reachability.reach(any_atom.call.fill(values))
    for action in problem.domain.actions:
        reachability.add(action)
    reachability.close()

    goal = _Schema(facts, Action("goal", problem.goal_parameters, problem.goal, (), 0, ()))
    goal.found = {goal.call.fill(it): it for it in goal.solve(view, None, None)}
    operators: list[Operator] = []
    goals: list[Operator] = []
    for schema in [*reachability.schemas, goal]:
        for values in schema.found.values():
            limits.check()
            operator = schema.operator(values, reachability.numbers)
            if operator is not None:
                (goals if schema is goal else operators).append(operator)
    return Task(reachability.atoms, start, operators, goals)
