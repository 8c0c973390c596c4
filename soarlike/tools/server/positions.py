"""Converts between offsets in a text and the editor's lines and characters."""

from __future__ import annotations

import bisect
import re

from lsprotocol import types
from pygls.workspace import PositionCodec


class Lines:
    """Only \\n ends a line here. pygls's own documents also end one at a form feed or U+2028."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text = text
        self._codec = codec
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def position(self, offset: int) -> types.Position:
        line = bisect.bisect_right(self._starts, offset) - 1
        before = self._text[self._starts[line] : offset]
        units = len(before) if before.isascii() else self._codec.client_num_units(before)
        return types.Position(line, units)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        """A position beyond the end of its line, or of the text, means that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        offset, units = self._starts[position.line], 0
        while units < position.character and self._text[offset : offset + 1] not in ("", "\n"):
            units += self._codec.client_num_units(self._text[offset])
            offset += 1
        return offset
