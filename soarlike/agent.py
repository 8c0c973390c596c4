"""The public face of an agent."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self
from warnings import warn_explicit

from soarlike.commands.files import write_file
from soarlike.commands.interpreter import execute
from soarlike.commands.interrupts import DeferredCtrlC, stepper
from soarlike.commands.loading import load_file
from soarlike.commands.naming import configure
from soarlike.commands.saving import as_text, write_rules
from soarlike.commands.session import Session
from soarlike.decide.cooling import GoalRun
from soarlike.errors import InputError, SoarlikeWarning, Source, whole_number
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.looking import leaving_no_mark
from soarlike.saving import container, reader, writer
from soarlike.views import summary
from soarlike.views.callbacks import Callbacks
from soarlike.views.events import Subscription, Subscriptions
from soarlike.views.inspector import Inspector

_PATIENCE = 10_000
_FOR_EVER = 2**62


# What pickle keeps: the saved agent, its schedules and actions, and attributes that were added.
AgentState = tuple[bytes, dict[str, Any], dict[str, Any], dict[str, Any]]


class Agent(Inspector):
    """A Soar agent: its rules, working memory, settings and random generator.

    The same `seed` gives the same run. `output` is called with what the agent writes and traces
    during `step` and `run`; without it that text is dropped. Warnings go to `warnings`, or else
    the same way as other text. With neither, those of a run become Python's `SoarlikeWarning`s.
    """

    # With these in slots, `vars` holds only what a subclass or a user has added.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "_callbacks",
        "_engine",
        "_is_ready",
        "_kernel",
        "_sinks",
        "_subscriptions",
    )

    def __init__(
        self,
        seed: int | None = None,
        output: Callable[[str], object] | None = None,
        warnings: Callable[[str], object] | None = None,
    ) -> None:
        self._kernel = Kernel(None if seed is None else whole_number("the seed", seed))
        self._session = Session(self._kernel, execute)
        self._session.pack = pack
        self._callbacks = callbacks = Callbacks(self._session.team)
        self._subscriptions = Subscriptions(self._session.team, callbacks)
        self._session.console.sink = callbacks.shielded(output) if output else None
        self._session.console.warning_sink = callbacks.shielded(warnings) if warnings else None
        self._session.console.last_resort = callbacks.shielded(partial(_warn_once, {}))
        self._sinks = output, warnings
        self._choose_engine()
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
    def sources(self) -> dict[str, str]:
        """The text of each file that has been sourced, by its path."""
        return dict(self._session.sources)

    def on(self, event: str, callback: Callable[[Any], object]) -> Subscription:
        """Call a function at each `phase`, `firing`, `retraction`, `decision`, `update` or `chunk`.

        It is given a `Phase`, `Firing`, `Retraction`, `Decision`, `Update` or `Rule`. It may look
        at the agent and `stop` it, but not run, change, save or copy it. An exception in it stops
        the run, and is raised from the call that began the run.
        """
        subscription = self._subscriptions.add(event, callback)
        self._choose_engine()
        return subscription

    def stop(self) -> None:
        """From a callback: end a `run` after this phase, or a `step` after this decision cycle."""
        self._kernel.events.interruption = "Interrupt received."

    def add_action(self, name: str, function: Callable[..., object]) -> None:
        """Let this agent's rules call a function, as `(name ...)` or `(exec name ...)`.

        It gets strings, numbers and, for identifiers, `Node`s. It returns one of those, a boolean,
        or `None` if the call is an action by itself.
        """
        self._callbacks.add_action(name, function)
        self._choose_engine()

    def configure(self, name: str, value: str | float | bool) -> None:
        """Change one setting, such as `learning-rate`, or `GOAL.cooling-rate` for a goal's."""
        self._kernel.events.refuse_in_callback("change a setting")
        configure(self._session, name, value)
        self._choose_engine()

    def add_schedule(self, name: str, function: Callable[[GoalRun], float]) -> None:
        """Offer goals a schedule: a function from a run that has ended to the next temperature."""
        self._callbacks.add_schedule(name, function)
        self._choose_engine()

    def source(self, path_or_name: str | os.PathLike[str]) -> str:
        """Load a rule file, or a bundled agent or library by name. Returns what it prints."""
        self._kernel.events.refuse_in_callback("load a file")
        return self._printed(lambda: load_file(self._session, os.fspath(path_or_name)))

    def command(self, text: str) -> str:
        """Run Soar commands, and return what they print."""
        return self._printed(lambda: execute(self._session, Source("<command>", text)))

    def _printed(self, work: Callable[[], None]) -> str:
        if self._kernel.events.in_callback:
            with leaving_no_mark(self._session.kernel), self._session.console.divert() as text:
                work()
        else:
            self._is_ready = False
            session, heed_before = self._session, self._session.heed_ctrl_c
            try:
                with (
                    DeferredCtrlC(session.press_ctrl_c) as heed,
                    session.console.capture() as text,
                ):
                    session.heed_ctrl_c = heed
                    work()
            finally:
                session.heed_ctrl_c = heed_before
                self._kernel.brake.reset()
                self._kernel.events.raise_failure()
        return "".join(text).removesuffix("\n")

    def step(
        self, inputs: Mapping[str, Any], max_decisions: int = _PATIENCE, partial: bool = False
    ) -> dict[str, Any]:
        """Make the input link equal to `inputs`, run until there are new commands, return them.

        With `partial`, a key that is left out keeps its value, at any depth.
        Raises `RunError` if the agent halts, or gives no command within `max_decisions`.
        A team is given what its `effectors` see, and returns an action for each.
        """
        if not self._is_ready or type(inputs) is not dict:
            self._prepare(inputs)
        if max_decisions is not _PATIENCE:
            max_decisions = min(whole_number("max_decisions", max_decisions), _FOR_EVER)
        return self._engine.step(inputs, max_decisions, partial)

    def end_episode(
        self, inputs: Mapping[str, Any], truncated: bool = False, partial: bool = False
    ) -> None:
        """Show the last input of an episode, so that the agent learns from it without acting.

        Nothing follows a terminated episode. A `truncated` one was only stopped, so its last
        action learns from the value of what would have come next.
        """
        if not self._is_ready or type(inputs) is not dict or self._kernel.events.in_callback:
            self._prepare(inputs)
        self._engine.end_episode(inputs, truncated, partial)

    def run(self, decisions: int | None = None) -> str:
        """Run with no world, for so many decisions or until the agent stops.

        Returns why it stopped early, if it did. Raises `RunError` afterwards if an action failed.
        """
        count = -1 if decisions is None else min(whole_number("decisions", decisions), _FOR_EVER)
        self._prepare({})
        try:
            with DeferredCtrlC(self._session.press_ctrl_c):
                return self._session.engine.run(count)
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
        **arguments: Any,
    ) -> Self:
        """Open a saved agent, which goes on exactly as it would have.

        The file holds no Python, so functions that were given to the agent must be given again.
        A subclass is first constructed from `arguments`. It keeps the attributes, functions and
        listeners that this gives it, and the file takes the place of its rules and settings.
        """
        agent = cls(**arguments)
        callbacks, subscriptions, sinks = agent._callbacks, agent._subscriptions, agent._sinks
        Agent.__init__(agent, 0, output or sinks[0], warnings or sinks[1])
        reader.load(agent._session, os.fspath(path))
        agent._provide(callbacks.schedules, callbacks.actions)
        agent._subscriptions.take_over(subscriptions)
        return agent

    def export(self, path: str | os.PathLike[str] | None = None) -> str:
        """The settings and rules, with what they have learned, as text that Soar reads too."""
        text = as_text(self._session, names_world=False)
        if path is not None:
            write_rules(Path(path), text)
        return text

    def __repr__(self) -> str:
        return f"<Agent: {summary.as_text(self._kernel)}>"

    def _repr_html_(self) -> str:
        return summary.as_html(self._kernel)

    def __getstate__(self) -> AgentState:
        return self._as_bytes(), self._callbacks.schedules, self._callbacks.actions, vars(self)

    def __setstate__(self, state: AgentState) -> None:
        Agent.__init__(self, 0)
        data, schedules, actions, attributes = state
        vars(self).update(attributes)
        reader.restore(self._session, data, "the pickled agent")
        self._provide(schedules, actions)

    def _provide(self, schedules: dict[str, Any], actions: dict[str, Any]) -> None:
        for name, function in schedules.items():
            self.add_schedule(name, function)
        for name, function in actions.items():
            self.add_action(name, function)

    def _as_bytes(self) -> bytes:
        self._kernel.events.refuse_in_callback("save or copy the agent")
        return pack(self._session)

    @contextmanager
    def greedy(self) -> Iterator[None]:
        """Within this block the agent takes the operators of highest value, and learns nothing."""
        self._kernel.events.refuse_in_callback("change a setting")
        learning, exploration = self._kernel.learner.settings.learning, self._kernel.exploration
        before = learning.on, exploration.greedy
        learning.on, exploration.greedy = False, True
        try:
            yield
        finally:
            learning.on, exploration.greedy = before

    def _prepare(self, inputs: object) -> None:
        self._kernel.events.refuse_in_callback("run the agent")
        if not isinstance(inputs, Mapping):
            hint = 'Name each value, as in {"x": 1, "passenger": "red"}.'
            raise InputError(f"the input is a dictionary, not a {type(inputs).__name__}", hint=hint)
        self._session.prepare(0)
        self._choose_engine()
        self._is_ready = True

    def _choose_engine(self) -> None:
        given = self._callbacks
        self._engine = stepper(self._session, bool(given.actions or given.schedules))


def pack(session: Session) -> bytes:
    return container.pack(writer.write(session))


def _warn_once(given: dict[Any, Any], text: str) -> None:
    """The cause is in the rules, so no line of Python is blamed. Each agent has its own `given`."""
    warn_explicit(text, SoarlikeWarning, "<agent>", 1, "soarlike", given)


class Inside(NamedTuple):
    """What is behind an agent. In a team, `kernel` is the root thread's."""

    kernel: Kernel
    session: Session
    # Does now what the next `step` or `run` would do first, and so raises what that would.
    prepare: Callable[[], None]


def inside(agent: Agent) -> Inside:
    """The one way in for this package's own lab, tools and command line. It is not public."""
    return Inside(agent._kernel, agent._session, lambda: agent._prepare({}))
