"""The tokens of a rule, and the spelling of constants.

Each token has a one-character kind, so the kinds of a rule form a short string. The grammar reads
that string, so phrases that differ only in their words share one parse.
"""

from __future__ import annotations

import math
import re
from typing import Final, final

from soarlike.errors import Place, RuleError, Source
from soarlike.language.script import BARS, QUOTES, SPACE

Value = str | int | float

ARROW: Final = "A"
VARIABLE: Final = "v"
STRING: Final = "c"
NUMBER: Final = "n"
STATE: Final = "s"  # the word state or impasse, which is a constant elsewhere
FLAG: Final = "f"  # a word that starts with a colon, which is a constant elsewhere
DOCUMENTATION: Final = "d"
RELATION: Final = "r"  # one that cannot also be a preference
PROPERTY: Final = "p"  # a test with no operand
STRAY: Final = "?"  # a mark that means nothing in a rule, which Soar reads as a space

LARGEST: Final = 1e300
MAX_TOKENS: Final = 200_000
LIKE_AN_IDENTIFIER: Final = re.compile(r"[A-Za-z][0-9]+")

_KINDS: Final = {
    **{mark: mark for mark in "(){}^,.+-<>=!~&"},
    **dict.fromkeys(["<>", "<=", ">=", "<=>", "@", "!@"], RELATION),
    "@+": PROPERTY,
    "@-": PROPERTY,
    "<<": "[",
    ">>": "]",
    "-->": ARROW,
    "state": STATE,
    "impasse": STATE,
}
# What typesetting makes of the caret, the minus sign and the tilde.
_TYPESET: Final = str.maketrans("\u02c6\u2010\u2011\u2012\u2013\u2014\u2212\u02dc", "^------~")
_LETTER: Final = rf"[^{SPACE}\x00-\x1f(){{}}\[\]^\u02c6,!~\u02dc|\"“”\#;'`\\]"
_TOKEN: Final = re.compile(
    rf"(?:[{SPACE};]++|\#[^\n]*+|\\\r?\n)*+({_LETTER}++|{BARS}|{QUOTES}|!@|.|$)", re.S
)
_WORD: Final = re.compile(rf"{_LETTER}+")
# No dot in such a word joins attributes, unless it comes where an attribute does.
_LONE: Final = re.compile(rf"(?![.<>]){_LETTER}++|{BARS}", re.S)
_INTEGER: Final = re.compile(r"[+-]?[0-9]+")
_FLOAT: Final = re.compile(r"[+-]?(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
# In a path, two whole numbers with a dot between them are one float, as in Soar.
_STEP: Final = re.compile(r"(?<![^.])[0-9]+\.[0-9]+(?![^.])|[^.]+|\.")
_PLAIN: Final = re.compile(r"(?![A-Za-z][0-9]+$)\w[\w*/$%&?=<>+@-]*|\*[\w*/-]+")
_ESCAPE: Final = re.compile(r"\\(.)", re.S)


@final
class Token:
    def __init__(
        self, kind: str, text: str, value: Value, source: Source, start: int, end: int
    ) -> None:
        self.kind = kind
        self.text = text
        self.value = value
        self.source = source
        self.start = start
        self.end = end

    @property
    def place(self) -> Place:
        return Place(self.source, self.start, self.end)


def tokenize(source: Source, start: int, end: int) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(source.text, start, end):
        text: str = found[1]
        if not text:
            break
        stop: int = found.end()
        begin = stop - len(text)
        if "." in text and len(text) > 1 and _is_path(text, tokens, begin):
            for part in _STEP.findall(text)[: MAX_TOKENS + 1]:
                tokens.append(_token(part, source, begin, begin + len(part)))
                begin += len(part)
        else:
            tokens.append(_token(text, source, begin, stop))
        check_length(tokens)
    return tokens


def check_length(tokens: list[Token]) -> None:
    if len(tokens) > MAX_TOKENS:
        hint = f"The limit is {MAX_TOKENS:,} words and marks. Split the rule."
        raise RuleError("this rule is too long", tokens[0].place, hint)


def lone_constant(word: str, source: Source, start: int) -> Token | None:
    """The token that a word makes as a value with spaces around it, if that is one constant."""
    if not _LONE.fullmatch(word):
        return None
    token = _token(word, source, start, start + len(word))
    return token if token.kind in (STRING, NUMBER, STATE, FLAG) else None


def name_of(token: Token) -> str:
    """The name of the rule that starts with this token."""
    return str(token.value) if token.text[0] == "|" else token.text


def _is_path(word: str, before: list[Token], start: int) -> bool:
    """Whether the dots in a word join attributes. In a value they are part of the value."""
    if word[0] in '|"“' or not before:
        return False
    if word[0] == "." and before[-1].end == start and before[-1].kind in "}c":
        return True
    if _FLOAT.fullmatch(word):
        return False
    if word[0] == "<" and ">." in word:
        return True
    if before[-1].kind in "^." or (word.startswith((".", ">>.")) and not word.startswith("./")):
        return True
    return len(before) > 1 and before[-1].kind in "r<>" and before[-2].kind in "^."


def _token(text: str, source: Source, start: int, end: int) -> Token:
    first = text[0]
    if first in '|"“' and len(text) > 1:
        inside = _ESCAPE.sub(r"\1", text[1:-1])
        return Token(STRING if first == "|" else DOCUMENTATION, text, inside, source, start, end)
    if not text.isascii():
        text = text.translate(_TYPESET)
        text = "-->" if text == "->" else text
    value: Value = text
    kind = _KINDS.get(text)
    if kind is not None:
        pass
    elif first == "<" and text[-1] == ">":
        kind = VARIABLE
    elif (number := read_number(text)) is not None:
        if not -LARGEST < number < LARGEST:
            hint = f"Numbers lie within ±{LARGEST:g}."
            raise RuleError("this number is too large", Place(source, start, end), hint)
        kind, value = NUMBER, number
    elif first.isalnum() or _WORD.match(text):
        kind = FLAG if first == ":" else STRING
        if text[1:2].isdigit() and LIKE_AN_IDENTIFIER.fullmatch(text):
            # As in Soar, where b1, B1 and b01 all read as |B1|.
            value = first.upper() + (text[1:].lstrip("0") or "0")
    elif text in '|"“':
        hint = "Add the matching mark, or take this one out."
        raise RuleError(f"this {text} is never closed", Place(source, start, end), hint)
    else:
        kind = STRAY
    return Token(kind, text, value, source, start, end)


def read_number(text: str) -> int | float | None:
    """The number that a word spells. As in Soar, a float needs its point: 1e5 is a word."""
    if text[:1] not in "+-.0123456789":
        return None
    if "." in text:
        return float(text) if _FLOAT.fullmatch(text) else None
    if _INTEGER.fullmatch(text):
        return int(text) if len(text) < 400 else math.inf
    return None


def enclose(text: str, mark: str) -> str:
    """Text between bars or quotes. A bare carriage return would be read as the end of a line."""
    text = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
    return mark + text.replace("\r\n", "\r\\\n").replace("\r", "\\\r") + mark


def spell(value: Value) -> str:
    """Write a constant so that it reads back as itself."""
    if isinstance(value, str):
        if _PLAIN.fullmatch(value) and _WORD.fullmatch(value) and read_number(value) is None:
            return value
        return enclose(value, "|")
    if isinstance(value, int):
        return str(value)
    short = f"{value:.6f}"
    if float(short) == value:
        return short
    exact = repr(value)
    return exact if "." in exact else exact.replace("e", ".0e")
