"""Spells one Soar rule: PDDL's literals as conditions, and its atoms as texts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from soarlike.language.lexer import spell
from soarlike.planning.hierarchy import GOAL, Formula
from soarlike.planning.model import (
    EQUALS,
    OBJECT,
    Atom,
    Literal,
    Parameter,
    Problem,
    is_variable,
    written,
)

_WIDTH = 100
# The variables and attributes that the rules and their libraries have other uses for.
_RESERVED = frozenset(
    {"s", "o", "facts", "known", "types", "position", "record", "call", "step", "label", "value"}
    | {"name", "move", "cost", "at", "next", "over", "again", "abstract", "begun-at", "done-at"}
    | {"refines", "copies", "ending", "failed", "advice", "verdict", "mistake", "trying", "found"}
)


def attributes(parameters: Sequence[Parameter]) -> list[str]:
    """An attribute for each parameter: its own name, unless that is taken."""
    taken = set(_RESERVED)
    return [_fresh(it.name, taken) for it in parameters]


def _fresh(word: str, taken: set[str]) -> str:
    stem = re.sub(r"[^a-z0-9_-]", "-", word.removeprefix("?"))
    name = stem = stem if stem[0].isalpha() else f"n{stem}"
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name


def type_name(types: Sequence[str]) -> str:
    return " or ".join(types)


def element(subject: str, pairs: Iterable[str], indent: int = 3) -> str:
    """One bracket, on as many lines as it needs."""
    lines = [f"({subject}"]
    for pair in pairs:
        is_first = len(lines) == 1 and lines[0] == f"({subject}"
        if not is_first and indent + len(lines[-1]) + len(pair) + 3 > _WIDTH:
            lines.append(" " * (len(subject) + 1))
        lines[-1] += f" {pair}"
    return ("\n" + " " * indent).join(lines) + ")"


class Rule:
    def __init__(self, problem: Problem, *name: str) -> None:
        self._problem = problem
        self._fluents = problem.fluents()
        self._name = spell("*".join(name))
        self._taken = set(_RESERVED)
        self._variables: dict[str, str] = {}
        # The tests of each identifier, and then the negated groups.
        self._tests: dict[str, list[str]] = {"state <s>": []}
        self._negations: list[str] = []
        self._actions: list[str] = []
        self.flags: list[str] = []

    def text(self) -> str:
        conditions = [element(subject, pairs) for subject, pairs in self._tests.items()]
        lines = [f"   {it}" for it in self.flags + conditions] + [
            f"  {it}" for it in self._negations
        ]
        actions = [f"   {it}" for it in self._actions]
        return "\n".join([f"sp {{{self._name}", *lines, "-->", *actions]) + "}"

    def variable(self, word: str) -> str:
        """A new variable, with a name like this."""
        return f"<{_fresh(word, self._taken)}>"

    def term(self, term: str) -> str:
        if not is_variable(term):
            return spell(term)
        if term not in self._variables:
            self._variables[term] = self.variable(term)
        return self._variables[term]

    def pairs(self, signature: Sequence[Parameter], terms: Sequence[str]) -> list[str]:
        names = attributes(signature)
        return [f"^{name} {self.term(it)}" for name, it in zip(names, terms, strict=True)]

    def own_pairs(self, parameters: Sequence[Parameter]) -> list[str]:
        return self.pairs(parameters, [it.name for it in parameters])

    def spelled(self, atom: Atom) -> str:
        """The text of an atom or an action, such as (on a b), made when the rule fires."""
        pieces = re.split(r"(\?[^ )]+)", written(atom))
        words = [self.term(it) for it in pieces]
        return words[0] if len(words) == 1 else f"(concat {' '.join(words)})"

    def test(self, subject: str, *pairs: str) -> None:
        """Test the state, or a variable. One such as <facts> is taken from the state."""
        self._link(subject)
        tests = self._tests.setdefault("state <s>" if subject == "<s>" else subject, [])
        tests += [it for it in pairs if it not in tests]

    def _link(self, subject: str) -> None:
        if subject in ("<facts>", "<known>", "<types>"):
            self.test("<s>", f"^{subject[1:-1]} {subject}")

    def make(self, subject: str, *pairs: str) -> None:
        if pairs:
            self._actions.append(element(subject, pairs))

    def ranges(self, parameters: Sequence[Parameter]) -> None:
        for subject, pair in self._ranges(parameters):
            self.test(subject, pair)

    def _ranges(self, parameters: Sequence[Parameter]) -> list[tuple[str, str]]:
        return [
            ("<types>", f"^{spell(type_name(types))} {self.term(name)}")
            for name, types in parameters
        ]

    def require(self, formula: Formula) -> None:
        if formula.wants_goal:
            self.test("<s>", "^outcome success")
        for atom, holds in formula.literals:
            tests, holds = self._tests_for(Literal(atom, holds))
            if holds:
                for subject, pair in tests:
                    self.test(subject, pair)
            elif len(tests) == 1:
                self.test(tests[0][0], f"-{tests[0][1]}")
            else:
                self._negations.append(f"-{{{self._joined(tests)}}}")
        for parameters, condition, literals in formula.foralls:
            for atom, holds in literals:
                for it in parameters:
                    self._variables.pop(it.name, None)
                groups = [self._joined(self._ranges(parameters))]
                groups += map(self._inline, (*condition, Literal(atom, not holds)))
                self._negations.append("-{" + "\n    ".join(groups) + "}")

    def number(self, function: Atom) -> str:
        """Returns the variable that is bound to a function's value."""
        record, value = self.variable(function[0]), self.variable("amount")
        signature = self._problem.domain.functions[function[0]]
        self.test("<known>", f"^{spell(function[0])} {record}")
        self.test(record, *self.pairs(signature, function[1:]), f"^value {value}")
        return value

    def _tests_for(self, literal: Literal) -> tuple[list[tuple[str, str]], bool]:
        """Subjects with their attributes and values, and whether they are to be found."""
        (predicate, *terms), holds = literal
        if predicate == EQUALS:
            one, other = map(self.term, terms)
            return [("<types>", f"^{OBJECT} {{{one} <> {other}}}")], not holds
        subject = "<facts>" if predicate in self._fluents else "<known>"
        if len(terms) < 2:
            value = self.term(terms[0]) if terms else "true"
            return [(subject, f"^{spell(predicate)} {value}")], holds
        record = self.variable(predicate)
        signature = self._problem.domain.predicates[predicate.removeprefix(GOAL)]
        arguments = " ".join(self.pairs(signature, terms))
        return [(subject, f"^{spell(predicate)} {record}"), (record, arguments)], holds

    def _joined(self, tests: list[tuple[str, str]]) -> str:
        for subject, _ in tests:
            self._link(subject)
        return " ".join(f"({subject} {pair})" for subject, pair in tests)

    def _inline(self, literal: Literal) -> str:
        tests, holds = self._tests_for(literal)
        return self._joined(tests) if holds else f"-{{{self._joined(tests)}}}"
