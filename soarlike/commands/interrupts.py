"""Holds Ctrl-C back until a step of the work has ended. Within one it would harm the agent."""

from __future__ import annotations

# The `signal` module tries to make an enum of each handler, which takes longer than a decision.
import _signal as signal  # type: ignore[import-not-found]
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from soarlike.commands.session import Session
from soarlike.errors import BetweenSteps
from soarlike.kernel import cycle
from soarlike.teams.team import Team

IS_COMPILED = not cycle.__file__.endswith(".py")


@contextmanager
def deferring_ctrl_c(on_press: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Gives a function that raises a Ctrl-C that is waiting. A second Ctrl-C does not wait.

    A program that has a handler of its own keeps it.
    """
    usual, is_pressed = signal.default_int_handler, False

    def note(*_: object) -> None:
        nonlocal is_pressed
        is_pressed = True
        signal.signal(signal.SIGINT, usual)
        on_press()

    def heed() -> None:
        if is_pressed:
            raise BetweenSteps

    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGINT) is usual:
        signal.signal(signal.SIGINT, note)
    try:
        yield heed
    finally:
        if signal.getsignal(signal.SIGINT) is note:
            signal.signal(signal.SIGINT, usual)
    heed()


class GuardedSteps:
    """An engine whose steps hold Ctrl-C back."""

    def __init__(self, session: Session) -> None:
        self._engine, self._press = session.engine, session.press_ctrl_c

    def step(self, data: Mapping[str, Any], limit: int, is_partial: object) -> Any:
        return self._guard(self._engine.step, data, limit, is_partial)

    def end_episode(self, data: Mapping[str, Any], truncated: bool, is_partial: object) -> None:
        self._guard(self._engine.end_episode, data, truncated, is_partial)

    def _guard(self, work: Callable[..., Any], *arguments: object) -> Any:
        if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:  # as in `train`
            return work(*arguments)
        with deferring_ctrl_c(self._press) as heed:
            try:
                return work(*arguments)
            finally:
                heed()  # in place of the error of a step that has had no time for a command


def stepper(session: Session, has_actions: bool) -> cycle.Kernel | Team | GuardedSteps:
    """Compiled code does not notice Ctrl-C, and its steps are too brief to set a handler."""
    kernel = session.team.root
    is_watched = kernel.events.level > 0 or kernel.events.listener is not None
    calls_python = has_actions or is_watched or kernel.learner.metalevel_in_use() is not None
    return GuardedSteps(session) if calls_python or not IS_COMPILED else session.engine
