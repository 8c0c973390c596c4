"""Sets of symbols, as the bits of an integer.

A bit stands for one constant, or for all the identifiers that one variable of one rule creates.
Two bits stand for constants that cannot be foreseen: any number, and any text.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from soarlike.language.lexer import Value

EVERYTHING: Final = -1

NUMBER: Final = 1 << 0
TEXT: Final = 1 << 1
# An identifier of which nothing is known, so that it may have any attribute.
OPEN: Final = 1 << 2
# The subject of elements that might be on any identifier.
ANYWHERE: Final = 1 << 3
TOP: Final = 1 << 4
TIE: Final = 1 << 5
CONFLICT: Final = 1 << 6
CONSTRAINT_FAILURE: Final = 1 << 7
STATE_NO_CHANGE: Final = 1 << 8
OPERATOR_NO_CHANGE: Final = 1 << 9
INPUT_LINK: Final = 1 << 10
OUTPUT_LINK: Final = 1 << 11
_RESERVED: Final = 12

SUBSTATES: Final = TIE | CONFLICT | CONSTRAINT_FAILURE | STATE_NO_CHANGE | OPERATOR_NO_CHANGE
STATES: Final = TOP | SUBSTATES
UNKNOWN: Final = NUMBER | TEXT | OPEN


def members(symbols: int) -> Iterator[int]:
    """The position of each bit. Positions hash well, and the bits themselves do not."""
    while symbols:
        position = symbols.bit_length() - 1
        yield position
        symbols ^= 1 << position


class Symbols:
    def __init__(self) -> None:
        self.count = _RESERVED
        self.numbers = NUMBER
        self.texts = TEXT
        self.identifiers = (1 << _RESERVED) - 1 & ~(NUMBER | TEXT)
        self._bits: dict[tuple[type, Value], int] = {}
        self._values: dict[int, Value] = {}
        self._named: dict[str, int] = {}

    def constant(self, value: Value) -> int:
        key = type(value), value
        bit = self._bits.get(key)
        if bit is None:
            self._values[self.count] = value
            bit = self._bits[key] = self._next()
            if isinstance(value, str):
                self.texts |= bit
            else:
                self.numbers |= bit
        return bit

    def identifier(self) -> int:
        bit = self._next()
        self.identifiers |= bit
        return bit

    def named(self, name: str) -> int:
        """An identifier that the architecture or the world makes."""
        if name not in self._named:
            self._named[name] = self.identifier()
        return self._named[name]

    def values(self, symbols: int) -> list[Value]:
        """The constants in a set that are known, with numbers first."""
        known = symbols & (self.numbers | self.texts) & ~(NUMBER | TEXT)
        found = [self._values[it] for it in members(known)]
        return sorted(found, key=lambda it: (isinstance(it, str), it))

    def words(self, symbols: int) -> list[str]:
        return [str(it) for it in self.values(symbols & self.texts)]

    def widen(self, symbols: int) -> int:
        """All that could equal one of these."""
        if symbols & self.numbers:
            symbols |= self.numbers if symbols & NUMBER else NUMBER
        if symbols & self.texts:
            symbols |= self.texts if symbols & TEXT else TEXT
        return symbols

    def meet(self, found: int, wanted: int) -> int:
        """What a symbol can be, if it is in both sets."""
        both = found & wanted
        if (found | wanted) & (NUMBER | TEXT):
            for any_one, kind in ((NUMBER, self.numbers), (TEXT, self.texts)):
                if wanted & any_one:
                    both |= found & kind
                elif found & any_one:
                    both |= wanted & kind
        return both

    def _next(self) -> int:
        self.count += 1
        return 1 << self.count - 1
