"""Splits a file into commands and their words, as Soar's command line does.

A command ends at a line break or a semicolon. Braces and double quotes group a word, and a word
that starts with # begins a comment. A backslash in a bare word is kept, as Windows paths need.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, final

from soarlike.errors import Place, RuleError, Source, UnfinishedError

BARS: Final = r"\|(?:\\.|[^|\\])*+\|"
QUOTES: Final = r'"(?:\\.|[^"\\])*+"|“[^”]*+”'
SPACE: Final = r"\s\u200b\ufeff\x1a"

_PIECE: Final = re.compile(
    rf"(?P<end>[\n;])|(?:\\\n|[{SPACE}])|\#[^\n]*"
    rf'|(?P<quoted>{QUOTES})|(?P<brace>\{{)|(?P<bare>(?:{BARS}|[^{SPACE};{{"])+)|(?P<open>")',
    re.S,
)
_NEXT_BRACE: Final = re.compile(rf'(?:[^{{}}|"\#]++|\#[^\n]*+|{BARS}|{QUOTES})*+(.?)', re.S)
_NEXT_RULE: Final = re.compile(r"^[ \t]*[sg]p\s*\{", re.M)


@final
class Word:
    """One word of a command, without the braces or quotes around it."""

    def __init__(self, source: Source, start: int, end: int, grouped: bool) -> None:
        self.source = source
        self.start = start
        self.end = end
        self.grouped = grouped

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return Place(self.source, self.start, self.end)


def commands(source: Source) -> Iterator[list[Word] | RuleError]:
    """The commands in turn. One that never ends is an error, and the next rule follows it."""
    text = source.text
    words: list[Word] = []
    position = 0
    while piece := _PIECE.match(text, position):
        start, position = piece.span()
        kind = piece.lastgroup
        if kind == "end" and words:
            yield words
            words = []
        elif kind == "bare":
            words.append(Word(source, start, position, False))
        elif kind == "quoted":
            words.append(Word(source, start + 1, position - 1, True))
        elif kind == "brace" or kind == "open":
            closer = _closing_brace(text, start) if kind == "brace" else start
            if text[closer] == "}":
                words.append(Word(source, start + 1, closer, True))
                position = closer + 1
                continue
            yield _unfinished(source, start, closer)
            words = []
            following = _NEXT_RULE.search(text, position)
            position = following.start() if following else len(text)
    if words:
        yield words


def _closing_brace(text: str, start: int) -> int:
    """The offset of the brace that closes the one at `start`, or of what is left open."""
    depth = 0
    position = start
    while found := _NEXT_BRACE.match(text, position):
        mark, position = found[1], found.end()
        if mark == "{":
            depth += 1
        elif mark == "}" and depth > 1:
            depth -= 1
        else:
            return position - 1 if mark else start
    return start


def _unfinished(source: Source, start: int, opener: int) -> RuleError:
    text = source.text
    # Bars pair up across lines, so a forgotten one shows only at the last bar of the file.
    for found in re.finditer(rf"\#[^\n]*|{QUOTES}|{BARS}", text[start:opener], re.S):
        if found[0][0] == "|" and "\n" in found[0]:
            opener = start + found.start()
            break
    mark = text[opener]
    return UnfinishedError(
        f"this {mark} is never closed",
        Place(source, opener, opener + 1),
        f"Add the matching {'}' if mark == '{' else mark}.",
    )
