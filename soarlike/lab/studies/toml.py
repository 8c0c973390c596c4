"""Reads typed values from a TOML file. An error points at the line that caused it."""

from __future__ import annotations

import math
import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from soarlike.errors import CommandError, Place, Source, did_you_mean
from soarlike.reading import MEGABYTE, read_text

T = TypeVar("T")
Value = str | int | float | bool

MAX_SIZE = MEGABYTE
MAX_DEPTH = 20

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
# Comments, and strings that are not keys. The first group is a quoted key.
_PROSE = re.compile(
    r"""(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|((?:"[^"\n]*"|'[^'\n]*')(?=[ \t]*[=.\]]))"""
    r"""|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*"""
)

_SIZES = re.compile(r""""[^"\n]*"|'[^'\n]*'|[][{}.,=\n]|(?P<number>[0-9a-fA-F_]{101})""")


@dataclass(frozen=True)
class Table:
    """A table of the file, and the keys that lead to it."""

    source: Source
    values: dict[str, Any]
    path: tuple[str, ...] = ()

    def allow(self, keys: Collection[str]) -> Table:
        for key in self.values:
            if key not in keys:
                where = f"[{'.'.join(self.path)}]" if self.path else "an experiment"
                raise self.error(key, f"{where} has no key {key}", did_you_mean(key, keys))
        return self

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.values.get(key)
        if value is None or type(value) is kind:
            return value
        found = _KINDS.get(type(value), "a date or time")
        raise self.error(key, f"{key} takes {_KINDS[kind]}, not {found}")

    def flag(self, key: str, default: bool) -> bool:
        value = self.get(key, bool)
        return default if value is None else value

    def count(self, key: str, default: T, least: int = 1) -> int | T:
        value = self.get(key, int)
        if value is not None and value < least:
            raise self.error(key, f"{key} must be at least {least}, not {value}")
        return default if value is None else value

    def items(self, key: str, kind: type[T]) -> list[T]:
        items = self.get(key, list) or []
        if any(type(item) is not kind for item in items):
            raise self.error(key, f"each item of {key} must be {_KINDS[kind]}")
        return items

    def table(self, key: str) -> Table:
        return Table(self.source, self.get(key, dict) or {}, (*self.path, key))

    def tables(self, key: str) -> list[Table]:
        return [Table(self.source, item, (*self.path, key)) for item in self.items(key, dict)]

    def leaves(self) -> Iterator[tuple[str, Table, str]]:
        """Each value that is not a table: its dotted name, and the table and key that hold it."""
        for key, value in self.values.items():
            if isinstance(value, dict):
                for name, table, last in self.table(key).leaves():
                    yield f"{key}.{name}", table, last
            else:
                yield key, self, key

    def scalar(self, key: str, value: object) -> Value:
        if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        hint = "Several values of a setting belong in a grid." if isinstance(value, list) else ""
        raise self.error(key, f"{key} takes a finite number, text, true or false", hint)

    def error(self, key: str, message: str, hint: str = "") -> CommandError:
        return CommandError(message, self.place(key), hint)

    def place(self, key: str) -> Place:
        """Where the key is written. tomllib does not say, so each key is sought after its table."""
        text = _bare(self.source.text)
        start = end = 0
        for depth, name in enumerate((*self.path, key)):
            before = r"(?<![\w-])" if depth else r"^[ \t\[]*"
            pattern = rf"""{before}(["']?)(?P<key>{re.escape(name)})\1[ \t]*[=.\]]"""
            if found := re.compile(pattern, re.MULTILINE).search(text, end):
                start, end = found.span("key")
        return Place(self.source, start, end)


@lru_cache(1)
def _bare(text: str) -> str:
    """The text with spaces in place of its prose."""
    return _PROSE.sub(lambda it: it[1] or re.sub(".", " ", it[0]), text)


def _check_sizes(source: Source) -> None:
    """tomllib recurses at each bracket, takes quadratic time on dots, and reads no huge number."""
    depth = dots = 0
    for found in _SIZES.finditer(_bare(source.text)):
        mark, place = found[0], Place(source, *found.span())
        if found["number"]:
            raise CommandError("this number has too many digits", place)
        if mark[0] not in "\"'":
            depth += (mark in "[{") - (mark in "]}")
            dots = dots + 1 if mark == "." else 0
        if max(depth, dots) > MAX_DEPTH:
            raise CommandError(f"tables and lists are nested more than {MAX_DEPTH} deep", place)


def read_toml(path: Path) -> Table:
    source = Source(str(path), read_text(path, MAX_SIZE))
    _check_sizes(source)
    try:
        return Table(source, tomllib.loads(source.text))
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        offset = len(source.text.rstrip())
        if found := re.match(r"line (\d+), column (\d+)", where):
            above = source.text.split("\n")[: int(found[1]) - 1]
            offset = sum(len(line) + 1 for line in above) + int(found[2]) - 1
        place, hint = Place(source, offset, offset + 1), _stray(source.text[offset : offset + 1])
        raise CommandError(f"this is not TOML: {problem or error}", place, hint) from None


def _stray(character: str) -> str:
    """Name what a word processor or a web page leaves, which can look just like ASCII."""
    if character.isascii():
        return ""
    name = unicodedata.name(character, "unnamed character").lower()
    return f"That is U+{ord(character):04X}, {name}. Outside quotes, TOML takes only ASCII."
