"""Expands the lists in a `gp` pattern into the tokens of each rule.

As in Soar, a list is replaced as text, so it may stand for part of a word or, with escaped
spaces, for whole conditions. The first list varies fastest.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Final, final

from soarlike.errors import Place, RuleError, Source
from soarlike.language.lexer import Token, check_length, tokenize
from soarlike.language.script import BARS, QUOTES, Word

_LIST: Final = rf"\[(?:{BARS}|\#[^\n]*+|\\.|[^\]\[|\\])*+\]"
_CHUNK: Final = re.compile(rf"\#[^\n]*|(?:\^\s*|{BARS}|{QUOTES}|{_LIST}|[^\s\#])+", re.S)
_PART: Final = re.compile(rf"({_LIST})|({BARS}|{QUOTES}|[^\[\]])|.", re.S)
_ITEM: Final = re.compile(rf"\#[^\n]*|({BARS})|((?:\\.|[^\s|\\])+)", re.S)


@final
class _Chunk:
    """A stretch without spaces that has lists in it. Its tokens are made when they are needed."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self._parts = _alternatives(place)
        self.size: int = math.prod([len(it) for it in self._parts])
        self._tokens: dict[int, list[Token]] = {}

    def tokens(self, number: int) -> list[Token]:
        found = self._tokens.get(number)
        if found is None:
            texts, rest = [], number
            for items in self._parts:
                texts.append(items[rest % len(items)])
                rest //= len(items)
            found = self._tokens[number] = _tokens("".join(texts), self.place)
        return found


@final
class Pattern:
    def __init__(self, body: Word) -> None:
        self._body = body
        self._chunks = [
            _Chunk(Place(body.source, it.start(), it.end()))
            for it in _CHUNK.finditer(body.source.text, body.start, body.end)
            if "[" in it[0] and not it[0].startswith("#")
        ]
        self.size: int = math.prod([it.size for it in self._chunks])

    def rules(self, skipped: int = 0) -> Iterator[list[Token]]:
        body, chunks = self._body, self._chunks
        starts = [body.start, *[it.place.end for it in chunks]]
        ends = [*[it.place.start for it in chunks], body.end]
        between = [tokenize(body.source, it, ends[index]) for index, it in enumerate(starts)]
        for number in range(skipped, self.size):
            tokens, rest = list(between[0]), number
            for index, chunk in enumerate(chunks):
                tokens.extend(chunk.tokens(rest % chunk.size))
                tokens.extend(between[index + 1])
                rest //= chunk.size
            check_length(tokens)
            yield tokens


def _alternatives(place: Place) -> list[list[str]]:
    """For each part of a stretch without spaces, the texts that it can be."""
    parts: list[list[str]] = []
    for part in _PART.finditer(place.source.text, place.start, place.end):
        items = [part[2]] if part[2] else []
        for bars, bare in _ITEM.findall(part[0][1:-1] if part[1] else ""):
            if bars or bare:
                items.append(bars or re.sub(r"\\(.)", r"\1", bare))
        if not items:
            raise RuleError(
                "this list is empty" if part[1] else f"this {part[0]} has no partner",
                Place(place.source, part.start(), part.end()),
                "A list of values reads [north south].",
            )
        parts.append(items)
    return parts


def _tokens(text: str, place: Place) -> list[Token]:
    """The tokens of one alternative, all of which point to its list."""
    try:
        tokens = tokenize(Source("", text), 0, len(text))
    except RuleError as error:
        raise RuleError(error.message, place, error.hint) from None
    return [
        Token(it.kind, it.text, it.value, place.source, place.start, place.end) for it in tokens
    ]
