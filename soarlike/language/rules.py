"""Rules as immutable data, with paths and other shorthands written out.

The records write out the methods that `dataclass` would generate, because only written ones are
compiled. A term's token says where it was read, and is no part of what it equals.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, final

from soarlike.language.lexer import Token, Value


@final
class Variable:
    def __init__(self, name: str, token: Token | None = None) -> None:
        self.name: Final = name
        self.token: Final = token

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variable) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Variable({self.name!r})"


@final
class Constant:
    def __init__(self, value: Value, token: Token | None = None) -> None:
        self.value: Final = value
        self.token: Final = token

    def __eq__(self, other: object) -> bool:
        """Unlike Python's, Soar's 1 and 1.0 differ."""
        if not isinstance(other, Constant):
            return False
        ours: object = self.value
        theirs: object = other.value
        return type(ours) is type(theirs) and ours == theirs

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return f"Constant({self.value!r})"


class _Record:
    """Equals a record of its class that has equal contents, and works out its hash once."""

    _hash = 0

    def _contents(self) -> tuple[object, ...]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Record) or type(other) is not type(self):
            return False
        return self is other or self._contents() == other._contents()

    def __hash__(self) -> int:
        if self._hash == 0:
            self._hash = hash(self._contents()) >> 2  # small enough to be kept unboxed
        return self._hash

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join([repr(it) for it in self._contents()])})"


@final
class Blank(_Record):
    """Where a shape takes one of a definition's constants."""

    def __init__(self, index: int) -> None:
        self.index: Final = index

    def _contents(self) -> tuple[object, ...]:
        return (self.index,)


Term = Variable | Constant | Blank


@final
class Test(_Record):
    """A relation as it is written, with = for equality and << for a disjunction."""

    def __init__(self, relation: str, operands: tuple[Term, ...]) -> None:
        self.relation: Final = relation
        self.operands: Final = operands

    def _contents(self) -> tuple[object, ...]:
        return self.relation, self.operands


@final
class IsState(_Record):
    def __init__(self, subject: Variable) -> None:
        self.subject: Final = subject

    def _contents(self) -> tuple[object, ...]:
        return (self.subject,)


@final
@dataclass(init=False, repr=False, eq=False)
class Element(_Record):
    """A test for one element of working memory. No tests on a field means any symbol."""

    subject: Variable
    subject_tests: tuple[Test, ...]
    attribute: tuple[Test, ...]
    value: tuple[Test, ...]
    acceptable: bool

    def __init__(
        self,
        subject: Variable,
        subject_tests: tuple[Test, ...],
        attribute: tuple[Test, ...],
        value: tuple[Test, ...],
        acceptable: bool,
    ) -> None:
        self.subject = subject
        self.subject_tests = subject_tests
        self.attribute = attribute
        self.value = value
        self.acceptable = acceptable

    def _contents(self) -> tuple[object, ...]:
        return self.subject, self.subject_tests, self.attribute, self.value, self.acceptable

    @property
    def tests(self) -> tuple[Test, ...]:
        return self.subject_tests + self.attribute + self.value


@final
class Negation(_Record):
    def __init__(self, conditions: tuple[Condition, ...]) -> None:
        self.conditions: Final = conditions

    def _contents(self) -> tuple[object, ...]:
        return self.conditions


Condition = IsState | Element | Negation


@final
class Call(_Record):
    def __init__(
        self, name: str, arguments: tuple[Expression, ...], token: Token | None = None
    ) -> None:
        self.name: Final = name
        self.arguments: Final = arguments
        self.token: Final = token

    def _contents(self) -> tuple[object, ...]:
        return self.name, self.arguments


Expression = Variable | Constant | Blank | Call


@final
@dataclass(init=False, repr=False, eq=False)
class Make(_Record):
    """An action that makes one preference, whose mark is one of + - ! ~ > < =."""

    subject: Variable
    attribute: Expression
    value: Expression
    mark: str
    referent: Expression | None

    def __init__(
        self,
        subject: Variable,
        attribute: Expression,
        value: Expression,
        mark: str,
        referent: Expression | None,
    ) -> None:
        self.subject = subject
        self.attribute = attribute
        self.value = value
        self.mark = mark
        self.referent = referent

    def _contents(self) -> tuple[object, ...]:
        return self.subject, self.attribute, self.value, self.mark, self.referent

    @property
    def expressions(self) -> tuple[Expression, ...]:
        if self.referent is None:
            return self.attribute, self.value
        return self.attribute, self.value, self.referent


Action = Make | Call
OPERATOR: Final = Constant("operator")

# The flags that put an RL rule in a part of the value other than the completion.
PARTS: Final = (":value", ":external", ":team")


@final
@dataclass(init=False, repr=False, eq=False)
class Rule(_Record):
    """Conditions and actions, without a name."""

    conditions: tuple[Condition, ...]
    actions: tuple[Action, ...]
    flags: tuple[str, ...]
    documentation: str

    def __init__(
        self,
        conditions: tuple[Condition, ...],
        actions: tuple[Action, ...],
        flags: tuple[str, ...] = (),
        documentation: str = "",
    ) -> None:
        self.conditions = conditions
        self.actions = actions
        self.flags = flags
        self.documentation = documentation

    def _contents(self) -> tuple[object, ...]:
        return self.conditions, self.actions, self.flags, self.documentation

    @property
    def numeric_action(self) -> Make | None:
        """The only action, if it is an indifferent preference with a referent."""
        only = self.actions[0] if len(self.actions) == 1 else None
        if isinstance(only, Make) and only.mark == "=" and only.referent is not None:
            return only
        return None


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
            for test in condition.tests:
                if test.relation == "=" and isinstance(term := test.operands[0], Variable):
                    bound.add(term)
    return bound


def elements(conditions: Sequence[Condition]) -> list[Element]:
    """Every element test, negated or not."""
    found: list[Element] = []
    for condition in conditions:
        if isinstance(condition, Negation):
            found += elements(condition.conditions)
        elif isinstance(condition, Element):
            found.append(condition)
    return found


def count_conditions(conditions: Sequence[Condition]) -> int:
    """Of any kind, with the negations and all that is in them."""
    inner = [count_conditions(it.conditions) for it in conditions if isinstance(it, Negation)]
    return len(conditions) + sum(inner)


def parts(action: Make | Expression) -> list[Expression]:
    """Every expression in an action, nested ones too."""
    if isinstance(action, Make):
        return [part for it in action.expressions for part in parts(it)]
    found = [action]
    if isinstance(action, Call):
        for argument in action.arguments:
            found += parts(argument)
    return found
