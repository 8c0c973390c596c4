"""Finds the files that ship with soarlike, and the one that a user means by a name."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from soarlike.errors import did_you_mean

_PACKAGE = Path(__file__).resolve().parent


def folder(name: str) -> Path:
    """A bundled folder: inside the package once installed, and beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def files(name: str, suffix: str) -> dict[str, Path]:
    """Those of one kind in a bundled folder, by their names."""
    return {path.stem: path for path in sorted(folder(name).glob(f"*{suffix}"))}


def rule_files() -> dict[str, Path]:
    """The agents and libraries, by the names under which they can be sourced."""
    return files("agents", ".soar") | files("rules", ".soar")


def find(name: str, path: Path, suffix: str, known: Mapping[str, Path]) -> Path | None:
    """The user's file at the path that a name leads to, or else the bundled one of that name."""
    for candidate in (path, Path(f"{path}{suffix}")):
        if os.path.isfile(candidate):
            return candidate
    return known.get(name.removesuffix(suffix))


def absence(path: Path, kind: str, suffix: str, known: Iterable[str]) -> tuple[str, str]:
    """Why nothing was found, and a hint."""
    if os.path.exists(path):
        what = "a folder" if os.path.isdir(path) else "a device or a pipe"
        return f"{path} is {what}, not {'an' if kind[0] in 'aeiou' else 'a'} {kind} file", ""
    nearby = sorted(glob.glob(f"*{suffix}", root_dir=path.parent))
    message = f"there is no file {path}, and no {kind} file of that name is bundled"
    return message, did_you_mean(path.name, [*known, *nearby], suffix)
