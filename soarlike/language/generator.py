"""Expands the lists in a `gp` pattern into the tokens of each rule.

As in Soar, a list is replaced as text, so it may stand for part of a word or, with escaped
spaces, for whole conditions. The first list varies fastest.
"""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from typing import Final, final

from soarlike.errors import Place, RuleError, Source
from soarlike.language.lexer import Token, tokenize
from soarlike.language.script import BARS, QUOTES, Word

_LIST: Final = rf"\[(?:{BARS}|\#[^\n]*+|\\.|[^\]\[|\\])*+\]"
_CHUNK: Final = re.compile(rf"\#[^\n]*|(?:\^\s*|{BARS}|{QUOTES}|{_LIST}|[^\s\#])+", re.S)
_PART: Final = re.compile(rf"({_LIST})|({BARS}|{QUOTES}|[^\[\]])|.", re.S)
_ITEM: Final = re.compile(rf"\#[^\n]*|({BARS})|((?:\\.|[^\s|\\])+)", re.S)


@final
class Pattern:
    def __init__(self, body: Word) -> None:
        self._body = body
        self._chunks: list[tuple[Place, list[list[str]]]] = []
        for chunk in _CHUNK.finditer(body.source.text, body.start, body.end):
            if "[" in chunk[0] and not chunk[0].startswith("#"):
                place = Place(body.source, chunk.start(), chunk.end())
                self._chunks.append((place, _alternatives(place)))
        self.size: int = math.prod(len(it) for _, parts in self._chunks for it in parts)

    def rules(self) -> Iterator[list[Token]]:
        body = self._body
        segments: list[list[list[Token]]] = []
        done = body.start
        for place, parts in self._chunks:
            segments.append([tokenize(body.source, done, place.start)])
            texts = ["".join(reversed(choice)) for choice in itertools.product(*reversed(parts))]
            segments.append([_tokens(text, place) for text in texts])
            done = place.end
        segments.append([tokenize(body.source, done, body.end)])
        for choice in itertools.product(*reversed(segments)):
            tokens: list[Token] = []
            for segment in reversed(choice):
                tokens.extend(segment)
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
