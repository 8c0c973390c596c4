"""Holds planning to its time and memory. This module must stay uncompiled.

Compiled loops never look for Ctrl-C, but the interpreter does on entering `Limits.check`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from time import monotonic

from soarlike.errors import CommandError, LimitError

OUT_OF_TIME = "out of time"
OUT_OF_MEMORY = "out of memory"

_MEGABYTE = 2**20
_BETWEEN_LOOKS = 0.01
# A search that is over sooner than this is spared the import of psutil.
_BEFORE_THE_FIRST_LOOK = 0.5
_SHARE_OF_FREE_MEMORY = 0.8


class Limits:
    """Seconds by the clock from now, and megabytes that the whole process may hold."""

    def __init__(
        self,
        seconds: float | None = None,
        megabytes: float | None = None,
        is_interrupted: Callable[[], object] = bool,
    ) -> None:
        for name, limit in ("time", seconds), ("memory", megabytes):
            if limit is not None and not (isinstance(limit, int | float) and limit > 0):
                raise CommandError(f"a {name} limit is a number above 0, not {limit!r}")
        self._seconds = math.inf if seconds is None else seconds
        self._megabytes = megabytes
        self._is_interrupted = is_interrupted
        self.restart()

    def restart(self) -> None:
        now = monotonic()
        self._deadline = now + self._seconds
        self._bytes = None if self._megabytes is None else self._megabytes * _MEGABYTE
        self._next_look = now + _BEFORE_THE_FIRST_LOOK * (self._megabytes is None)

    def check(self) -> None:
        now = monotonic()
        if now > self._deadline:
            raise LimitError(OUT_OF_TIME)
        if now >= self._next_look:
            self._next_look = now + _BETWEEN_LOOKS
            self._look()

    def _look(self) -> None:
        import psutil

        if self._is_interrupted():
            raise KeyboardInterrupt
        held = psutil.Process().memory_info().rss
        if self._bytes is None:
            self._bytes = held + _SHARE_OF_FREE_MEMORY * psutil.virtual_memory().available
        if held > self._bytes:
            raise LimitError(OUT_OF_MEMORY)
