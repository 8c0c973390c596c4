"""The commands and rules of a text, those that are half typed included."""

from __future__ import annotations

import re
from typing import NamedTuple

from soarlike.errors import RuleError, Source
from soarlike.language.script import BARS, NEXT_RULE, Word, commands

_NAME = re.compile(rf"(?:\s|\#[^\n]*)*+({BARS}|[^\s(){{}}\"|\#]+)")


class Entry(NamedTuple):
    """A command. A rule has a `body` and perhaps a `name`, and its `words` do not matter."""

    start: int
    end: int
    words: list[Word]
    body: Word | None = None
    name: Word | None = None

    @property
    def title(self) -> str:
        return self.name.text.strip("|") if self.name else ""


def entries(source: Source) -> list[Entry]:
    found: list[Entry] = []
    for words in commands(source):
        done = found[-1].end if found else 0
        if isinstance(words, RuleError):
            found += _unfinished(source, done, words)
            continue
        first, last = words[0], words[-1]
        start = first.start - first.grouped
        if last.source is not source:  # a rule in quotes, which was read from a copy
            found.append(Entry(start, first.end, [first]))
        elif first.text in ("sp", "gp") and words[1:] and words[1].grouped:
            found.append(_rule(start, last.end + last.grouped, words[1]))
        else:
            found.append(Entry(start, last.end + last.grouped, words))
    return found


def _unfinished(source: Source, done: int, error: RuleError) -> list[Entry]:
    """A rule that is never closed reaches to the next one."""
    text = source.text
    opening = NEXT_RULE.search(text, done)
    if not (opening and error.place and opening.start() <= error.place.start):
        return []
    following = NEXT_RULE.search(text, opening.end())
    end = following.start() - 1 if following else len(text)
    return [_rule(opening.start(), end, Word(source, opening.end(), end, True))]


def _rule(start: int, end: int, body: Word) -> Entry:
    found = _NAME.match(body.source.text, body.start, body.end)
    return Entry(start, end, [], body, Word(body.source, *found.span(1), False) if found else None)


def entry_at(found: list[Entry], offset: int) -> Entry | None:
    return next((it for it in found if it.start <= offset <= it.end), None)
