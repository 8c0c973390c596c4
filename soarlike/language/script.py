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
MAX_WORDS: Final = 200_000

_BETWEEN_COMMANDS: Final = re.compile(rf"(?:[{SPACE};]++|\#[^\n]*+)*+")
_PIECE: Final = re.compile(
    rf"(?:\\\n|(?!\n)[{SPACE}]|\#[^\n]*+)*+(?:(?P<end>[\n;]++)"
    rf"|(?P<quoted>{QUOTES})|(?P<brace>\{{)|"
    rf'(?P<bare>(?:\\\||{BARS}|[^{SPACE};{{"])++)|(?P<open>"))',
    re.S,
)
_NEXT_BRACE: Final = re.compile(rf'(?:[^{{}}|"\#]++|\#[^\n]*+|{BARS}|{QUOTES})*+(.?)', re.S)
NEXT_RULE: Final = re.compile(r"^[ \t]*[sg]p[ \t]*\{", re.M)
_ENCLOSED: Final = re.compile(rf"\#[^\n]*|({QUOTES}|{BARS})", re.S)
_ESCAPE: Final = re.compile(r"\\(.)", re.S)
_ESCAPED: Final = {"n": "\n", "t": "\t", "r": "\r", "\n": " "}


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
    text: str = source.text
    words: list[Word] = []
    position = 0
    while position < len(text):
        kind, start, position = _piece(text, position)
        if kind == "end" and words:
            yield words
            words = []
        elif kind == "end":  # at one stroke, since Ctrl-C is heeded only between commands
            skipped = _BETWEEN_COMMANDS.match(text, position)
            position = position if skipped is None else skipped.end()
        elif len(words) >= MAX_WORDS:
            yield RuleError(f"a command has more than {MAX_WORDS:,} words", words[0].place)
            return
        elif kind == "bare" and not words and text[start] < " ":
            hint = "Remove it. It may be part of a colour code that was copied from a terminal."
            message = f"a command starts with the control character U+{ord(text[start]):04X}"
            yield RuleError(message, Place(source, start, start + 1), hint)
            position = text.find("\n", start) + 1 or len(text)
        elif kind == "bare":
            words.append(Word(source, start, position, False))
        elif kind == "quoted":
            word = Word(source, start + 1, position - 1, True)
            words.append(_unescaped(word) if _is_rule(words) and "\\" in word.text else word)
        elif kind == "brace" or kind == "open":
            stop, depth = _follow_braces(text, start, _is_rule(words))
            if kind == "brace" and depth == 0:
                words.append(Word(source, start + 1, stop, True))
                position = stop + 1
                continue
            yield _unclosed(source, start, stop, depth, _is_rule(words))
            words = []
            following = NEXT_RULE.search(text, position)
            position = following.start() if following else len(text)
    if words:
        yield words


def _piece(text: str, at: int) -> tuple[str, int, int]:
    """The kind and the span of the next piece. The three commonest are told without a match."""
    ahead = text[at : at + 4]
    if ahead.startswith("\n"):
        return "end", at, at + 1
    if ahead == "sp {":
        return "bare", at, at + 2
    if ahead.startswith(" {"):
        return "brace", at + 1, at + 2
    piece = _PIECE.match(text, at)
    if piece is None or piece.lastgroup is None:
        return "end", len(text), len(text)
    return piece.lastgroup, piece.start(piece.lastgroup), piece.end()


def _is_rule(words: list[Word]) -> bool:
    return len(words) == 1 and words[0].text in ("sp", "gp")


def _unescaped(word: Word) -> Word:
    """A rule in double quotes loses one level of backslashes before it is read."""
    place, source = word.place, word.source
    before = source.text[word.start - place.column + 1 : word.start]
    text = before + _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), word.text)
    return Word(Source(source.name, text, place.line), len(before), len(text), True)


def _follow_braces(text: str, start: int, is_rule: bool) -> tuple[int, int]:
    """Where the group that opens at `start` stops, and how many of its braces are open there.

    It stops at its closing brace, at a bar or quote that has no partner, at the end of the text
    or, if it is a rule, at the brace of the next rule.
    """
    depth = 1 if text[start] == "{" else 0
    position = start + depth
    if depth and (stop := text.find("}", position)) >= 0 and _is_plain(text, position, stop):
        return stop, 0
    while found := _NEXT_BRACE.match(text, position):
        mark = found[1]
        if mark == "{" and depth and is_rule:
            line = text.rfind("\n", position, found.end())
            if line >= 0 and NEXT_RULE.fullmatch(text, line + 1, found.end()):
                return found.start(1), depth
        position = found.end()
        if mark == "{":
            depth += 1
        elif mark == "}" and depth > 1:
            depth -= 1
        else:
            return found.start(1), 0 if mark == "}" else depth
    return start, depth


def _is_plain(text: str, start: int, end: int) -> bool:
    for mark in '{|"#':
        if text.find(mark, start, end) >= 0:
            return False
    return True


def _unclosed(source: Source, start: int, stop: int, depth: int, is_rule: bool) -> RuleError:
    text = source.text
    last = text[stop : stop + 1]
    lone = last if last != "{" else ""
    at = stop if lone else start
    # Bars and quotes pair up across lines, so a forgotten one shows only further on.
    for found in _ENCLOSED.finditer(text, start, stop):
        enclosed = found[1] or ""
        if "\n" in enclosed and (enclosed[0] == lone or NEXT_RULE.search(enclosed)):
            at = found.start()
            break
    message, place = f"this {text[at]} is never closed", Place(source, at, at + 1)
    hint = f"Add the matching {'}' if text[at] == '{' else text[at]}."
    if at == start and re.search(r"#[^\n{}#]*}", text[start:stop]):
        hint += " One that follows # is part of a comment."
    if last == "{":
        return RuleError(message, place, hint)
    error = UnfinishedError(message, place, hint)
    error.opening = "sp " * is_rule + "{" * depth + lone + "\n"
    return error
