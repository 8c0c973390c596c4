"""Finds the text of a domain, problem or hierarchy: in a file, as given, or by a bundled name."""

from __future__ import annotations

import os
import re
from pathlib import Path

from soarlike import bundled, reading
from soarlike.errors import PddlError, Source

Given = str | os.PathLike[str] | Source

MAX_SIZE = 32 * reading.MEGABYTE

_TEXT = re.compile(r"\s*(;|\(\s*(define|in-package)\b)", re.IGNORECASE)


def find(given: Given, kind: str, folder: Path = Path()) -> Source:
    if isinstance(given, Source):
        return given
    if isinstance(given, str) and _TEXT.match(text := given.removeprefix("\ufeff")):
        return Source(f"<{kind}>", text)
    if not isinstance(given, str | os.PathLike):
        raise PddlError(f"a {kind} is a path, a bundled name or PDDL text, not {given!r:.60}")
    name, path = os.fspath(given), folder / given
    if os.path.exists(path) and not os.path.isdir(path):
        return _read(path)
    suffix = ".hierarchy" if kind == "hierarchy" else ".pddl"
    if kind == "problem":
        from soarlike.worlds import puzzles

        if (puzzle := puzzles.named(name)) is not None:
            return Source(f"<{name}>", puzzle.problem(name))
        known = puzzles.NAMES
    else:
        files = bundled.files("domains", suffix)
        if name in files:
            return Source(f"<{name} {kind}>", _read(files[name]).text)
        known = list(files)
    message, hint = bundled.absence(path, kind, suffix, known)
    raise PddlError(message, hint=hint)


def _read(path: Path) -> Source:
    # The comments of some competition files spell their authors' names in Latin-1.
    text = reading.read_bytes(path, MAX_SIZE, PddlError).decode(errors="replace")
    return Source(str(path), reading.plain(text))
