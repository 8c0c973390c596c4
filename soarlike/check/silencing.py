"""Reads the comments that speak to the checker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from soarlike.check.findings import WARNINGS, Finding
from soarlike.errors import Place, Source, did_you_mean
from soarlike.language.script import BARS, QUOTES

_COMMENT = re.compile(rf"{BARS}|{QUOTES}|(#[^\n]*)", re.S)
# What follows the codes, after a colon, a full stop or a bracket, is for the reader.
_DIRECTIVE = re.compile(r"#\s*check:\s*(ignore-file|ignore|library)(?![\w-])((?:[ ,\t]+\w[\w-]*)*)")


class Comments:
    def __init__(self, source: Source) -> None:
        self.is_library = False
        self._source = source
        self._everywhere: set[str] = set()
        # Each `ignore`, by its line, with the codes that it silences.
        self._by_line: dict[int, set[str]] = {}
        self._unknown: list[Place] = []
        for comment in _COMMENT.finditer(source.text) if "check:" in source.text else ():
            if comment[1] and (found := _DIRECTIVE.search(source.text, *comment.span())):
                self._read(found)

    def _read(self, found: re.Match[str]) -> None:
        if found[1] == "library":
            self.is_library = True
            return
        words = list(re.compile(r"[\w-]+").finditer(self._source.text, *found.span(2)))
        self._unknown += [Place(self._source, *it.span()) for it in words if it[0] not in WARNINGS]
        codes = {it[0] for it in words} or set(WARNINGS)
        if found[1] == "ignore-file":
            self._everywhere |= codes
        else:
            self._by_line[Place(self._source, *found.span()).line] = codes

    def mistakes(self) -> Iterator[Finding]:
        for place in self._unknown:
            word = place.source.text[place.start : place.end]
            mend = f"{did_you_mean(word, WARNINGS)} Put a colon before any reason."
            yield Finding("doubtful", place, f"no warning has the code {word}", mend)

    def silence(self, code: str, extent: Place) -> bool:
        """Whether a comment in a rule or command, or among those just above it, names a code."""
        if code in self._everywhere or not self._by_line:
            return code in self._everywhere
        lines = self._source.text.split("\n")
        first, last = extent.line, Place(extent.source, extent.end, extent.end).line
        while 1 < first <= len(lines) and lines[first - 2].lstrip().startswith("#"):
            first -= 1
        return any(code in self._by_line.get(line, ()) for line in range(first, last + 1))
