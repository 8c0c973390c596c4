"""soarlike shell: reads commands line by line, and keeps the agent when one fails."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial

from soarlike.cli.loading import warn
from soarlike.commands.interpreter import execute
from soarlike.commands.loading import load_file
from soarlike.commands.session import Session
from soarlike.errors import CommandError, SoarlikeError, Source, UnfinishedError
from soarlike.kernel.cycle import Kernel
from soarlike.language.script import commands


class Shell:
    def __init__(self, seed: int) -> None:
        self._session = Session(Kernel(seed), execute)
        self._session.console.sink = sys.stdout.write
        self._is_interactive = sys.stdin.isatty()
        self._failed = False

    def read_all(self, agent: str | None) -> int:
        """Returns the exit status: on a pipe, 1 if any command failed."""
        if agent is not None:
            self._attempt(partial(load_file, self._session, agent))
        for source in self._sources():
            if source.text.strip() in ("exit", "quit"):
                break
            self._attempt(partial(execute, self._session, source))
        return int(self._failed and not self._is_interactive)

    def _sources(self) -> Iterator[Source]:
        """Each line, joined with those that follow while a brace, bar or quote is open."""
        text, number = "", 1
        while True:
            try:
                text += input("... " if text else "soar> ") if self._is_interactive else input()
            except KeyboardInterrupt:
                if not self._is_interactive:
                    raise
                print()
                text = ""
                continue
            except UnicodeDecodeError:
                raise CommandError("the input is not UTF-8 text") from None
            except EOFError:
                yield Source("<input>", text, number)
                return
            text += "\n"
            source = Source("<input>", text, number)
            if not any(isinstance(command, UnfinishedError) for command in commands(source)):
                yield source
                text, number = "", 1 if self._is_interactive else number + text.count("\n")

    def _attempt(self, action: Callable[[], None]) -> None:
        events = self._session.kernel.events

        def stop(*_: object) -> None:
            events.interruption = "Interrupt received."

        # Ctrl-C stops a run between two phases, where the agent is whole.
        handler = signal.signal(signal.SIGINT, stop) if self._is_interactive else None
        try:
            action()
        except SoarlikeError as error:
            self._session.console.end_line()
            warn(f"error: {error}\n")
            self._failed = True
        finally:
            if handler is not None:
                signal.signal(signal.SIGINT, handler)
        self._failed |= events.fault is not None
        self._session.console.end_line()
        sys.stdout.flush()
