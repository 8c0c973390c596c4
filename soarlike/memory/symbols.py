"""Constants, interned so that equal ones are the same object."""

from __future__ import annotations

import sys
from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.language.lexer import Value, spell

STRING: Final = 0
INTEGER: Final = 1
FLOAT: Final = 2
IDENTIFIER: Final = 3

# Compiled code compares integers up to this without a call.
SMALL: Final = 1_000_000_000

# Fewer new objects than set off Python's cycle collector, so that a counter's values never do.
_FEWEST_BETWEEN_SWEEPS: Final = 500


class Symbol:
    def __init__(self, kind: i64, value: Value, number: float) -> None:
        self.kind = kind
        self.value: Final = value
        self.number = number
        # For an attribute that value tables test, a bit. For an identifier, those read from it.
        self.consulted: i64 = 0
        # For an attribute that conditions name, a bit. Several may share one.
        self.bit: i64 = 0
        self.mark: i64 = 0

    def is_number(self) -> bool:
        return self.kind == INTEGER or self.kind == FLOAT

    def text(self) -> str:
        """The symbol as `write` shows it."""
        return f"{self.number:.6f}" if self.kind == FLOAT else str(self.value)

    def spelling(self) -> str:
        """The symbol as `print` shows it."""
        return spell(self.value) if self.kind == STRING else self.text()


@final
class SymbolTable:
    """Constants that nothing else refers to are swept out, so a counter does not fill memory."""

    def __init__(self) -> None:
        self._strings: Final[dict[str, Symbol]] = {}
        self._integers: Final[dict[int, Symbol]] = {}
        self._floats: Final[dict[float, Symbol]] = {}
        self._until_sweep: i64 = _FEWEST_BETWEEN_SWEEPS

    def string(self, value: str) -> Symbol:
        symbol = self._strings.get(value)
        if symbol is None:
            symbol = self._strings[value] = self._new(STRING, value, 0.0)
        return symbol

    def integer(self, value: int) -> Symbol:
        symbol = self._integers.get(value)
        if symbol is None:
            symbol = self._integers[value] = self._new(INTEGER, value, float(value))
        return symbol

    def real(self, value: float) -> Symbol:
        symbol = self._floats.get(value)
        if symbol is None:
            symbol = self._floats[value] = self._new(FLOAT, value + 0.0, value + 0.0)  # never -0.0
        return symbol

    def constant(self, value: Value) -> Symbol:
        if isinstance(value, str):
            return self.string(value)
        return self.integer(value) if isinstance(value, int) else self.real(value)

    def has_string(self, value: str) -> bool:
        return value in self._strings

    def _new(self, kind: i64, value: Value, number: float) -> Symbol:
        self._until_sweep -= 1
        if self._until_sweep == 0:
            kept = _sweep(self._strings) + _sweep(self._integers) + _sweep(self._floats)
            self._until_sweep = max(kept, _FEWEST_BETWEEN_SWEEPS)
        return Symbol(kind, value, number)


def _sweep(table: dict[Any, Symbol]) -> int:
    """Drop each symbol with no more references than a new entry has. Returns how many stay."""
    table[None] = Symbol(STRING, "", 0.0)
    references = list(map(sys.getrefcount, table.values()))
    for key, count in zip(list(table), references, strict=True):
        if count <= references[-1]:
            del table[key]
    return len(table)
