"""Recognizes a rule whose text is that of an earlier one, but for its name and its blanks.

A file of learned values is a few such texts, many thousand times over. A stencil is the earlier
text with holes in it, and stencils that begin alike share their first stretches.
"""

from __future__ import annotations

import re
from typing import Final, final

from soarlike.errors import Place, Source
from soarlike.language.lexer import STRING, Token, Value, lone_constant, name_of
from soarlike.language.script import BARS
from soarlike.language.shapes import Definition, Shape

_BARS: Final = re.compile(BARS, re.S)
_MOST_BRANCHES: Final = 64
_MOST_WORDS: Final = 20_000


@final
class _Stretch:
    """The text up to a hole, or up to the end of a rule."""

    def __init__(self, text: str) -> None:
        self.text = text
        # What may follow the hole. The last to be of use comes first.
        self.branches: list[_Stretch] = []
        # At the end of a rule: its shape, and the hole that fills each blank.
        self.shape: Shape | None = None
        self.holes: list[int] = []

    def branch(self, text: str) -> _Stretch:
        for it in self.branches:
            if it.text == text:
                return it
        self.branches = [_Stretch(text), *self.branches[: _MOST_BRANCHES - 1]]
        return self.branches[0]


@final
class Stencils:
    def __init__(self) -> None:
        self._root = _Stretch("")
        self._values: dict[str, Value] = {}

    def cut(self, tokens: list[Token], blanks: list[int], shape: Shape, place: Place) -> None:
        """Make a stencil of a rule, if no hole touches a token that could run into its filling."""
        text: str = place.source.text
        indices = sorted(blanks)
        if any(text[tokens[index].start - 1] > " " for index in indices):
            return
        stretch, done = self._root, place.start
        for index in [0, *indices]:
            stretch = stretch.branch(text[done : tokens[index].start])
            done = tokens[index].end
        stretch = stretch.branch(text[done : place.end])
        stretch.shape, stretch.holes = shape, [indices.index(it) + 1 for it in blanks]

    def read(self, source: Source, start: int, end: int, place: Place) -> Definition | None:
        fillings: list[Value] = []
        last = self._follow(self._root, source, source.text, start, end, fillings)
        if last is None or last.shape is None:
            return None
        constants = [fillings[hole] for hole in last.holes]
        if last.shape.gives_number and isinstance(constants[-1], str):
            return None
        return Definition(str(fillings[0]), last.shape, constants, place)

    def _follow(
        self, before: _Stretch, source: Source, text: str, at: int, end: int, fillings: list[Value]
    ) -> _Stretch | None:
        """The last stretch of a stencil that fits from here on. Adds what fills its holes."""
        branches = before.branches
        for index, stretch in enumerate(branches):
            hole = at + len(stretch.text)
            if hole > end or text.find(stretch.text, at, hole) < 0:  # compiles, unlike startswith
                continue
            last = stretch if hole == end else None
            if hole < end and stretch.branches:
                stop = _end_of_word(text, hole, end)
                filling = self._filling(source, text[hole:stop], hole, not fillings)
                if filling is not None:
                    fillings.append(filling)
                    last = self._follow(stretch, source, text, stop, end, fillings)
                    if last is None:
                        fillings.pop()
            if last is not None:
                branches[0], branches[index] = stretch, branches[0]
                return last
        return None

    def _filling(self, source: Source, word: str, start: int, is_name: bool) -> Value | None:
        if not is_name and (known := self._values.get(word)) is not None:
            return known
        token = lone_constant(word, source, start)
        if token is None:
            return None
        if is_name:
            return name_of(token) if token.kind == STRING else None
        if len(self._values) < _MOST_WORDS and not isinstance(token.value, float):
            self._values[word] = token.value
        return token.value


def _end_of_word(text: str, start: int, end: int) -> int:
    """Where a word stops at a space or a closing bracket. With none to stop at, it is empty."""
    at = start
    if text[at] == "|" and (bars := _BARS.match(text, at, end)):
        at = bars.end()
    while at < end:
        code = ord(text[at])
        if code <= 32 or code == 41 or code == 125:  # a space, ) or }
            return at
        at += 1
    return start
