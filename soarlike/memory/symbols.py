"""Constants, interned so that equal ones are the same object."""

from __future__ import annotations

import sys
from typing import Final, final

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
_COUNTS: Final = 1024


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
    def __init__(self) -> None:
        self._strings: Final = _Pool(STRING)
        self._integers: Final = _Pool(INTEGER)
        self._floats: Final = _Pool(FLOAT)
        # The commonest integers, which are never swept.
        self._counts: Final[list[Symbol | None]] = [None] * _COUNTS

    def string(self, value: str) -> Symbol:
        return self._strings.get(value, 0.0)

    def integer(self, value: int) -> Symbol:
        if not 0 <= value < _COUNTS:
            return self._integers.get(value, float(value))
        symbol = self._counts[value]
        if symbol is None:
            symbol = self._counts[value] = Symbol(INTEGER, value, float(value))
        return symbol

    def real(self, value: float) -> Symbol:
        return self._floats.get(value + 0.0, value + 0.0)  # never -0.0

    def constant(self, value: Value) -> Symbol:
        if isinstance(value, str):
            return self.string(value)
        return self.integer(value) if isinstance(value, int) else self.real(value)

    def has_string(self, value: str) -> bool:
        return value in self._strings.by_value

    def has_more_text_than(self, characters: i64) -> bool:
        if self._strings.characters > characters:
            self._strings.sweep()
        return self._strings.characters > characters


@final
class _Pool:
    """Constants that nothing else refers to are swept out, so a counter does not fill memory."""

    def __init__(self, kind: i64) -> None:
        self.by_value: Final[dict[object, Symbol]] = {}
        self.characters: i64 = 0
        self._kind = kind
        self._until_sweep: i64 = _FEWEST_BETWEEN_SWEEPS

    def get(self, value: Value, number: float) -> Symbol:
        symbol = self.by_value.get(value)
        if symbol is None:
            self._until_sweep -= 1
            if self._until_sweep == 0:
                self.sweep()
            symbol = Symbol(self._kind, value, number)
            self._keep(symbol)
        return symbol

    def _keep(self, symbol: Symbol) -> None:
        value = symbol.value
        self.by_value[value] = symbol
        if isinstance(value, str):
            self.characters += len(value)

    def sweep(self) -> None:
        """Drop each symbol with no more references than a new entry has."""
        self.by_value[None] = Symbol(STRING, "", 0.0)
        symbols = list(self.by_value.values())
        references: list[int] = list(map(sys.getrefcount, symbols))
        self.by_value.clear()
        self.characters = 0
        for index, symbol in enumerate(symbols):
            if references[index] > references[-1]:
                self._keep(symbol)
        self._until_sweep = max(len(self.by_value), _FEWEST_BETWEEN_SWEEPS)
