"""A chunk in the making: the grounds and the results, with a term for each identity."""

from __future__ import annotations

from typing import Final, final

from soarlike.language.rules import Call, Constant, Expression, Negation, Variable
from soarlike.learn.chunking.identities import Analysis, Constraint, Firing, Identity, Tested
from soarlike.match.tokens import Gate
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import Preference
from soarlike.memory.symbols import Symbol

_MIRRORED: Final = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "<>": "<>", "<=>": "<=>"}


@final
class Part:
    """A term of the chunk: a variable, a constant or a call. Equal ones are the same object."""

    def __init__(self, symbol: Symbol, is_variable: bool) -> None:
        self.symbol: Final = symbol
        self.is_variable = is_variable
        # Whether a condition binds it, as against an action creating it.
        self.is_bound = False
        # Whether it is a constant that the chunk's shape leaves open.
        self.is_blank = False
        # Its place in the outline.
        self.index = -1
        # While links are checked, whether the chunk leads to it from a state.
        self.is_reached = False
        self.tests: Final[list[tuple[str, list[Part]]]] = []
        self.function = ""
        self.arguments: list[Part] = []
        # Equal for terms that play the same part in the rule.
        self.colour = 0
        self.roles = 0
        self.name = ""
        # How many variables had a name once it had its own.
        self.number = 0


@final
class Fact:
    """A condition, with the element that it matched, or an action, with its result."""

    def __init__(self, subject: Part, attribute: Part, value: Part, mark: str) -> None:
        self.subject = subject
        self.attribute = attribute
        self.value = value
        self.mark = mark
        self.referent: Part | None = None
        self.wme: Wme | None = None
        # The rule that it comes from.
        self.origin = ""

    def terms(self) -> list[Part]:
        terms = [self.subject, self.attribute, self.value]
        return terms if self.referent is None else [*terms, self.referent]


@final
class Absence:
    """A negation, with the terms for those of its variables that its rule bound."""

    def __init__(self, negation: Negation, gate: Gate, terms: dict[str, Part], origin: str):
        self.negation = negation
        self.gate: Final = gate
        self.terms: Final = terms
        self.origin = origin


@final
class Draft:
    def __init__(self, analysis: Analysis) -> None:
        self.conditions: list[Fact] = []
        self.absences: Final[list[Absence]] = []
        # One for each result, in their order.
        self.actions: list[Fact] = []
        self.tested_local_negation = False
        # The constraints that conditions in the substate put on the chunk's variables.
        self.inherited: Final[list[Constraint]] = []
        self.variables: dict[Identity, Part] = {}
        self._analysis: Final = analysis
        self._constants: Final[dict[Symbol, Part]] = {}
        self._standing_for: Final[dict[Symbol, Part]] = {}
        self._seen: Final[dict[tuple[Part, Part, Part], Fact]] = {}
        for tested in analysis.grounds:
            self._add_ground(tested)
        for constraint in analysis.constraints:
            self._enforce(constraint)
        for firing in analysis.firings:
            self._add_negations(firing)
        for result in analysis.backtrace.results:
            self._add_action(result)

    def add_condition(self, fact: Fact, wme: Wme, origin: str) -> None:
        """Add a condition, unless one with the same three terms is there."""
        fact.wme, fact.origin = wme, origin
        twin = self._seen.setdefault((fact.subject, fact.attribute, fact.value), fact)
        if twin is fact:
            self.conditions.append(fact)
            fact.subject.is_bound = fact.attribute.is_bound = fact.value.is_bound = True
        elif twin.mark and not fact.mark:  # an operator that is selected is also proposed
            twin.mark, twin.wme = "", wme

    def standing_for(self, symbol: Symbol) -> Part:
        """A constant's term, or the first variable that matched an identifier."""
        terms = self._standing_for if isinstance(symbol, Identifier) else self._constants
        term = terms.get(symbol)
        if term is None:
            term = terms[symbol] = Part(symbol, isinstance(symbol, Identifier))
        return term

    def _add_ground(self, tested: Tested) -> None:
        wme = tested.wme
        subject = self._generalize(tested.subject, wme.identifier)
        attribute = self._generalize(tested.attribute, wme.attribute)
        value = self._generalize(tested.value, wme.value)
        fact = Fact(subject, attribute, value, "+" if tested.element.acceptable else "")
        self.add_condition(fact, wme, tested.origin)

    def _generalize(self, identity: Identity, symbol: Symbol) -> Part:
        root = identity.root()
        if root.is_literal:
            return self.standing_for(symbol)
        term = self.variables.get(root)
        if term is None:
            term = self.variables[root] = Part(symbol, True)
            if isinstance(symbol, Identifier):
                self._standing_for.setdefault(symbol, term)
        return term

    def _known(self, identity: Identity) -> Part | None:
        """Its variable, or else its constant. An identifier that no condition binds has neither."""
        term = self.variables.get(identity.root())
        if term is None and not isinstance(identity.symbol, Identifier):
            return self.standing_for(identity.symbol)
        return term

    def _enforce(self, constraint: Constraint) -> None:
        relation, left = constraint.relation, self._known(constraint.left)
        if left is None:
            return
        right: list[Part] = []
        for identity in constraint.right:
            term = self._known(identity)
            if term is None:
                return
            right.append(term)
        if not left.is_variable:
            if relation not in _MIRRORED or not right[0].is_variable:
                return
            relation, left, right[0] = _MIRRORED[relation], right[0], left
        if _constrain(left, relation, right) and not constraint.source.is_ground:
            self.inherited.append(constraint)

    def _add_negations(self, firing: Firing) -> None:
        self.tested_local_negation |= firing.basis.tested_local_negation
        for negation, gate in firing.basis.negations:
            if not self._analysis.backtrace.is_grounded(gate):
                self.tested_local_negation = True
                continue
            subjects = [root.read(gate.parent) for root in gate.step.roots if gate.parent]
            terms: dict[str, Part] = {}
            for name, identity in firing.bound.items():
                term = self._known(identity)
                if term is None and identity.symbol in subjects:
                    term = self.standing_for(identity.symbol)
                terms[name] = Part(identity.symbol, True) if term is None else term
            self.absences.append(Absence(negation, gate, terms, firing.basis.name))

    def _add_action(self, result: Preference) -> None:
        firing, action = self._analysis.action(result)
        fact = Fact(
            self._made(action.subject, result.identifier, firing),
            self._made(action.attribute, result.attribute, firing),
            self._made(action.value, result.value, firing),
            action.mark,
        )
        if action.referent is not None and result.referent is not None:
            fact.referent = self._made(action.referent, result.referent, firing)
        fact.origin = firing.basis.name
        self.actions.append(fact)

    def _made(self, expression: Expression, symbol: Symbol, firing: Firing) -> Part:
        if isinstance(expression, Call):
            call = Part(symbol, False)
            call.function = expression.name
            call.arguments = [self._argument(it, symbol, firing) for it in expression.arguments]
            return call
        identity = firing.made(expression, symbol)
        return self._known(identity) or self._generalize(identity, symbol)

    def _argument(self, expression: Expression, value: Symbol, firing: Firing) -> Part:
        if isinstance(expression, Constant):
            return self.standing_for(self._analysis.symbols.constant(expression.value))
        if isinstance(expression, Variable):
            identity = firing.bound.get(expression.name) or firing.created.get(expression.name)
            value = value if identity is None else identity.symbol
        return self._made(expression, value, firing)


def _constrain(term: Part, relation: str, operands: list[Part]) -> bool:
    """Add a test to a variable. Two disjunctions become one. Returns whether it is new."""
    for other, others in term.tests:
        if other == relation and others == operands:
            return False
        if other == relation and relation == "<<":
            others[:] = [it for it in others if it in operands]
            return True
    term.tests.append((relation, operands))
    return True
