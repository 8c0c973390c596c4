"""soarlike shell: runs commands as they come, and keeps the agent when one fails."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from soarlike.agent import pack
from soarlike.cli.gathering import MAX_SIZE, gather
from soarlike.cli.loading import is_saved, warn
from soarlike.commands.interpreter import execute
from soarlike.commands.loading import load_file
from soarlike.commands.session import Session
from soarlike.errors import BetweenSteps, CommandError, SoarlikeError, Source, report
from soarlike.kernel.cycle import Kernel
from soarlike.language.script import commands
from soarlike.reading import plain
from soarlike.saving import reader

EXITS = ("exit", "quit")
# How many seconds a command has to heed Ctrl-C, before another one cuts it short.
_PATIENCE = 2.0


class _CtrlC:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.stopped_at: float | None = None

    def stop(self, *_: object) -> None:
        if self.stopped_at is None:
            self.stopped_at = time.monotonic()
        elif time.monotonic() - self.stopped_at > _PATIENCE:
            hint = "The agent may be in the middle of a phase. `soar init` starts it afresh."
            raise CommandError("the command was cut short", hint=hint)
        self._session.press_ctrl_c()

    def refuse_if_stopped(self) -> None:
        if self.stopped_at is not None:
            raise BetweenSteps


class Shell:
    def __init__(self, seed: int | None) -> None:
        self._seed = seed
        self._session = Session(Kernel(seed or 0), execute)
        self._ctrl_c = _CtrlC(self._session)
        self._session.console.sink = sys.stdout.write
        self._session.pack = pack
        self._session.heed_ctrl_c = self._ctrl_c.refuse_if_stopped
        self._is_interactive = sys.stdin.isatty()
        self._failed = False
        self._has_told_of_world = False

    def read_all(self, agent: str | None) -> int:
        """Returns the exit status: on a pipe, 1 if any command failed."""
        if agent is not None and is_saved(agent):
            self._restore(agent)  # half an agent is of no use, so Ctrl-C ends the shell here
            agent = None
        if self._is_interactive:
            # Ctrl-C is a key while the prompt reads, and a signal at all other times.
            signal.signal(signal.SIGINT, self._ctrl_c.stop)
        if agent is not None:
            self._attempt(partial(load_file, self._session, agent))
        if self._is_interactive:
            self._converse()
            return 0
        try:
            self._obey(map(plain, iter(partial(sys.stdin.readline, MAX_SIZE + 1), "")))
        except UnicodeDecodeError:
            raise CommandError("the input is not UTF-8 text") from None
        return int(self._failed)

    def _restore(self, path: str) -> None:
        reader.load(self._session, path)
        if self._seed is not None:
            self._session.kernel.random.seed(self._seed)

    def _converse(self) -> None:
        from soarlike.cli.prompt import entries

        for entry in entries(self._session, EXITS):
            self._ctrl_c.stopped_at = None
            self._session.kernel.brake.reset()
            if not self._obey(line + "\n" for line in entry.split("\n")):
                break

    def _obey(self, lines: Iterable[str]) -> bool:
        """Returns whether the shell is to go on."""
        for source in gather(lines):
            end = _exit_in(source)
            self._attempt(partial(execute, self._session, replace(source, text=source.text[:end])))
            if self._ctrl_c.stopped_at is not None:
                break
            if end is not None:
                return False
        return True

    def _attempt(self, action: Callable[[], None]) -> None:
        decisions = self._session.kernel.events.decisions
        try:
            action()
        except SoarlikeError as error:
            self._session.console.end_line()
            warn(f"error: {error}\n")
            self._failed = True
        except BetweenSteps:
            self._session.console.end_line()
            self._session.console.line("Ctrl-C has stopped the commands here.")
        self._failed |= self._session.kernel.events.fault is not None
        self._session.console.end_line()
        if self._session.kernel.events.decisions > decisions:
            self._tell_of_world()
        sys.stdout.flush()

    def _tell_of_world(self) -> None:
        world = self._session.world
        if world is not None and not self._has_told_of_world:
            self._has_told_of_world = True
            hint = "`soarlike run` plays in it. So does `soarlike debug`, which takes commands."
            warn(f"warning: {report(f'the shell gives no input from {world}', None, hint)}\n")


def _exit_in(source: Source) -> int | None:
    """Where the command to leave stands, if there is one."""
    for command in commands(source):
        if isinstance(command, list) and command[0].text in EXITS:
            return command[0].start - command[0].grouped
    return None
