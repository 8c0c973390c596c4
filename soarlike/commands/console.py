"""Where text goes: to a sink, and to a log file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from soarlike.commands.rehearsal import is_rehearsing
from soarlike.settings import NO_EFFECT, Count, Settings, Switch

Sink = Callable[[str], object]


class Console:
    """Sends text to a sink, and starts each of its own messages on a fresh line."""

    def __init__(self) -> None:
        self.sink: Sink | None = None
        self.warning_sink: Sink | None = None
        # Takes the warnings that neither of those is there to hear.
        self.last_resort: Sink | None = None
        self.log: Path | None = None
        self.muted_channels: set[int] = set()
        self.settings = settings = Settings()
        self._enabled = settings.declare(
            Switch("enabled", True, "Off: a run shows nothing but errors. Commands still answer.")
        )
        self._callbacks = settings.declare(
            Switch("callbacks", True, "Off: the same as `enabled off`, unless `console` is on.")
        )
        self._console = settings.declare(Switch("console", False, "See `callbacks`."))
        self.writes = settings.declare(Switch("agent-writes", True, "Show what rules `write`."))
        self._warnings = settings.declare(Switch("warnings", True, "Show warnings."))
        self.print_depth = settings.declare(Count("print-depth", 1, "How deep `print` goes."))
        settings.declare(Switch("echo-commands", False, NO_EFFECT))
        self._in_line = False

    def shows_runs(self) -> bool:
        is_heard = self.sink is not None or self.log is not None
        return is_heard and self._is_enabled()

    def _is_enabled(self) -> bool:
        return self._enabled.on and (self._callbacks.on or self._console.on)

    def write(self, text: str) -> None:
        if text:
            self._in_line = not text.endswith("\n")
            self.record(text)
            if self.sink:
                self.sink(text)

    def end_line(self) -> None:
        if self._in_line:
            self.write("\n")

    def line(self, text: str) -> None:
        self.end_line()
        self.write(text + "\n")

    def lines(self, lines: list[str]) -> None:
        if lines:
            self.line("\n".join(lines))

    def warned(self, text: str) -> None:
        if not text.startswith("error") and not (self._warnings.on and self._is_enabled()):
            return
        if self.warning_sink is None:
            self.line(text)
            if self.sink is None and self.last_resort and text.startswith("warning: "):
                self.last_resort(text.removeprefix("warning: "))
        else:
            self.end_line()
            self.record(text + "\n")
            self.warning_sink(text + "\n")

    def record(self, text: str) -> None:
        """Add to the log. It is open only meanwhile, so it is whole however the process ends."""
        if self.log is None or is_rehearsing():
            return
        try:
            with self.log.open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
        except OSError as error:
            path, self.log = self.log, None
            self.warned(
                f"error: the log is closed, since {path} cannot be written: {error.strerror}"
            )

    @contextmanager
    def capture(self) -> Iterator[list[str]]:
        """Collect whole lines, in place of the sink."""
        text: list[str] = []
        self.end_line()
        sink, self.sink = self.sink, text.append
        try:
            yield text
        finally:
            self.end_line()
            self.sink = sink

    @contextmanager
    def divert(self) -> Iterator[list[str]]:
        """Collect text that neither the sink nor the log is to see."""
        before = self._in_line, self.log
        self._in_line, self.log = False, None
        try:
            with self.capture() as text:
                yield text
        finally:
            self._in_line, self.log = before
