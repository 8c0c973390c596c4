"""The public face of an agent."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

from soarlike.commands.files import write_file
from soarlike.commands.interpreter import execute
from soarlike.commands.loading import load_file
from soarlike.commands.naming import configure
from soarlike.commands.saving import as_text
from soarlike.commands.session import Session
from soarlike.decide.cooling import SCHEDULES, GoalRun
from soarlike.decide.goals import name_of
from soarlike.errors import CommandError, InputError, SavedAgentError, Source
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.events import Events
from soarlike.saving import container, reader, writer

_PATIENCE = 10_000
_FOR_EVER = 2**62


class Choice(NamedTuple):
    """A selected operator, by name, with its goal's name and the value that it was chosen at."""

    goal: str | None
    operator: str
    value: float


class Agent:
    """A Soar agent: its rules, working memory, settings and random generator.

    The same `seed` gives the same run. `output` is called with what the agent writes and traces
    during `step` and `run`; without it that text is dropped. Warnings go the same way as other
    text, unless `warnings` is there to take them.
    """

    def __init__(
        self,
        seed: int | None = None,
        output: Callable[[str], object] | None = None,
        warnings: Callable[[str], object] | None = None,
    ) -> None:
        self._kernel = Kernel(None if seed is None else _whole_number("the seed", seed))
        self._session = Session(self._kernel, execute)
        self._session.console.sink = _shielded(output, self._kernel.events) if output else None
        self._session.console.warning_sink = warnings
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

    @property
    def random(self) -> Random:
        """The generator behind all of the agent's choices."""
        return self._kernel.random

    @property
    def decisions(self) -> int:
        """The number of decisions since the agent was last initialized."""
        return self._kernel.events.decisions

    @property
    def steps(self) -> int:
        """The number of inputs that the agent has ever been shown."""
        return self._kernel.learner.steps

    @property
    def halted(self) -> bool:
        """Whether a rule has called `halt`. It lasts until `soar init`, or the episode's end."""
        return self._kernel.events.halted

    @property
    def choices(self) -> list[Choice]:
        """The selected operators, from the top state down."""
        return [
            Choice(
                goal.task.name.text() if goal.task else None,
                name_of(goal.selection.value),
                goal.value,
            )
            for goal in self._kernel.stack.goals()
            if goal.selection
        ]

    @property
    def sources(self) -> dict[str, str]:
        """The text of each file that has been sourced, by its path."""
        return dict(self._session.sources)

    def configure(self, name: str, value: str | float | bool) -> None:
        """Change one setting, such as `learning-rate`, or `GOAL.cooling-rate` for a goal's."""
        configure(self._kernel, name, value)

    def add_schedule(self, name: str, function: Callable[[GoalRun], float]) -> None:
        """Offer goals a schedule: a function from a run that has ended to the next temperature."""
        if name in SCHEDULES:
            raise CommandError(f"{name} is the name of a schedule that is built in")
        self._kernel.hierarchy.add_schedule(name, function)

    def source(self, path_or_name: str | os.PathLike[str]) -> str:
        """Load a rule file, or a bundled agent or library by name. Returns what it prints."""
        self._is_ready = False
        with self._session.console.capture() as text:
            load_file(self._session, os.fspath(path_or_name))
        return "".join(text).removesuffix("\n")

    def command(self, text: str) -> str:
        """Run Soar commands, and return what they print."""
        self._is_ready = False
        with self._session.console.capture() as printed:
            execute(self._session, Source("<command>", text))
        return "".join(printed).removesuffix("\n")

    def step(self, inputs: Mapping[str, Any], max_decisions: int = _PATIENCE) -> dict[str, Any]:
        """Make the input link equal to `inputs`, run until there are new commands, return them.

        Raises `RunError` if the agent halts, or gives no command within `max_decisions`.
        """
        if not self._is_ready or type(inputs) is not dict:
            self._prepare(inputs)
        if max_decisions is not _PATIENCE:
            max_decisions = min(_whole_number("max_decisions", max_decisions), _FOR_EVER)
        return self._kernel.step(inputs, max_decisions)

    def end_episode(self, inputs: Mapping[str, Any], truncated: bool = False) -> None:
        """Show the last input of an episode, so that the agent learns from it without acting.

        Nothing follows a terminated episode. A `truncated` one was only stopped, so its last
        action learns from the value of what would have come next.
        """
        if not self._is_ready or type(inputs) is not dict:
            self._prepare(inputs)
        self._kernel.end_episode(inputs, truncated)

    def run(self, decisions: int | None = None) -> str:
        """Run with no world, for so many decisions or until the agent stops.

        Returns why it stopped early, if it did. Raises `RunError` afterwards if an action failed.
        """
        count = -1 if decisions is None else min(_whole_number("decisions", decisions), _FOR_EVER)
        self._prepare({})
        try:
            return self._kernel.run(count)
        finally:
            self._session.console.end_line()
            self._kernel.raise_fault()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole agent to one file. If that is cut short, the old file stays whole."""
        write_file(Path(path), self._as_bytes())

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        output: Callable[[str], object] | None = None,
        warnings: Callable[[str], object] | None = None,
    ) -> Self:
        """Open a saved agent, which goes on exactly as it would have.

        The file holds no Python, so functions that were given to the agent must be given again.
        """
        try:
            data = Path(path).read_bytes()
        except OSError as error:
            raise SavedAgentError(f"cannot read {path}: {error.strerror}") from None
        agent = cls(0, output, warnings)
        agent._restore(data, os.fspath(path))
        return agent

    def export(self, path: str | os.PathLike[str] | None = None) -> str:
        """The settings and rules, with what they have learned, as text that Soar reads too."""
        text = as_text(self._session, names_world=False)
        if path is not None:
            write_file(Path(path), text)
        return text

    def __getstate__(self) -> tuple[bytes, dict[str, Callable[[GoalRun], float]]]:
        return self._as_bytes(), self._kernel.hierarchy.own_schedules

    def __setstate__(self, state: tuple[bytes, dict[str, Callable[[GoalRun], float]]]) -> None:
        Agent.__init__(self, 0)
        self._restore(state[0], "the pickled agent")
        self._kernel.hierarchy.own_schedules.update(state[1])

    def _as_bytes(self) -> bytes:
        return container.pack(writer.write(self._session))

    def _restore(self, data: bytes, name: str) -> None:
        document = container.unpack(data, name)
        try:
            reader.read(self._session, document)
        except Exception as error:  # its checksum is right, but soarlike did not write it
            raise container.damaged(name) from error

    @contextmanager
    def greedy(self) -> Iterator[None]:
        """Within this block the agent takes the operators of highest value, and learns nothing."""
        learning, exploration = self._kernel.learner.settings.learning, self._kernel.exploration
        before = learning.on, exploration.greedy
        learning.on, exploration.greedy = False, True
        try:
            yield
        finally:
            learning.on, exploration.greedy = before

    def _prepare(self, inputs: object) -> None:
        if not isinstance(inputs, Mapping):
            hint = 'Name each value, as in {"x": 1, "passenger": "red"}.'
            raise InputError(f"the input is a dictionary, not a {type(inputs).__name__}", hint=hint)
        self._session.prepare(0)
        self._is_ready = True


def _whole_number(name: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise CommandError(f"{name} is a whole number from 0, not {value!r}")
    return int(value)


def _shielded(output: Callable[[str], object], events: Events) -> Callable[[str], None]:
    """Hold back a callback's exception until the run has stopped, so no firing is lost."""

    def call(text: str) -> None:
        try:
            output(text)
        except BaseException as error:
            events.fault = events.fault or error
            events.interruption = "The output failed."

    return call
