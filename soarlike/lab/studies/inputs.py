"""What a run rests on that shows only as it goes: the files that it reads, and its libraries."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from soarlike.lab.studies.identity import is_library_file

# The digest of each file, by the path that it was opened with.
Files = dict[str, str]

_opened: ContextVar[dict[str, str | None] | None] = ContextVar("opened", default=None)


@contextmanager
def noting_files(read: Files) -> Iterator[None]:
    """Add the files that this thread reads in the block. One that it also writes is no input."""
    _listen()
    opened: dict[str, str | None] = {}
    before = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(before)
    read.update({path: it for path, it in opened.items() if it is not None})


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (opened := _opened.get()) is None or isinstance(arguments[0], int):
        return
    path = os.fsdecode(arguments[0])
    if path.endswith(".pyc") and Path(path).parent.name == "__pycache__":
        path = os.path.join(Path(path).parent.parent, Path(path).name.partition(".")[0] + ".py")
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        opened[path] = None
    elif path not in opened and not is_library_file(path):
        opened[path] = None  # since the digest opens it too
        opened[path] = _contents(path)


def _contents(path: str) -> str:
    """Nothing, for a file that is missing or empty. Devices and /proc have no size either."""
    try:
        if not os.path.getsize(path):
            return ""
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except (OSError, ValueError):
        return ""


def loaded_packages() -> list[str]:
    return sorted({it.partition(".")[0] for it in list(sys.modules)} - {"soarlike"})


_owners = cache(metadata.packages_distributions)


class Inputs:
    """The files and libraries as they are where the study is run, when it first asks."""

    def __init__(self, read: list[Files]) -> None:
        self._read = {path: it for files in read for path, it in files.items()}
        self._contents = cache(_contents)
        for path in self._read:
            self._contents(path)
        self._versions = {it.name: it.version for it in reversed([*metadata.distributions()])}

    def stamp(self, read: Files, packages: list[str]) -> dict[str, dict[str, str]]:
        """For a run that has ended.

        A world may keep what it has read for later runs, so each counts the files of those before.
        It leaves out those that are not here, being temporary or only on a worker's machine.
        """
        self._read = self._read | read
        files = {path: it for path, it in self._read.items() if self._contents(path) or not it}
        names = {name for it in packages for name in _owners().get(it, ())} & set(self._versions)
        return {"files": files, "libraries": {name: self._versions[name] for name in sorted(names)}}

    def changed(self, stamp: dict[str, dict[str, str]]) -> list[str]:
        return [
            *(path for path, it in stamp["files"].items() if self._contents(path) != it),
            *(name for name, it in stamp["libraries"].items() if self._versions.get(name) != it),
        ]
