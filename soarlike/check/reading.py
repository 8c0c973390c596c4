"""Reads rules, and remembers each by its text, so that only an edited one is parsed again."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from soarlike.commands.consulting import PLANNER_FUNCTIONS
from soarlike.deliberation.functions import GAIN_FUNCTIONS
from soarlike.errors import Place, RuleError
from soarlike.kernel.functions.registry import check_calls
from soarlike.language.generator import Pattern
from soarlike.language.lexer import STRAY, Token, tokenize
from soarlike.language.reader import Reader, as_written
from soarlike.language.rules import (
    Action,
    Blank,
    Condition,
    Element,
    Expression,
    Make,
    Negation,
    Rule,
    parts,
)
from soarlike.language.script import Word
from soarlike.language.shapes import Definition, Shape


class WrittenRule:
    """A rule where it stands in a file. All the rules of one `gp` have the same place."""

    def __init__(self, definition: Definition, body: Word, number: int) -> None:
        self.name = definition.name
        self.definition = definition
        self._body = body
        # Its number among the rules of a gp, from 1. An sp has 0.
        self._number = number

    @property
    def place(self) -> Place:
        """All that stands between its braces."""
        return self._body.place

    @property
    def name_place(self) -> Place:
        return next(_tokens(self._body, self._number > 0))[0].place

    @cached_property
    def rule(self) -> Rule:
        """The rule, with tokens that point to its own text as that now stands."""
        number, body = self._number, self._body
        tokens = next(Pattern(body).rules(number - 1) if number else _tokens(body, False))
        return as_written([token for token in tokens if token.kind != STRAY])

    def place_of(self, term: Expression, copy: Rule) -> Place:
        """Where a term of an equal rule stands in this one."""
        for theirs, ours in zip(terms(copy), terms(self.rule), strict=True):
            if theirs is term and not isinstance(ours, Blank) and ours.token:
                return ours.token.place
        return self.name_place


class Shelf:
    def __init__(self) -> None:
        self.reader = Reader()
        self._read: dict[tuple[str, bool], list[Definition]] = {}
        # The reader warns of a shape only once, so rules of these are read anew each time.
        self._doubtful: set[Shape] = set()

    def read(self, body: Word, is_gp: bool) -> tuple[list[WrittenRule], list[RuleError]]:
        """The rules of an `sp` or a `gp`, and the doubts about them. A fault is raised."""
        key = body.text, is_gp
        definitions = self._read.get(key)
        doubts: list[RuleError] = []
        if definitions is None:
            try:
                definitions, doubts = _define(self.reader, body, is_gp)
            finally:
                # What was shelved before a fault would lose its warnings too.
                is_warned, self.reader.warnings = bool(self.reader.warnings), []
                if is_warned and definitions is None:
                    self.reader = Reader()
            shapes = {it.shape for it in definitions}
            if doubts or shapes & self._doubtful:
                self._doubtful |= shapes
                definitions, doubts = _define(Reader(), body, is_gp)
            else:
                self._read[key] = definitions
        numbered = enumerate(definitions, int(is_gp))
        return [WrittenRule(it, body, number) for number, it in numbered], doubts


def _define(reader: Reader, body: Word, is_gp: bool) -> tuple[list[Definition], list[RuleError]]:
    place = body.place
    definitions = [
        reader.read(tokens, place, f"*{number}" * is_gp)
        for number, tokens in enumerate(_tokens(body, is_gp), 1)
    ]
    doubts = list(reader.warnings)
    for shape in dict.fromkeys(it.shape for it in definitions):
        try:
            doubts += check_calls(shape.rule, (*PLANNER_FUNCTIONS, *GAIN_FUNCTIONS))
        except RuleError as error:
            # A shape keeps the tokens of the first text that had it, which may be out of date.
            if error.place and error.place.source is not body.source:
                _define(Reader(), body, is_gp)
            raise
    return definitions, doubts


def _tokens(body: Word, is_gp: bool) -> Iterator[list[Token]]:
    return Pattern(body).rules() if is_gp else iter([tokenize(body.source, body.start, body.end)])


def terms(rule: Rule) -> Iterator[Expression]:
    """Every variable, constant and call in a rule, in a fixed order."""
    for condition in rule.conditions:
        yield from _condition_terms(condition)
    for action in rule.actions:
        yield from action_terms(action)


def _condition_terms(condition: Condition) -> Iterator[Expression]:
    if isinstance(condition, Negation):
        for inner in condition.conditions:
            yield from _condition_terms(inner)
        return
    yield condition.subject
    if isinstance(condition, Element):
        for test in condition.tests:
            yield from test.operands


def action_terms(action: Action) -> Iterator[Expression]:
    if isinstance(action, Make):
        yield action.subject
    yield from parts(action)
