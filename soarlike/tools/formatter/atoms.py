"""A rule as the pieces that the formatter may move apart: tokens, comments and lists."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from soarlike.language.lexer import STRING, tokenize
from soarlike.language.script import Word

COMMENT, LIST, END_OF_LIST, END_OF_RULE = "#", "L", "l", "E"

# What the lexer skips, apart from white space. Older files start their comments with ;#.
_SKIPPED = re.compile(r"(?:;[ \t]*)?\#[^\n]*|;")


@dataclass
class Atom:
    """`kind` is the lexer's or one of those above, and `gap` is the white space before it."""

    kind: str
    text: str
    start: int
    gap: str


def atoms(body: Word, is_pattern: bool) -> list[Atom]:
    """Everything in a rule but its opening brace."""
    text, done = body.source.text, body.start
    found = []
    for kind, start, end in [*_spans(body, is_pattern), (END_OF_RULE, body.end, body.end + 1)]:
        for skipped in _SKIPPED.finditer(text, done, start):
            mark = COMMENT if "#" in skipped[0] else ";"
            gap = text[done : skipped.start()]
            found.append(Atom(mark, skipped[0].rstrip(), skipped.start(), gap))
            done = skipped.end()
        found.append(Atom(kind, text[start:end], start, text[done:start]))
        done = end
    return found


def _spans(body: Word, is_pattern: bool) -> Iterator[tuple[str, int, int]]:
    text = body.source.text
    tokens = iter(tokenize(body.source, body.start, body.end))
    for token in tokens:
        if not (is_pattern and token.text == "["):
            yield token.kind, token.start, token.end
            continue
        last = next(it for it in tokens if it.text == "]" and text[it.start - 1] != "\\")
        # A list is replaced as text, so one with escapes, bars or comments stays as it is.
        if re.search(r'[\\|#"]', text[token.end : last.start]):
            yield STRING, token.start, last.end
            continue
        yield LIST, token.start, token.end
        for item in re.compile(r"\S+").finditer(text, token.end, last.start):
            yield STRING, item.start(), item.end()
        yield END_OF_LIST, last.start, last.end
