"""Finds the text of a domain, problem or hierarchy: in a file, as given, or by a bundled name."""

from __future__ import annotations

import glob
import os
import re
from pathlib import Path

from soarlike import bundled, reading
from soarlike.errors import PddlError, Source, did_you_mean

Given = str | os.PathLike[str] | Source

MAX_SIZE = 32 * reading.MEGABYTE

_SUFFIXES = {"domain": ".pddl", "hierarchy": ".hierarchy"}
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
    if kind == "problem":
        from soarlike.worlds import puzzles

        if (puzzle := puzzles.named(name)) is not None:
            return Source(f"<{name}>", puzzle.problem(name))
        known = puzzles.NAMES
    else:
        files = sorted(bundled.folder("domains").glob(f"*{_SUFFIXES[kind]}"))
        known = [it.stem for it in files]
        if name in known:
            return Source(f"<{name} {kind}>", _read(files[known.index(name)]).text)
    if os.path.isdir(path):
        raise PddlError(f"{path} is a folder, not a {kind}")
    nearby = sorted(glob.glob(f"*{_SUFFIXES.get(kind, '.pddl')}", root_dir=path.parent))
    message = f"there is no file {path}, and no {kind} of that name is bundled"
    raise PddlError(message, hint=did_you_mean(path.name, [*nearby, *known]))


def _read(path: Path) -> Source:
    # The comments of some competition files spell their authors' names in Latin-1.
    text = reading.read_bytes(path, MAX_SIZE, PddlError).decode(errors="replace")
    return Source(str(path), reading.plain(text))
