"""Grounds the formulas and descriptions of a hierarchy, as the search comes to them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from soarlike.errors import PddlError
from soarlike.planning.angelic.clauses import Change, Clause, Clauses, Valuation, Within
from soarlike.planning.hierarchy import Case, Cost, Forall, Formula, Hla
from soarlike.planning.joins import Facts, Join, Pattern, Scope, Values, View
from soarlike.planning.model import Atom, Literal, Parameter, written


@final
class _Forall:
    def __init__(self, scope: Scope, forall: Forall) -> None:
        variables = scope.declare(forall.parameters)
        self.join = Join(scope, variables, scope.patterns(forall.condition), True)
        self.patterns = scope.patterns(forall.literals)
        # Its literals depend on the values of the outer variables that it names, and no others.
        named = scope.patterns(forall.condition) + self.patterns
        self.outer = [slot for it in named for slot in it.slots if slot not in variables]
        self.known: dict[Atom, tuple[int, int] | None] = {}


@final
class Literals:
    """A formula, whose ground form is a mask of true atoms and a mask of false ones."""

    def __init__(self, scope: Scope, clauses: Clauses, formula: Formula, is_effect: bool) -> None:
        self._view = View(scope.facts)
        self._clauses = clauses
        self._is_effect = is_effect
        self._fluent = [it for it in scope.patterns(formula.literals) if it.is_fluent]
        self._foralls = [_Forall(scope, it) for it in formula.foralls]

    def masks(self, values: Values) -> tuple[int, int] | None:
        """None for a condition that can never hold."""
        masks = self._masks(self._fluent, values)
        for forall in self._foralls:
            key = tuple([values[it] for it in forall.outer])
            if key not in forall.known:
                whole: tuple[int, int] | None = (0, 0)
                for each in forall.join.solve(values, self._view):
                    whole = _both(whole, self._masks(forall.patterns, each))
                forall.known[key] = whole
            masks = _both(masks, forall.known[key])
        return masks

    def _masks(self, patterns: list[Pattern], values: Values) -> tuple[int, int] | None:
        true = false = 0
        for it in patterns:
            if not it.is_fluent:
                if not it.is_allowed(values, self._view):
                    return None
            elif not it.holds:
                false |= self._clauses.bit(it.fill(values))
            elif self._is_effect:
                true |= self._clauses.new_bit(it.fill(values))
            elif bit := self._clauses.bit(it.fill(values)):
                true |= bit
            else:
                return None
        return true, false


def _both(one: tuple[int, int] | None, other: tuple[int, int] | None) -> tuple[int, int] | None:
    if one is None or other is None:
        return None
    return one[0] | other[0], one[1] | other[1]


@final
class Guard:
    """The precondition of a refinement or case, with the variables that it binds."""

    def __init__(
        self,
        facts: Facts,
        clauses: Clauses,
        goals: list[Change],
        given: Sequence[Parameter],
        own: Sequence[Parameter],
        precondition: Formula,
        implied: Sequence[Literal] = (),
    ) -> None:
        self.scope = scope = Scope(facts, given)
        self.clauses = clauses
        variables = scope.declare(own)
        patterns = scope.patterns(precondition.literals) + scope.patterns(implied)
        self._join = Join(scope, variables, patterns, True)
        self._literals = Literals(scope, clauses, precondition, False)
        self._goals = goals if precondition.wants_goal else [Change(0, 0)]

    def bindings(self, call: Atom, clause: Clause) -> list[Values]:
        """The values under which its plain literals hold in some state of the clause."""
        values = self.scope.blank.copy()
        for at in range(1, len(call)):
            values[at - 1] = call[at]
        return self._join.solve(values, Within(self.scope.facts, self.clauses, clause, False))

    def tests(self, values: Values) -> list[Change]:
        """Changes with no effect, of which any one will do."""
        masks = self._literals.masks(values)
        if masks is None:
            return []
        return [Change(masks[0] | it.needs, masks[1] | it.forbids) for it in self._goals]


@final
class _Amount:
    def __init__(self, scope: Scope, cost: Cost) -> None:
        self._facts = scope.facts
        self._numbers = scope.facts.problem.numbers
        self._operation = cost.operation
        self._place = cost.place
        self._number = cost.number
        self._function = scope.pattern(cost.function) if cost.function else None
        self._join: Join | None = None
        if cost.operation == "sum":
            variables = scope.declare(cost.parameters)
            self._join = Join(scope, variables, scope.patterns(cost.condition), True)
        self._operands = [_Amount(scope, it) for it in cost.operands]

    def value(self, values: Values, view: View) -> int:
        if self._function is not None:
            number = self._numbers.get(self._function.fill(values))
            if number is None:
                name = written(self._function.fill(values))
                raise PddlError(f"the problem's :init gives {name} no value", self._place)
            return number
        if self._join is not None:
            terms = self._join.solve(values, view)
            return sum([self._operands[0].cost(it, view) for it in terms])
        if not self._operands:
            return self._number
        operation = self._operation
        total = self._operands[0].value(values, view)
        if len(self._operands) == 1:
            return -total if operation == "-" or total < 0 else total
        for at in range(1, len(self._operands)):
            other = self._operands[at].value(values, view)
            if operation == "+":
                total += other
            elif operation == "-":
                total -= other
            elif operation == "*":
                total *= other
            else:
                total = max(total, other) if operation == "max" else min(total, other)
        return total

    def cost(self, values: Values, view: View) -> int:
        value = self.value(values, view)
        if value < 0:
            hint = "Write (max 0 ...) around it."
            raise PddlError(
                f"this comes to {value}, and a cost cannot be negative", self._place, hint
            )
        return value


@final
class Description:
    """One case of a description, ready to be applied to any call of its action."""

    def __init__(
        self, facts: Facts, clauses: Clauses, goals: list[Change], hla: Hla, case: Case
    ) -> None:
        self.place = case.place
        self._guard = Guard(
            facts, clauses, goals, hla.parameters, case.parameters, case.precondition
        )
        scope = self._guard.scope
        self._effect = Literals(scope, clauses, case.effect, True)
        self._possibly = Literals(scope, clauses, case.possibly, True)
        self._anything = clauses.everything if case.changes_anything else 0
        self._cost = _Amount(scope, case.cost)

    def apply(self, call: Atom, clause: Clause, is_optimistic: bool, results: Valuation) -> None:
        guard, clauses = self._guard, self._guard.clauses
        for values in guard.bindings(call, clause):
            guard.scope.facts.limits.check()
            effect, possibly = self._effect.masks(values), self._possibly.masks(values)
            assert effect is not None
            assert possibly is not None
            for change in guard.tests(values):
                change.adds, change.deletes = effect
                unsaid = self._anything and self._anything & ~(effect[0] | effect[1])
                change.may_add, change.may_delete = possibly[0] | unsaid, possibly[1] | unsaid
                after = clauses.after(clause, change)
                if after is not None:
                    # An optimistic sum counts what is sure, and a pessimistic one what may be.
                    view = Within(guard.scope.facts, clauses, clause, is_optimistic)
                    keep_least(results, after, self._cost.cost(values, view))


def keep_least(valuation: Valuation, clause: Clause, cost: int) -> None:
    known = valuation.get(clause)
    if known is None or cost < known:
        valuation[clause] = cost
