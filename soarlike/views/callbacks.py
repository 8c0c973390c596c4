"""Calls the user's functions, so that none of them can leave the agent half way through a phase."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any

from soarlike.decide.cooling import SCHEDULES, GoalRun
from soarlike.errors import CommandError, RunError
from soarlike.kernel.functions.registry import FUNCTIONS
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import reachable
from soarlike.teams.team import Team
from soarlike.views.identifiers import Id
from soarlike.views.memory import Node, read_node

_FAILED: Any = object()


class Callbacks:
    def __init__(self, team: Team) -> None:
        self._team = team
        self._kernel = team.root
        # As they were given, which is how a copy of the agent gets them.
        self.schedules: dict[str, Callable[[GoalRun], float]] = {}
        self.actions: dict[str, Callable[..., object]] = {}

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """An exception stops the run, and is held back until then so that no firing is lost."""
        events = self._kernel.events
        was_in_callback, events.in_callback = events.in_callback, True
        try:
            return function(*arguments)
        except BaseException as error:
            if events.failure is None:
                events.failure = error
            events.interruption = "A callback failed."
            if isinstance(error, KeyboardInterrupt):
                self._kernel.brake.press()
            return _FAILED
        finally:
            events.in_callback = was_in_callback

    def shielded(self, function: Callable[[str], object]) -> Callable[[str], object]:
        return partial(self.call, function)

    def add_schedule(self, name: str, function: Callable[[GoalRun], float]) -> None:
        self._check("a schedule", name, function, name in SCHEDULES)
        self.schedules[name] = function
        self._kernel.hierarchy.add_schedule(name, partial(self._next_temperature, function))

    def add_action(self, name: str, function: Callable[..., object]) -> None:
        self._check("an action", name, function, name in FUNCTIONS)
        self.actions[name] = function
        self._kernel.scene.provided[name] = partial(self._act, function)

    def _check(self, what: str, name: object, function: object, is_built_in: bool) -> None:
        self._kernel.events.refuse_in_callback(f"add {what}")
        if not isinstance(name, str) or not name or not callable(function):
            raise CommandError(f"{what} is a name and a function, not {name!r} and {function!r}")
        if is_built_in:
            raise CommandError(f"{name} is the name of {what} that is built in")

    def _next_temperature(self, function: Callable[[GoalRun], float], run: GoalRun) -> float:
        answer: float = self.call(function, run)
        return run.temperature if answer is _FAILED else answer

    def _act(self, function: Callable[..., object], symbols: list[Symbol]) -> Symbol | None:
        arguments = [read_node(it) if isinstance(it, Identifier) else it.value for it in symbols]
        result = self.call(function, *arguments)
        if result is _FAILED:
            raise RunError("the function raised an exception")
        return None if result is None else self._symbol(result)

    def _symbol(self, result: Any) -> Symbol:
        scene = self._kernel.scene
        if isinstance(result, Node | Id):
            return self._identifier(result.id if isinstance(result, Node) else result)
        value = result.tolist() if hasattr(result, "tolist") else result  # NumPy's scalars
        if isinstance(value, bool):
            return scene.symbols.string("true" if value else "false")
        if isinstance(value, str):
            return scene.symbols.string("".join(value))
        if not isinstance(value, Real):
            raise RunError(f"the result is a {type(result).__name__}, which memory cannot hold")
        if value != value:
            raise RunError("the result is not a number")
        return scene.number(int(value) if isinstance(value, Integral) else float(value))

    def _identifier(self, name: Id) -> Identifier:
        for identifier in reachable(
            [goal.state for goal in self._team.shown().kernel.stack.goals()]
        ):
            if identifier.text() == name:
                return identifier
        raise RunError(f"the result {name} is not in working memory")
