"""What commands work on: a kernel, a console, and the little state that they keep themselves."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from soarlike.commands.arguments import Arguments
from soarlike.commands.console import Console
from soarlike.commands.spelling import check_mentioned, check_names
from soarlike.errors import CommandError, Source
from soarlike.kernel.cycle import Kernel


class Session:
    def __init__(self, kernel: Kernel, execute: Callable[[Session, Source], None]) -> None:
        self.kernel = kernel
        self.console = Console()
        kernel.events.observer = self.console
        self.execute = execute
        # Until it is set, the run command traces decisions, as in Soar, and other runs nothing.
        self.trace_level: int | None = None
        # The folder that paths are relative to is last. The process's own is never changed.
        self.folders = [Path()]
        self.open_files: list[Path] = []
        self.sources: dict[str, str] = {}
        self.world: str | None = None
        self.chunking: Arguments | None = None
        self.is_checked = False

    def prepare(self, default_trace_level: int) -> None:
        """Before a run: refuse an agent that would not do what its files say."""
        if self.chunking is not None:
            hint = "Turn it off with `chunk never`; results still get justifications."
            raise CommandError("soarlike cannot learn chunks", self.chunking.name.place, hint)
        if not self.is_checked:
            check_names(self.kernel)
            check_mentioned(self.kernel)
            self.is_checked = True
        level = default_trace_level if self.trace_level is None else self.trace_level
        self.kernel.events.level = level if self.console.sink else 0


Command = Callable[[Session, Arguments], None]
