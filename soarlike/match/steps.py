"""A condition in the form that the matcher runs, free of variable names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from soarlike.language.rules import Negation
from soarlike.match.tokens import VALUE, Location, Token
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import INTEGER, Symbol

if TYPE_CHECKING:
    from soarlike.match.network import Node

EQUAL: Final = 0
UNEQUAL: Final = 1
SAME_TYPE: Final = 2
AMONG: Final = 3
NEVER: Final = 4
LESS: Final = 5
AT_MOST: Final = 6
GREATER: Final = 7
AT_LEAST: Final = 8

# No identifier is linked to semantic memory, so @ and @+ never hold, and !@ and @- always do.
RELATIONS: Final = {
    "=": EQUAL,
    "<>": UNEQUAL,
    "<=>": SAME_TYPE,
    "<<": AMONG,
    "@": NEVER,
    "@+": NEVER,
    "<": LESS,
    "<=": AT_MOST,
    ">": GREATER,
    ">=": AT_LEAST,
}
_INCOMPARABLE: Final = 2


@final
class Check:
    """A relation between a field and a bound variable or some constants."""

    def __init__(
        self, left: Location, relation: i64, right: Location | None, constants: list[Symbol]
    ) -> None:
        self.left: Final = left
        self.relation = relation
        self.right: Final = right
        self.constants: Final = constants
        self.next: Check | None = None

    def holds(self, token: Token, wme: Wme) -> bool:
        relation = self.relation
        left = self.left.read_with(token, wme)
        if relation == AMONG or relation == NEVER:
            for constant in self.constants:
                if constant is left:
                    return relation == AMONG
            return False
        right = self.constants[0] if self.right is None else self.right.read_with(token, wme)
        if relation == EQUAL:
            return left is right
        if relation == UNEQUAL:
            return left is not right
        if relation == SAME_TYPE:
            return left.kind == right.kind
        sign = _compare(left, right)
        if sign == 0:
            return relation == AT_MOST or relation == AT_LEAST
        if sign < 0:
            return relation == LESS or relation == AT_MOST
        return sign != _INCOMPARABLE and (relation == GREATER or relation == AT_LEAST)


def _compare(left: Symbol, right: Symbol) -> i64:
    """Numbers are ordered among numbers, strings among strings, identifiers by name."""
    if left is right:
        return 0
    if left.is_number() and right.is_number():
        if left.number != right.number:
            return -1 if left.number < right.number else 1
        if left.kind == INTEGER and right.kind == INTEGER:  # too large for a float to tell apart
            return -1 if int(left.value) < int(right.value) else 1
        return 0
    if left.kind != right.kind:
        return _INCOMPARABLE
    if isinstance(left, Identifier) and isinstance(right, Identifier) and left.value == right.value:
        return -1 if left.serial < right.serial else 1
    return -1 if str(left.value) < str(right.value) else 1


@final
class Step:
    """Equal conditions at equal places share one step, which is how rules come to share nodes."""

    def __init__(self, subject: Location | None) -> None:
        # With no subject, it reads the hidden root.
        self.subject: Final = subject
        # The slot: a fixed one, that of a bound variable, or with neither, any.
        self.key: Symbol | None = None
        self.attribute: Location | None = None
        # The value, if it is a bound variable's. A rule's constant is kept by the join.
        self.value: Location | None = None
        self.first_check: Check | None = None
        # Whether it has neither of those two.
        self.takes_any = True
        # A negation has only its own conditions, and the subjects that they start from.
        self.negated: Node | None = None
        self.roots: list[Location] = []
        # The negation as it is written, and where those of its variables are that are bound.
        self.negation: Negation | None = None
        self.bound: dict[str, Location] = {}

    def is_on_last_value(self) -> bool:
        """Whether its subject is the value that the step before it bound."""
        return self.subject is not None and self.subject.up == 0 and self.subject.field == VALUE

    def accepts(self, token: Token, wme: Wme) -> bool:
        if self.value is not None and self.value.read(token) is not wme.value:
            return False
        if self.first_check is None:
            return True
        check: Check | None = self.first_check
        while check is not None:
            if not check.holds(token, wme):
                return False
            check = check.next
        return True
