"""Production memory: the rules by name, and the rules that templates make."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import final

from soarlike.kernel.functions.registry import check_calls
from soarlike.language.reader import Reader
from soarlike.language.recursion import make_room
from soarlike.language.rules import (
    Constant,
    Definition,
    Make,
    Rule,
    Shape,
    Term,
    Variable,
    elements,
    equated,
    substitute,
)
from soarlike.learn.learner import Learner
from soarlike.match.planner import Planner
from soarlike.match.production import Plan, Production
from soarlike.match.rete import Rete
from soarlike.match.tables import ValueTables
from soarlike.match.tokens import Token
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory


@final
class RuleBase:
    def __init__(
        self,
        memory: WorkingMemory,
        rete: Rete,
        tables: ValueTables,
        learner: Learner,
        provided: Collection[str],
    ) -> None:
        self.reader = Reader()
        self.planner = Planner(memory)
        self.by_name: dict[str, Production] = {}
        # Whether some rule could be looking for ^status complete on a command.
        self.awaits_status = False
        self._complete = memory.symbols.string("complete")
        self._symbols = memory.symbols
        self._rete = rete
        self._tables = tables
        self._learner = learner
        self._provided = provided
        self._plans: dict[Shape, Plan] = {}
        # For each template, the constants that it has already been matched with.
        self._met: dict[Production, set[tuple[Symbol | None, ...]]] = {}
        self._made_by_templates = 0
        self._added = 0

    def add(self, definition: Definition) -> Production | None:
        """Add a rule in place of any of its name. If it duplicates another, return that."""
        production = self.production(definition)
        if definition.name in self.by_name:
            self.remove(self.by_name[definition.name])
        plan = production.plan
        twin = self._tables.add(production) if plan.is_tabled else self._rete.add(production)
        if twin is None:
            self.by_name[definition.name] = production
        return twin

    def production(self, definition: Definition) -> Production:
        plan = self.plan_for(definition.shape)
        constants = tuple([self._symbols.constant(value) for value in definition.constants])
        for constant in constants:
            self.awaits_status |= constant is self._complete
        production = Production(definition.name, plan, constants, definition.place)
        self._added += 1
        production.serial = self._added
        return production

    def plan_for(self, shape: Shape) -> Plan:
        plan = self._plans.get(shape)
        if plan is None:
            self.reader.warnings += check_calls(shape.rule, self._provided)
            # Uncompiled, the matcher nests several calls for each condition.
            make_room(7 * len(list(elements(shape.rule.conditions))))
            self.awaits_status |= _tests_status(shape.rule)
            plan = self._plans[shape] = self.planner.plan(shape)
        return plan

    def remove(self, production: Production) -> None:
        del self.by_name[production.name]
        if production.plan.is_tabled:
            self._tables.remove(production)
        else:
            self._rete.remove(production)
        if production.plan.is_rl or production.plan.is_template:
            self._learner.forget(production)
            self._met.clear()

    def fill_template(self, template: Production, token: Token) -> None:
        """Make the RL rule for the constants that a template has matched, unless it exists."""
        variables = template.plan.variables
        symbols = [location.read(token) for location in variables.values()]
        key = tuple([None if isinstance(it, Identifier) else it for it in symbols])
        met = self._met.setdefault(template, set())
        if key in met:
            return
        met.add(key)
        bindings: dict[Term, Term] = {
            Variable(name): Constant(symbol.value)
            for name, symbol in zip(variables, key, strict=True)
            if symbol is not None
        }
        rule = substitute(template.rule(), lambda term: bindings.get(term, term))
        action = rule.actions[0]
        assert isinstance(action, Make)
        if not isinstance(action.referent, Constant) or isinstance(action.referent.value, str):
            action = replace(action, referent=Constant(0))
        rule = replace(
            rule, actions=(action,), flags=(":value",) * template.plan.is_value, documentation=""
        )

        number = self._made_by_templates + 1
        while f"rl*{template.name}*{number}" in self.by_name:
            number += 1
        definition = self.reader.define(f"rl*{template.name}*{number}", rule, template.place)
        if self.add(definition) is None:
            self._made_by_templates = number


def _tests_status(rule: Rule) -> bool:
    """Whether a shape tests ^status against `complete`, or against no constant at all."""
    for element in elements(rule.conditions):
        if Constant("status") in equated(element.attribute):
            terms = [term for test in element.value for term in test.operands]
            if Constant("complete") in terms or all(isinstance(it, Variable) for it in terms):
                return True
    return False
