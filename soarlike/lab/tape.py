"""Keeps a world's answers to one run, so that a second run like it need not ask again."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any


class Tape:
    """After `rewind` it answers in the world's place. Where it ends, the world is just there."""

    def __init__(self) -> None:
        self._entries: deque[tuple[str, Any]] = deque()
        self._is_recording = True
        self._spared: list[Callable[[], object]] = []

    def rewind(self) -> None:
        self._is_recording = False

    def through(self, ask: Callable[..., Any], *arguments: object) -> Any:
        question = repr(arguments)
        if self._is_recording:
            try:
                answer = ask(*arguments)
            except Exception as error:
                answer = error
            self._entries.append((question, answer))
        elif self._entries and self._entries[0][0] == question:
            answer = self._entries.popleft()[1]
            self._spared.append(partial(ask, *arguments))
        else:
            if self._entries:
                # The runs have parted, as they may by the clock, so the world must come back here.
                self._entries.clear()
                for repeat in self._spared:
                    repeat()
            return ask(*arguments)
        if isinstance(answer, Exception):
            raise answer
        return answer
