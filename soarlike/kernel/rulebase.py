"""Production memory: the rules by name, and the rules that templates make."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Final, final

from soarlike.kernel.functions.registry import calls_python, check_calls
from soarlike.language.lexer import Value
from soarlike.language.reader import Reader
from soarlike.language.recursion import make_room
from soarlike.language.rules import (
    PARTS,
    Constant,
    Make,
    Rule,
    Term,
    Variable,
    count_conditions,
    elements,
    equated,
)
from soarlike.language.shapes import Definition, Shape, blank_out, substitute
from soarlike.learn.learner import Learner
from soarlike.match.growth import add_rule, remove_rule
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
        self.reader: Final = Reader()
        self.planner: Final = Planner(memory)
        self.by_name: Final[dict[str, Production]] = {}
        # Whether some rule could be looking for ^status complete on a command.
        self.awaits_status = False
        self._complete: Final = memory.symbols.string("complete")
        self._symbols: Final = memory.symbols
        # Whether a `:team` rule has been loaded.
        self.has_team_rules = False
        self.calls_python = False
        # One of each for every thread that runs these rules. The first is the agent's own.
        self._retes: Final = [rete]
        self._tables: Final = [tables]
        self._learners: Final = [learner]
        self._provided: Final = provided
        self._plans: Final[dict[Shape, Plan]] = {}
        # For each template, the constants that it has already been matched with.
        self._met: Final[dict[Production, set[tuple[Symbol | None, ...]]]] = {}
        self._patterns: Final[dict[object, tuple[Shape, list[Value]] | None]] = {}
        self._made_by_templates = 0
        self._added = 0

    def join(self, rete: Rete, tables: ValueTables, learner: Learner) -> None:
        learner.externals.in_use = self._learners[0].externals.in_use
        self._retes.append(rete)
        self._tables.append(tables)
        self._learners.append(learner)

    def leave(self, rete: Rete) -> None:
        number = self._retes.index(rete)
        del self._retes[number], self._tables[number], self._learners[number]

    def finish_matching(self) -> None:
        """Make the matches that the brake has held back, or raise what still holds them back."""
        brake = self._retes[0].brake
        brake.reset()
        brake.has_held_back = False
        for rete in self._retes:
            rete.finish()
        brake.release()

    def _share_tables(self) -> None:
        for number in range(1, len(self._tables)):
            self._tables[number].follow(self._tables[0])

    def add(self, definition: Definition) -> Production | None:
        """Add a rule in place of any of its name. If it duplicates another, return that."""
        production = self.production(definition)
        if definition.name in self.by_name:
            self.remove(self.by_name[definition.name])
        if production.plan.is_tabled:
            twin = self._tables[0].add(production)
            self._share_tables()
        else:
            twin = add_rule(self._retes, production)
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
            make_room(7 * count_conditions(shape.rule.conditions))
            self.awaits_status |= _tests_status(shape.rule)
            self.calls_python = self.calls_python or calls_python(shape.rule)
            plan = self._plans[shape] = self.planner.plan(shape)
            self.has_team_rules |= plan.is_team
            for learner in self._learners:
                learner.externals.in_use |= plan.is_external
        return plan

    def remove(self, production: Production) -> None:
        del self.by_name[production.name]
        if production.plan.is_tabled:
            self._tables[0].remove(production)
            self._share_tables()
        else:
            remove_rule(self._retes, production)
        if production.plan.is_rl or production.plan.is_template:
            for learner in self._learners:
                learner.forget(production)
            self._met.clear()
            self._patterns.clear()

    def fill_template(self, template: Production, token: Token) -> None:
        """Make the RL rule for the constants that a template has matched, unless it exists."""
        symbols: list[Symbol | None] = []
        for location in template.plan.variables.values():
            symbol = location.read(token)
            symbols.append(None if isinstance(symbol, Identifier) else symbol)
        key = tuple(symbols)
        met = self._met.get(template)
        if met is None:
            met = self._met[template] = set()
        # Making a rule calls uncompiled code, where Ctrl-C is raised. It can be begun again.
        while key not in met:
            try:
                self._add_filled(template, symbols)
                met.add(key)
            except KeyboardInterrupt as error:
                self._retes[0].brake.hold(error)

    def _add_filled(self, template: Production, symbols: list[Symbol | None]) -> None:
        number = self._made_by_templates + 1
        while f"rl*{template.name}*{number}" in self.by_name:
            number += 1
        if self.add(self._define(f"rl*{template.name}*{number}", template, symbols)) is None:
            self._made_by_templates = number

    def _define(self, name: str, template: Production, symbols: list[Symbol | None]) -> Definition:
        """Where a template's constants all fill blanks, its rules' shape is worked out once."""
        values = [None if it is None else it.value for it in symbols]
        marks: list[Value | None] = [
            None if it is None else f"\0{at}" for at, it in enumerate(values)
        ]
        kind = template, template.value(), tuple(marks)
        if kind not in self._patterns:
            rule, uses = _filled(template, marks)
            blanked, taken = blank_out(rule)
            constants = [it.value for it in taken]
            clashes = [it for it in template.constants if it.value in marks]
            fits = not clashes and uses == len([it for it in constants if it in marks])
            self._patterns[kind] = (self.reader.shape(blanked), constants) if fits else None
        pattern = self._patterns[kind]
        if pattern is None:
            return self.reader.define(name, _filled(template, values)[0], template.place)
        given = {mark: it for mark, it in zip(marks, values, strict=True) if it is not None}
        return Definition(
            name, pattern[0], [given.get(it, it) for it in pattern[1]], template.place
        )


def _filled(template: Production, values: list[Value | None]) -> tuple[Rule, int]:
    """The RL rule with these values for a template's variables, and how often they occur in it."""
    bindings: dict[Term, Term] = {
        Variable(name): Constant(value)
        for name, value in zip(template.plan.variables, values, strict=True)
        if value is not None
    }
    uses: list[Term] = []

    def bound(term: Term) -> Term:
        if term in bindings:
            uses.append(term)
        return bindings.get(term, term)

    rule = substitute(template.rule(), bound)
    action = rule.actions[0]
    assert isinstance(action, Make)
    if not isinstance(action.referent, Constant) or isinstance(action.referent.value, str):
        action = replace(action, referent=Constant(0))
    flags = tuple([it for it in PARTS if it in rule.flags])
    return replace(rule, actions=(action,), flags=flags, documentation=""), len(uses)


def _tests_status(rule: Rule) -> bool:
    """Whether a shape tests ^status against `complete`, or against no constant at all."""
    for element in elements(rule.conditions):
        if Constant("status") in equated(element.attribute):
            terms = [term for test in element.value for term in test.operands]
            if Constant("complete") in terms or all(isinstance(it, Variable) for it in terms):
                return True
    return False
