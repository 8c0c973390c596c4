"""A rule in the form that inference uses: numbered variables, and sets of symbols for constants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from soarlike.check.reading import terms
from soarlike.check.symbols import EVERYTHING, STATES, Symbols
from soarlike.language.rules import (
    OPERATOR,
    Call,
    Condition,
    Constant,
    Element,
    IsState,
    Make,
    Negation,
    Rule,
    Test,
    Variable,
    equated,
    parts,
)


class Field:
    """The attribute or the value of a condition. One with no variable is given its own."""

    def __init__(self, variable: int, tests: Sequence[Test], symbols: Symbols) -> None:
        self.variable = variable
        self.allowed = EVERYTHING
        # The constants that it must be one of, and those that it is compared with.
        self.constants: list[Constant] = []
        self.comparisons: list[tuple[str, Constant]] = []
        for test in tests:
            constants = [it for it in test.operands if isinstance(it, Constant)]
            if constants and test.relation in ("=", "<<"):
                self.constants += constants
                self.allowed &= sum({symbols.constant(it.value) for it in constants})
            elif constants:
                self.comparisons.append((test.relation, constants[0]))
        self.only = self.constants[0].value if len(self.constants) == 1 else None


class Link:
    """A test for one element."""

    def __init__(self, element: Element, subject: int, attribute: Field, value: Field) -> None:
        self.element = element
        self.subject = subject
        self.attribute = attribute
        self.value = value
        self.is_selection = attribute.only == "operator" and not element.acceptable


class Scope:
    """The conditions of a rule or of a negation, which may bind variables of its own."""

    def __init__(
        self, pattern: Pattern, conditions: Sequence[Condition], outer: dict[str, int]
    ) -> None:
        self.variables = dict(outer)
        self.states: list[int] = []
        self._pattern = pattern
        links = []
        for it in conditions:
            if isinstance(it, IsState):
                self.states.append(self._variable([it.subject]))
            elif isinstance(it, Element):
                subject = self._variable([it.subject, *_equated(it.subject_tests)])
                links.append(Link(it, subject, self._field(it.attribute), self._field(it.value)))
        self.negations = [
            Scope(pattern, it.conditions, self.variables)
            for it in conditions
            if isinstance(it, Negation)
        ]
        # Each link comes after one that leads to its subject. `unlinked` are those that cannot.
        self.links, self.unlinked = _from_roots(links, {*outer.values(), *self.states})
        # Constants narrow the most, so matching is quickest with them first.
        self.quickest = sorted(
            self.links, key=lambda it: not (it.attribute.constants and it.value.constants)
        )

    def _field(self, tests: Sequence[Test]) -> Field:
        return Field(self._variable(_equated(tests)), tests, self._pattern.symbols)

    def _variable(self, same: list[Variable]) -> int:
        known = [self.variables[it.name] for it in same if it.name in self.variables]
        number = known[0] if known else self._pattern.new_variable(EVERYTHING)
        for it in same:
            self.variables.setdefault(it.name, number)
        return number


class Pattern:
    def __init__(self, rule: Rule, symbols: Symbols) -> None:
        self.rule = rule
        self.symbols = symbols
        # What each variable can be before any condition is looked at.
        self.start: list[int] = []
        self.scope = Scope(self, rule.conditions, {})
        for state in self.scope.states:
            self.start[state] = STATES
        self.makes = [it for it in rule.actions if isinstance(it, Make)]
        self.calls = {
            it.name for each in rule.actions for it in parts(each) if isinstance(it, Call)
        }
        self.variables = dict(self.scope.variables)
        # The variables that make new identifiers.
        self.new: set[str] = set()
        for make in self.makes:
            for it in make.expressions:
                if isinstance(it, Variable) and it.name not in self.variables:
                    self.variables[it.name] = self.new_variable(symbols.identifier())
                    self.new.add(it.name)
        self.additions = [it for it in self.makes if it.mark in "+!"]
        self.proposals = [it for it in self.additions if it.attribute == OPERATOR]
        self.removals = [it for it in self.makes if it.mark == "-" and it.attribute != OPERATOR]

    def new_variable(self, symbols: int) -> int:
        self.start.append(symbols)
        return len(self.start) - 1

    @cached_property
    def words(self) -> Counter[str]:
        """How often each text constant and each variable's name is written."""
        written = {id(getattr(it, "token", None) or it): it for it in terms(self.rule)}.values()
        return Counter(
            it.name if isinstance(it, Variable) else str(it.value)
            for it in written
            if isinstance(it, Variable) or (isinstance(it, Constant) and isinstance(it.value, str))
        )


def _equated(tests: Sequence[Test]) -> list[Variable]:
    return [it for it in equated(tests) if isinstance(it, Variable)]


def _from_roots(links: list[Link], bound: set[int]) -> tuple[list[Link], list[Link]]:
    ordered: list[Link] = []
    unlinked: list[Link] = []
    while links:
        waiting = []
        for link in links:
            if link.subject in bound:
                ordered.append(link)
                bound.add(link.attribute.variable)
                bound.add(link.value.variable)
            else:
                waiting.append(link)
        if len(waiting) == len(links):
            led_to = {it.value.variable for it in waiting}
            unlinked.append(min(waiting, key=lambda it: it.subject in led_to))
            bound.add(unlinked[-1].subject)
        links = waiting
    return ordered, unlinked
