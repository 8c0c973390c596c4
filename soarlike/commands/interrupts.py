"""Holds Ctrl-C back until a step of the work has ended. Within one it would harm the agent."""

from __future__ import annotations

# The `signal` module tries to make an enum of each handler, which takes longer than a decision.
import _signal as signal  # type: ignore[import-not-found]
from collections.abc import Callable, Mapping
from threading import get_ident, main_thread
from typing import Any

from soarlike.commands.session import Session
from soarlike.errors import BetweenSteps
from soarlike.kernel import cycle

IS_COMPILED = not cycle.__file__.endswith(".py")
_USUAL = signal.default_int_handler


class DeferredCtrlC:
    """Gives a function that raises a Ctrl-C that is waiting. A second Ctrl-C does not wait.

    A program that has a handler of its own keeps it.
    """

    def __init__(self, on_press: Callable[[], object]) -> None:
        self._on_press = on_press
        self._is_pressed = False

    def __enter__(self) -> Callable[[], None]:
        if signal.getsignal(signal.SIGINT) is _USUAL and get_ident() == main_thread().ident:
            signal.signal(signal.SIGINT, self._note)
        return self._heed

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if signal.getsignal(signal.SIGINT) == self._note:
            signal.signal(signal.SIGINT, _USUAL)
        if kind is None:
            self._heed()

    def _note(self, *_: object) -> None:
        self._is_pressed = True
        signal.signal(signal.SIGINT, _USUAL)
        self._on_press()

    def _heed(self) -> None:
        if self._is_pressed:
            raise BetweenSteps


class GuardedSteps:
    """An engine whose steps hold Ctrl-C back."""

    def __init__(self, session: Session) -> None:
        self._engine, self._press = session.engine, session.press_ctrl_c

    def step(self, data: Mapping[str, Any], limit: int, is_partial: object) -> Any:
        return self._guard(self._engine.step, data, limit, is_partial)

    def end_episode(self, data: Mapping[str, Any], truncated: bool, is_partial: object) -> None:
        self._guard(self._engine.end_episode, data, truncated, is_partial)

    def _guard(self, work: Callable[..., Any], *arguments: object) -> Any:
        if signal.getsignal(signal.SIGINT) is not _USUAL:  # as in `train`
            return work(*arguments)
        with DeferredCtrlC(self._press) as heed:
            try:
                return work(*arguments)
            finally:
                heed()  # in place of the error of a step that has had no time for a command


def stepper(session: Session, has_callbacks: bool) -> cycle.Kernel | GuardedSteps:
    """Steps that stay in compiled code do not notice Ctrl-C, so they are spared the handler."""
    kernel = session.team.root
    calls_python = (
        not IS_COMPILED
        or has_callbacks
        or kernel.rules.calls_python
        or kernel.events.level > 0
        or kernel.events.listener is not None
        or kernel.events.recorder is not None
        or kernel.results.chunker.is_on()
        or kernel.learner.metalevel_in_use() is not None
        or session.team.is_on()
    )
    return GuardedSteps(session) if calls_python else kernel
