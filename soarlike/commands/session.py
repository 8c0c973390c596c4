"""What commands work on: a kernel, a console, and the little state that they keep themselves."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from soarlike.commands import groups
from soarlike.commands.aliases import built_in_aliases
from soarlike.commands.arguments import Arguments, untyped
from soarlike.commands.console import Console
from soarlike.commands.consulting import Consultant
from soarlike.commands.spelling import check_mentioned, check_names
from soarlike.commands.tracer import Tracer
from soarlike.errors import BetweenSteps, RunError, SoarlikeError, Source
from soarlike.kernel import signals
from soarlike.kernel.cycle import Kernel
from soarlike.language.script import Word
from soarlike.memory.elements import Identifier, Wme
from soarlike.teams.team import Team


class Session:
    def __init__(
        self, kernel: Kernel, execute: Callable[[Session, Source | list[Word]], None]
    ) -> None:
        self.team = Team(kernel)
        self.console = Console()
        kernel.events.observer = self.tracer = Tracer(self.team, self.console, self._obey)
        self.execute = execute
        # What the `run` command calls. A tool that has a world to move puts its own here.
        self.runner: Callable[[int, int], str] = lambda *length: self.engine.run(*length)
        # Makes the file of a saved agent, which is the work of a part that builds on this one.
        self.pack: Callable[[Session], bytes] | None = None
        # Called between commands and between rules, where the agent is whole. It may raise.
        self.heed_ctrl_c: Callable[[], None] = signals.poll
        self.aliases = built_in_aliases()
        # The folder that paths are relative to is last. The process's own is never changed.
        self.folders = [Path()]
        self.open_files: list[Path] = []
        # How often each file has been sourced, since the first of those was opened.
        self.readings: dict[Path, int] = {}
        self.sources: dict[str, str] = {}
        # The names of the rules that the open files have added, and of those that they replaced.
        self.sourced: list[str] = []
        self.replaced: list[str] = []
        self.lists_each_file = False
        self.multi_valued: dict[str, int] = {}
        # What names and timetags stood for when last looked up. Any of these may have gone since.
        self.identifiers: dict[str, Identifier] = {}
        self.elements: dict[str, Wme] = {}
        self.world: str | None = None
        self.consultant = Consultant(kernel)
        self.smem = groups.smem_settings()
        self.epmem = groups.epmem_settings()
        self.activation = groups.activation_settings()
        self.drawing = groups.drawing_settings()
        self.is_checked = False
        self.is_in_firing = False
        # Whether the command that is under way can be dropped at any point.
        self.is_only_reading = False
        # How many commands are under way, one inside another.
        self.depth = 0

    @property
    def kernel(self) -> Kernel:
        """In a team, that of the thread to look at. Rules and settings are the same in all."""
        return self.team.shown().kernel

    @property
    def engine(self) -> Kernel | Team:
        """What runs and steps."""
        return self.team if self.team.is_on() else self.team.root

    def press_ctrl_c(self) -> None:
        """End a run after this phase. The brake breaks off a phase or a match that takes long."""
        kernel = self.team.root
        kernel.events.interruption = "Interrupt received."
        if self.is_only_reading or kernel.events.in_callback:
            raise BetweenSteps
        kernel.brake.press()

    def prepare(self, default_trace_level: int) -> None:
        """Before a run: refuse an agent that would not do what its files say."""
        if not self.is_checked:
            check_names(self.kernel)
            check_mentioned(self.kernel)
            self.is_checked = True
        self.tracer.is_run_command = default_trace_level > 0
        self.tracer.subscribe()

    def _obey(self, texts: list[str]) -> str:
        """Run a rule's `cmd`. Its text is only split into words, so it stays one command."""
        words = untyped(word for text in texts for word in text.split())
        if not words:
            raise RunError("cmd needs a command")
        self.is_in_firing = True
        try:
            with self.console.divert() as printed:
                self.execute(self, words)
        except SoarlikeError as error:
            raise RunError(error.message) from None
        finally:
            self.is_in_firing = False
            self.tracer.subscribe()
        return "".join(printed)


Command = Callable[[Session, Arguments], None]
