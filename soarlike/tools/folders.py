"""Finds the rule files in a folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from soarlike.errors import SoarlikeError
from soarlike.reading import plain, read_bytes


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
    try:
        return plain(read_bytes(path).decode(errors="replace")) if os.path.isfile(path) else ""
    except SoarlikeError:
        return ""
