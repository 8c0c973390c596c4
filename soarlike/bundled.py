"""Finds the agents and rule libraries that ship with soarlike."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def folder(name: str) -> Path:
    """A bundled folder: inside the package once installed, and beside it in a checkout."""
    installed = _PACKAGE / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def rule_files() -> dict[str, Path]:
    """The agents and libraries, by the names under which they can be sourced."""
    return {
        path.stem: path
        for name in ("agents", "rules")
        for path in sorted(folder(name).glob("*.soar"))
    }
