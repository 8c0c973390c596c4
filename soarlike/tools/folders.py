"""Finds a user's rule files: those in a folder, and those that a file sources."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from soarlike.errors import RuleError, Source
from soarlike.language.script import commands

_LEADING_TO_FILES = ("source", "load", "pushd", "popd", "cd")


def rule_files_under(top: Path, most_folders: int | None = None) -> Iterator[Path]:
    """Hidden folders, installed packages and links lead to other people's files, so are skipped."""
    for folder, folders, names in islice(os.walk(top), most_folders):
        folders[:] = sorted(it for it in folders if it[0] != "." and it != "site-packages")
        for name in sorted(names):
            path = Path(folder, name)
            if name.endswith(".soar") and path.is_file() and not path.is_symlink():
                yield path


def glance_at(path: Path) -> str:
    """A file's text as far as it can be had. Whoever loads or formats it reports what is wrong."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    return path.read_text(encoding="utf-8", errors="replace")


def sourced_by(path: Path, text: str) -> Iterator[Path]:
    """The resolved paths that a file's own `source` commands could mean. No rule is parsed."""
    folders = [path.parent]
    for words in commands(Source(str(path), text)):
        if isinstance(words, RuleError) or words[0].text not in _LEADING_TO_FILES:
            continue
        command, *operands = [it.text for it in words if not it.text.startswith("-")]
        name = os.path.expanduser("".join(operands[-1:]).replace("\\", "/").replace("\0", ""))
        if command == "popd":
            folders = folders[:-1] or folders
        elif command in ("pushd", "cd"):
            folders[len(folders) - (command == "cd") :] = [folders[-1] / name]
        elif operands and (command == "source" or operands[0] == "file"):
            suffix = "" if name.endswith(".soar") or os.path.isfile(folders[-1] / name) else ".soar"
            yield Path(os.path.realpath(folders[-1] / f"{name}{suffix}"))
