"""Identity analysis: which variables of the firings behind a result stand for the same thing.

Each variable of each firing starts with an identity of its own. Where one firing tested what
another made, the identities in the condition are joined with those in the action. A constant on
either side makes the identity a literal, which the chunk does not generalize.
"""

from __future__ import annotations

from typing import Final, final

from soarlike.language.rules import Call, Constant, Element, Expression, Make, Term, Test, Variable
from soarlike.learn.chunking.backtrace import Backtrace
from soarlike.learn.chunking.basis import Basis, action_for, basis_of, own_name
from soarlike.learn.chunking.settings import ChunkSettings
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import Instantiation, Preference, made_at
from soarlike.memory.symbols import Symbol, SymbolTable


@final
class Identity:
    def __init__(self, symbol: Symbol, is_literal: bool) -> None:
        # What it matched this time.
        self.symbol: Final = symbol
        self.is_literal = is_literal
        self._joined: Identity | None = None

    def root(self) -> Identity:
        """The one identity that stands for all that have been joined."""
        if self._joined is None:
            return self
        root = self._joined
        while root._joined is not None:
            root = root._joined
        identity = self
        while identity._joined is not None:
            following, identity._joined = identity._joined, root
            identity = following
        return root

    def join(self, other: Identity) -> None:
        mine = self.root()
        theirs = other.root()
        if mine is not theirs:
            theirs._joined = mine
            mine.is_literal = mine.is_literal or theirs.is_literal


@final
class Firing:
    """An instantiation, with an identity for each of its variables."""

    def __init__(self, instantiation: Instantiation, is_relevant: bool, literal: Identity) -> None:
        # One identity serves for every field that is tested for a constant and nothing else.
        self._literal: Final = literal
        self.instantiation: Final = instantiation
        self.basis: Final[Basis] = basis_of(instantiation)
        # Whether the results rest on it. If not, it only passes identities on.
        self.is_relevant = is_relevant
        self.bound: Final[dict[str, Identity]] = {}
        self.created: Final[dict[str, Identity]] = {}
        self.tested: Final[list[Tested]] = []

    def bind(self, name: str, symbol: Symbol) -> Identity:
        identity = self.bound.get(name)
        if identity is None:
            identity = self.bound[name] = Identity(symbol, False)
        return identity

    def field(self, tests: tuple[Test, ...], symbol: Symbol) -> Identity:
        if len(tests) == 1 and tests[0].relation == "=":
            only = tests[0].operands[0]
            return self.bind(only.name, symbol) if isinstance(only, Variable) else self._literal
        found: Identity | None = None
        for test in tests:
            if test.relation == "=":
                term = test.operands[0]
                if isinstance(term, Variable):
                    identity = self.bind(term.name, symbol)
                else:
                    identity = Identity(symbol, True)
                if found is not None:
                    identity.join(found)
                found = identity
        return Identity(symbol, False) if found is None else found

    def made(self, expression: Expression, symbol: Symbol) -> Identity:
        """The identity of what an action made. A function's value is a literal."""
        if not isinstance(expression, Variable):
            return Identity(symbol, True)
        identity = self.bound.get(expression.name)
        if identity is None:
            identity = self.created.get(expression.name)
        if identity is None:
            identity = self.created[expression.name] = Identity(symbol, False)
        return identity


@final
class Tested:
    """A condition of a firing, with the element that it matched and its three identities."""

    def __init__(self, firing: Firing, element: Element, wme: Wme) -> None:
        # Only its rule's name: with no cycle, an analysis is freed as soon as it is done.
        self.origin = firing.basis.name
        self.element: Final = element
        self.wme: Final = wme
        self.subject: Final = firing.bind(element.subject.name, wme.identifier)
        if element.subject_tests:
            self.subject.join(firing.field(element.subject_tests, wme.identifier))
        self.attribute: Final = firing.field(element.attribute, wme.attribute)
        self.value: Final = firing.field(element.value, wme.value)
        self.is_ground = False
        # The firing that made the element, if one did in this substate.
        self.maker: Firing | None = None


@final
class Constraint:
    """A test other than equality. `source` is the condition that has it."""

    def __init__(self, left: Identity, relation: str, right: list[Identity], source: Tested):
        self.left: Final = left
        self.relation = relation
        self.right: Final = right
        self.source = source


@final
class Analysis:
    def __init__(
        self,
        backtrace: Backtrace,
        settings: ChunkSettings,
        symbols: SymbolTable,
        generalizing: set[str],
    ) -> None:
        self.backtrace: Final = backtrace
        self.symbols: Final = symbols
        self.firings: list[Firing] = []
        self.grounds: Final[list[Tested]] = []
        self.constraints: Final[list[Constraint]] = []
        self._settings: Final = settings
        # The functions whose arguments a chunk need not hold constant.
        self._generalizing: Final = generalizing
        self._goal = goal = backtrace.goal
        assert goal.parent is not None
        self._state: Final = Identity(goal.state, False)
        self._literal: Final = Identity(goal.state, True)
        self._superstate: Final = Identity(goal.parent.state, False)
        self._firing_of: Final[dict[Instantiation, Firing]] = {}
        self._first_on: Final[dict[Wme, Tested]] = {}
        for instantiation in backtrace.instantiations:
            self._firing(instantiation, True)
        index = 0
        while index < len(self.firings):
            self._connect(self.firings[index])
            index += 1
        del self.firings[len(backtrace.instantiations) :]
        self._join_parts_of_results()

    def action(self, preference: Preference) -> tuple[Firing, Make]:
        """The firing and the action that made a preference."""
        assert preference.instantiation is not None
        firing = self._firing(preference.instantiation, False)
        if preference.action is None:
            return firing, action_for(preference, own_name)
        return firing, preference.action

    def _firing(self, instantiation: Instantiation, is_relevant: bool) -> Firing:
        firing = self._firing_of.get(instantiation)
        if firing is None:
            firing = self._firing_of[instantiation] = Firing(
                instantiation, is_relevant, self._literal
            )
            self.firings.append(firing)
            for name, state in firing.basis.states:
                firing.bind(name, state)
            for element, wme in firing.basis.matches:
                firing.tested.append(Tested(firing, element, wme))
            # An ^item is the superstate's proposal.
            if instantiation.production is None:
                superstate = firing.bound.get(self._superstate.symbol.text())
                if superstate is not None:
                    self._superstate.join(superstate)
        return firing

    def _connect(self, firing: Firing) -> None:
        level = self._goal.level
        for tested in firing.tested:
            wme = tested.wme
            tested.is_ground = wme.identifier.level < level
            trace = made_at(wme.source_for(firing.instantiation), level)
            if trace is not None and (not tested.is_ground or trace.was_lifted):
                self._unify(tested, trace, firing.is_relevant and not tested.is_ground)
            elif wme.identifier is self._goal.state and self._is_superstate_link(wme):
                self._state.join(tested.subject)
                self._superstate.join(tested.value)
            if firing.is_relevant:
                self._collect(tested, firing)

    def _unify(self, tested: Tested, trace: Preference, is_relevant: bool) -> None:
        maker, action = self.action(trace)
        tested.maker = maker if is_relevant else None
        self._join(tested.subject, maker, action.subject, is_relevant)
        if tested.attribute is not self._literal or not isinstance(action.attribute, Constant):
            self._join(tested.attribute, maker, action.attribute, is_relevant)
        self._join(tested.value, maker, action.value, is_relevant)
        if is_relevant and isinstance(action.referent, Call):
            self._literalize(action.referent, maker)

    def _join(self, tested: Identity, maker: Firing, made: Expression, is_relevant: bool) -> None:
        if isinstance(made, Variable):
            if is_relevant or not tested.is_literal:
                maker.made(made, tested.symbol).join(tested)
        elif is_relevant:
            tested.root().is_literal = True
            if isinstance(made, Call):
                self._literalize(made, maker)

    def _literalize(self, call: Call, firing: Firing) -> None:
        """A function gives the same value only for the same arguments."""
        if call.name in self._generalizing:
            return
        for argument in call.arguments:
            if isinstance(argument, Call):
                self._literalize(argument, firing)
            elif isinstance(argument, Variable):
                identity = firing.bound.get(argument.name)
                if identity is not None and not isinstance(identity.symbol, Identifier):
                    identity.root().is_literal = True

    def _is_superstate_link(self, wme: Wme) -> bool:
        return wme.value is self._superstate.symbol and wme.attribute.value == "superstate"

    def _collect(self, tested: Tested, firing: Firing) -> None:
        element = tested.element
        if element.subject_tests:
            self._constrain(tested.subject, element.subject_tests, tested, firing)
        if tested.attribute is not self._literal:
            self._constrain(tested.attribute, element.attribute, tested, firing)
        if tested.value is not self._literal:
            self._constrain(tested.value, element.value, tested, firing)
        if tested.is_ground:
            self.grounds.append(tested)
            first = self._first_on.setdefault(tested.wme, tested)
            if first is not tested and self._settings.is_singleton(tested.wme):
                first.value.join(tested.value)

    def _constrain(
        self, left: Identity, tests: tuple[Test, ...], source: Tested, firing: Firing
    ) -> None:
        for test in tests:
            if test.relation != "=":
                right = [self._operand(term, firing) for term in test.operands]
                self.constraints.append(Constraint(left, test.relation, right, source))

    def _operand(self, term: Term, firing: Firing) -> Identity:
        if isinstance(term, Constant):
            return Identity(self.symbols.constant(term.value), True)
        return firing.bound[_name(term)]

    def _join_parts_of_results(self) -> None:
        """An object that becomes a result is one object, whichever firings made its parts."""
        known: dict[Symbol, Identity] = {}
        for result in self.backtrace.results:
            firing, action = self.action(result)
            for expression, symbol in (
                (action.subject, result.identifier),
                (action.attribute, result.attribute),
                (action.value, result.value),
            ):
                if isinstance(symbol, Identifier) and symbol.level >= self._goal.level:
                    if isinstance(expression, Variable):
                        identity = firing.made(expression, symbol)
                        known.setdefault(symbol, identity).join(identity)


def _name(term: Term) -> str:
    assert isinstance(term, Variable)
    return term.name
