"""A rule as the architecture holds it: a compiled plan, and the constants that fill it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.errors import Place, Source
from soarlike.language.lexer import Value
from soarlike.language.rules import Condition, Make, Rule
from soarlike.language.shapes import Shape
from soarlike.match.network import Node
from soarlike.match.ordering import IsIdentifier
from soarlike.match.steps import Step
from soarlike.match.tokens import Location
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import Serial

BY_MATCH: Final = 0
I_SUPPORT: Final = 1
O_SUPPORT: Final = 2


@final
class Operand:
    """A constant, a bound variable, a new identifier or a function call in an action."""

    def __init__(self) -> None:
        self.constant: Symbol | None = None
        # The index of the rule's own constant, where its shape has a blank.
        self.blank: i64 = -1
        self.location: Location | None = None
        self.serial: Serial | None = None
        self.new_index: i64 = -1
        self.function = ""
        self.arguments: list[Operand] = []


@final
class Effect:
    """An action. One with no subject is a call, which is its value."""

    def __init__(self, kind: i64, subject: Operand | None, attribute: Operand, value: Operand):
        self.kind = kind
        self.subject: Final = subject
        self.attribute: Final = attribute
        self.value: Final = value
        self.referent: Operand | None = None
        self.action: Make | None = None


@final
class Plan:
    """All that rules of one shape have in common."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        # The attributes that were known to have many values when it was made.
        self.multi_valued: list[str] = []
        # Its conditions in the order that they are joined, and a step for each.
        self.conditions: list[Condition | IsIdentifier] = []
        self.steps: list[Step] = []
        # For each step, the index of the constant that it wants, or -1.
        self.blanks: list[int] = []
        self.effects: list[Effect] = []
        # Equal for plans whose actions do the same, given the same `values`.
        self.signature: object = None
        # The constants and blanks that its actions give as values.
        self.values: list[Operand] = []
        self.variables: dict[str, Location] = {}
        self.support: i64 = I_SUPPORT
        # The bound subjects of its actions, each with whether the action proposes an operator.
        self.written: list[tuple[Location, bool]] = []
        self.is_template = False
        self.is_rl = False
        # Whether its rules learn what an operator itself earns, apart from what follows it.
        self.is_value = False
        # Whether they learn what is earned once their goal has ended.
        self.is_external = False
        # Whether they learn what a team's root thread earns, in whichever thread they match.
        self.is_team = False
        # Whether its rules are looked up when a decision needs them, instead of fired.
        self.is_tabled = False
        self.interrupts = False
        # A subject that nothing links to a state, if it has one.
        self.unlinked = ""


@final
class Production:
    def __init__(self, name: str, plan: Plan, constants: tuple[Symbol, ...], place: Place | None):
        self.name = name
        self.plan = plan
        self.constants: Final = constants
        # Its place is kept in parts, since a `Place` for each of many rules is a tenth of memory.
        self._source: Source | None = None
        self._start: i64 = 0
        self._end: i64 = 0
        self.next_at_node: Production | None = None
        # Counts up as rules are added.
        self.serial: i64 = 0
        self.firings: i64 = 0
        # An RL rule's value has three parts: the expected current and future reward, and the
        # expected internal reward, which is no concern of the goals above.
        self.current_reward = 0.0
        self.future_reward = constants[-1].number if plan.shape.gives_number else 0.0
        self.internal_reward = 0.0
        # The expected chance that its goal succeeds.
        self.success = 0.0
        self.updates: i64 = 0
        # Instantiations that a negation has just unmatched, and might match again before they go.
        self.revivables: i64 = 0
        self.first_revivable: Instantiation | None = None
        self.revivable_index: dict[tuple[object, ...], Instantiation] | None = None
        self.place = place

    @property
    def place(self) -> Place | None:
        return None if self._source is None else Place(self._source, self._start, self._end)

    @place.setter
    def place(self, place: Place | None) -> None:
        self._source = None
        if place is not None:
            self._source, self._start, self._end = place.source, place.start, place.end

    def keep_revivable(self, instantiation: Instantiation) -> None:
        instantiation.is_revivable = True
        instantiation.next_match = self.first_revivable
        self.first_revivable = instantiation
        self.revivables += 1

    def forget_revivable(self, instantiation: Instantiation) -> None:
        instantiation.is_revivable = False
        self.revivables -= 1
        if self.revivables == 0:
            self.first_revivable = self.revivable_index = None

    def value(self) -> float:
        return self.current_reward + self.future_reward + self.internal_reward

    def reset(self, value: float) -> None:
        """Forget what it has learned, and start from this value."""
        self.current_reward = self.internal_reward = self.success = 0.0
        self.future_reward = value
        self.updates = 0

    def rule(self) -> Rule:
        """The rule as it stands now, with what it has learned."""
        values: list[Value] = [symbol.value for symbol in self.constants]
        if self.plan.shape.gives_number and (self.updates or self.value() != values[-1]):
            values[-1] = self.value()
        return self.plan.shape.fill(values)

    def constant_at(self, step: int) -> Symbol | None:
        blank = self.plan.blanks[step]
        return None if blank < 0 else self.constants[blank]

    def twin_at(self, node: Node) -> Production | None:
        """A rule with the same conditions that does the same. An RL rule's value does not count."""
        if node.first_production is None:
            return None
        if node.by_effects is None:  # it has only one
            node.by_effects = {node.first_production._effects(): node.first_production}
        return node.by_effects.get(self._effects())

    def _effects(self) -> object:
        values = [it.constant or self.constants[it.blank] for it in self.plan.values]
        return self.plan.signature, tuple(values)

    def enter(self, node: Node) -> None:
        if node.by_effects is not None:
            node.by_effects[self._effects()] = self
        self.next_at_node = node.first_production
        node.first_production = self

    def leave(self, node: Node) -> None:
        if node.by_effects is not None:
            del node.by_effects[self._effects()]
        other = node.first_production
        if other is self:
            node.first_production = self.next_at_node
        while other is not None:
            if other.next_at_node is self:
                other.next_at_node = self.next_at_node
            other = other.next_at_node
