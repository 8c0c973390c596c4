"""The public face of an agent."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from soarlike.commands.interpreter import execute
from soarlike.commands.loading import load_file
from soarlike.commands.session import Session
from soarlike.errors import InputError, Source
from soarlike.kernel.cycle import Kernel


class Agent:
    """A Soar agent: its rules, working memory, settings and random generator.

    The same `seed` gives the same run. `output` is called with the text that the agent writes
    during `step`, and with its trace; without it that text is dropped.
    """

    def __init__(self, seed: int | None = None, output: Callable[[str], object] | None = None):
        self._kernel = Kernel(seed)
        self._session = Session(self._kernel, execute)
        self._session.console.sink = output
        self._session.trace_level = 0
        self._is_ready = False

    @property
    def world(self) -> str | None:
        """The world that the agent's files name, if any."""
        return self._session.world

    @property
    def temperatures(self) -> dict[str, float]:
        """The present temperature of each declared goal."""
        hierarchy = self._kernel.hierarchy
        return {name.text(): hierarchy.temperature(task) for name, task in hierarchy.tasks.items()}

    def source(self, path_or_name: str | os.PathLike[str]) -> str:
        """Load a rule file, or a bundled agent or library by name. Returns any warnings."""
        with self._capture() as text:
            load_file(self._session, os.fspath(path_or_name))
        return "".join(text).removesuffix("\n")

    def command(self, text: str) -> str:
        """Run Soar commands, and return what they print."""
        with self._capture() as printed:
            execute(self._session, Source("<command>", text))
        return "".join(printed).removesuffix("\n")

    def step(self, inputs: Mapping[str, Any], max_decisions: int = 10_000) -> dict[str, Any]:
        """Make the input link equal to `inputs`, run until there are new commands, return them.

        Raises `RunError` if the agent halts, or gives no command within `max_decisions`.
        """
        if not self._is_ready or type(inputs) is not dict:
            self._prepare(inputs)
        return self._kernel.step(inputs, max_decisions)

    def end_episode(self, inputs: Mapping[str, Any], truncated: bool = False) -> None:
        """Show the last input of an episode, so that the agent learns from it without acting.

        Nothing follows a terminated episode. A `truncated` one was only stopped, so its last
        action learns from the value of what would have come next.
        """
        if not self._is_ready or type(inputs) is not dict:
            self._prepare(inputs)
        self._kernel.end_episode(inputs, truncated)

    def _prepare(self, inputs: object) -> None:
        if not isinstance(inputs, Mapping):
            hint = 'Name each value, as in {"x": 1, "passenger": "red"}.'
            raise InputError(f"the input is a dictionary, not a {type(inputs).__name__}", hint=hint)
        self._session.prepare()
        self._is_ready = True

    @contextmanager
    def _capture(self) -> Iterator[list[str]]:
        console = self._session.console
        text: list[str] = []
        console.end_line()
        sink, console.sink = console.sink, text.append
        self._is_ready = False
        try:
            yield text
        finally:
            console.end_line()
            console.sink = sink
