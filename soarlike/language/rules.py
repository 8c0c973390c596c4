"""Rules as immutable data, with paths and other shorthands written out.

Rules that differ only in the constants that their conditions look for share one `Shape`. A
`Definition` is a name, a shape and the constants that fill its blanks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import final

from soarlike.errors import Place
from soarlike.language.lexer import Token, Value


@dataclass(frozen=True)
class Variable:
    name: str
    token: Token | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Constant:
    value: Value
    token: Token | None = field(default=None, compare=False, repr=False)

    def __eq__(self, other: object) -> bool:
        """Unlike Python's, Soar's 1 and 1.0 differ."""
        return (
            isinstance(other, Constant)
            and type(self.value) is type(other.value)
            and self.value == other.value
        )

    def __hash__(self) -> int:
        return hash(self.value)


@dataclass(frozen=True)
class Blank:
    """Where a shape takes one of a definition's constants."""

    index: int


Term = Variable | Constant | Blank


@dataclass(frozen=True)
class Test:
    """A relation as it is written, with = for equality and << for a disjunction."""

    relation: str
    operands: tuple[Term, ...]


@dataclass(frozen=True)
class IsState:
    subject: Variable


@dataclass(frozen=True)
class Element:
    """A test for one element of working memory. No tests on a field means any symbol."""

    subject: Variable
    subject_tests: tuple[Test, ...]
    attribute: tuple[Test, ...]
    value: tuple[Test, ...]
    acceptable: bool

    @property
    def tests(self) -> tuple[Test, ...]:
        return self.subject_tests + self.attribute + self.value


@dataclass(frozen=True)
class Negation:
    conditions: tuple[Condition, ...]


Condition = IsState | Element | Negation


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Expression, ...]
    token: Token | None = field(default=None, compare=False, repr=False)


Expression = Variable | Constant | Blank | Call


@dataclass(frozen=True)
class Make:
    """An action that makes one preference, whose mark is one of + - ! ~ > < =."""

    subject: Variable
    attribute: Expression
    value: Expression
    mark: str
    referent: Expression | None

    @property
    def expressions(self) -> tuple[Expression, ...]:
        return (self.attribute, self.value, *(() if self.referent is None else (self.referent,)))


Action = Make | Call
OPERATOR = Constant("operator")

# The flags that put an RL rule in a part of the value other than the completion.
PARTS = (":value", ":external")


@dataclass(frozen=True)
class Rule:
    conditions: tuple[Condition, ...]
    actions: tuple[Action, ...]
    flags: tuple[str, ...] = ()
    documentation: str = ""

    @property
    def numeric_action(self) -> Make | None:
        """The only action, if it is an indifferent preference with a referent."""
        only = self.actions[0] if len(self.actions) == 1 else None
        if isinstance(only, Make) and only.mark == "=" and only.referent is not None:
            return only
        return None


@final
class Shape:
    """A rule with blanks. One whose only action gives a number has that as its last blank."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        action = rule.numeric_action
        self.gives_number = action is not None and isinstance(action.referent, Blank)

    def fill(self, constants: Sequence[Value]) -> Rule:
        def filled(term: Term) -> Term:
            return Constant(constants[term.index]) if isinstance(term, Blank) else term

        return substitute(self.rule, filled)


@final
class Definition:
    def __init__(
        self, name: str, shape: Shape, constants: list[Value], place: Place | None
    ) -> None:
        self.name = name
        self.shape = shape
        self.constants = constants
        self.place = place


def blank_out(rule: Rule) -> tuple[Rule, list[Constant]]:
    """Take out the constant values of positive conditions, and a lone numeric preference."""
    taken: list[Constant] = []

    def blank(constant: Constant) -> Blank:
        taken.append(constant)
        return Blank(len(taken) - 1)

    def blanked(condition: Condition) -> Condition:
        if isinstance(condition, Element):
            tests = list(condition.value)
            for index, test in enumerate(tests):
                if test.relation == "=" and isinstance(test.operands[0], Constant):
                    tests[index] = Test("=", (blank(test.operands[0]),))
                    return replace(condition, value=tuple(tests))
        return condition

    rule = replace(rule, conditions=tuple(map(blanked, rule.conditions)))
    action = rule.numeric_action
    if action and isinstance(action.referent, Constant):
        if not isinstance(action.referent.value, str):
            rule = replace(rule, actions=(replace(action, referent=blank(action.referent)),))
    return rule, taken


def substitute(rule: Rule, change: Callable[[Term], Term]) -> Rule:
    """The rule with `change` applied to every term but the subjects."""

    def tests(these: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(Test(test.relation, tuple(map(change, test.operands))) for test in these)

    def condition(it: Condition) -> Condition:
        if isinstance(it, Negation):
            return Negation(tuple(map(condition, it.conditions)))
        if isinstance(it, IsState):
            return it
        fields = map(tests, (it.subject_tests, it.attribute, it.value))
        return Element(it.subject, next(fields), next(fields), next(fields), it.acceptable)

    def call(it: Call) -> Call:
        return replace(it, arguments=tuple(map(expression, it.arguments)))

    def expression(it: Expression) -> Expression:
        return call(it) if isinstance(it, Call) else change(it)

    def action(it: Action) -> Action:
        if isinstance(it, Call):
            return call(it)
        referent = None if it.referent is None else expression(it.referent)
        return Make(it.subject, expression(it.attribute), expression(it.value), it.mark, referent)

    return replace(
        rule,
        conditions=tuple(map(condition, rule.conditions)),
        actions=tuple(map(action, rule.actions)),
    )


def is_impasse(subject: Variable) -> Element:
    """The test in `(impasse <i> ...)`. Nothing in Soar 9 passes it, so it is a choice of none."""
    return Element(subject, (Test("<<", ()),), (), (), False)


def equated(tests: Sequence[Test]) -> list[Term]:
    """The terms that a field must equal."""
    return [test.operands[0] for test in tests if test.relation == "="]


def bound_by(conditions: Sequence[Condition]) -> set[Variable]:
    """The variables that the positive conditions among these bind."""
    bound: set[Variable] = set()
    for condition in conditions:
        if not isinstance(condition, Negation):
            bound.add(condition.subject)
        if isinstance(condition, Element):
            bound.update(term for term in equated(condition.tests) if isinstance(term, Variable))
    return bound


def elements(conditions: Sequence[Condition]) -> Iterator[Element]:
    """Every element test, negated or not."""
    for condition in conditions:
        if isinstance(condition, Negation):
            yield from elements(condition.conditions)
        elif isinstance(condition, Element):
            yield condition


def parts(action: Make | Expression) -> Iterator[Expression]:
    """Every expression in an action, nested ones too."""
    if isinstance(action, Make):
        for expression in action.expressions:
            yield from parts(expression)
        return
    yield action
    if isinstance(action, Call):
        for argument in action.arguments:
            yield from parts(argument)
