"""Follows each lesson of the course as a student would, and writes in what its commands print.

A block after a line that ends with a file's name and a colon is saved as that file. In a `console`
block, a line after `$ ` is run as a program. A line after `soar> ` goes to the shell last opened.
"""

from __future__ import annotations

import io
import os
import re
import runpy
import shlex
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from soarlike.cli.main import main as soarlike
from soarlike.cli.shell import Shell

LESSONS = sorted((Path(__file__).resolve().parent.parent / "docs" / "course").glob("[0-9]*.md"))

_FILE = re.compile(r"`([\w-]+\.(?:soar|py))`:\n\n```\w+\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_CONSOLE = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)
_ENTRY = re.compile(r"^(\$|soar>) (.*)", re.MULTILINE)
# What differs from one run to the next.
_UNSTEADY = [
    (r"(?m)^Training .*\n", ""),
    (r"[\d.]+(?= CPU seconds)", "…"),
    (r"(?<=http://)\S+", "…"),
]


def files() -> list[tuple[str, str]]:
    """The name and text of each file that the course asks the student to save."""
    return [it for page in LESSONS for it in _FILE.findall(page.read_text(encoding="utf-8"))]


@contextmanager
def desk() -> Iterator[None]:
    """Work in a new folder that holds the course's files, and forget its modules afterwards."""
    with TemporaryDirectory() as folder, chdir(folder), patch("sys.path", [*sys.path, folder]):
        for name, text in files():
            Path(name).write_text(text, encoding="utf-8")
        try:
            yield
        finally:
            for module in Path(folder).glob("*.py"):
                sys.modules.pop(module.stem, None)


class Terminal:
    """Runs commands in this process, since starting one for each would take minutes."""

    def __init__(self) -> None:
        self._screen = io.StringIO()
        self._shell: Shell | None = None

    def replay(self, block: str) -> str:
        entries = _ENTRY.findall(block)
        return "".join(f"{prompt} {line}\n{self.enter(prompt, line)}" for prompt, line in entries)

    def enter(self, prompt: str, line: str) -> str:
        """Returns what the command prints, on either stream."""
        start = self._screen.tell()
        typed = io.StringIO(f"{line}\n" if prompt == "soar>" else "")
        with (
            redirect_stdout(self._screen),
            redirect_stderr(self._screen),
            patch("sys.stdin", typed),
        ):
            if prompt == "$":
                self._start(shlex.split(line))
            elif self._shell is None:
                raise ValueError(f"no shell is open for: {line}")
            else:
                self._shell.read_all(None)
        printed = self._screen.getvalue()[start:]
        for pattern, replacement in _UNSTEADY:
            printed = re.sub(pattern, replacement, printed)
        return printed

    def _start(self, words: list[str]) -> None:
        self._shell = None
        match words:
            case ["soarlike", "shell", agent]:
                self._shell = Shell(None)
                self._shell.read_all(agent)
            case ["soarlike", *_]:
                _run_soarlike(words)
            case ["python", script, *_]:
                with patch("sys.argv", words[1:]):
                    runpy.run_path(script, run_name="__main__")
            case _:
                raise ValueError(f"the course cannot run: {shlex.join(words)}")


def _run_soarlike(words: list[str]) -> None:
    # The debugger loads its agent and prints its address, but no page is opened or served.
    serving = "soarlike.tools.debugger.server.uvicorn"
    with patch("sys.argv", words), patch("webbrowser.open"), patch(serving):
        try:
            soarlike()
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code)


def refreshed(lesson: str) -> str:
    """The lesson, with what its commands print now."""
    terminal = Terminal()
    with desk():
        return _CONSOLE.sub(lambda block: terminal.replay(block[0]), lesson)


def main() -> None:
    for page in list(map(Path, sys.argv[1:])) or LESSONS:
        old = page.read_text(encoding="utf-8")
        if (new := refreshed(old)) != old:
            page.write_text(new, encoding="utf-8", newline="\n")
            print(f"rewrote {os.path.relpath(page)}")


if __name__ == "__main__":
    main()
