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
        self.trace_level = 1
        # The folder that paths are relative to is last. The process's own is never changed.
        self.folders = [Path()]
        self.open_files: list[Path] = []
        self.sources: dict[str, str] = {}
        self.world: str | None = None
        self.chunking: Arguments | None = None
        self.is_checked = False

    def prepare(self) -> None:
        """Before a run: refuse an agent that would not do what its files say."""
        if self.chunking is not None:
            hint = "Turn it off with `chunk never`; results still get justifications."
            raise CommandError("soarlike cannot learn chunks", self.chunking.name.place, hint)
        if not self.is_checked:
            check_names(self.kernel)
            check_mentioned(self.kernel)
            self.is_checked = True
        self.kernel.events.level = self.trace_level if self.console.sink else 0


Command = Callable[[Session, Arguments], None]
