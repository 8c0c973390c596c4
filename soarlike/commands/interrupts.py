"""Holds Ctrl-C back until a step of the work has ended. Within one it would harm the agent."""

from __future__ import annotations

# The `signal` module tries to make an enum of each handler, which takes longer than a decision.
import _signal as signal  # type: ignore[import-not-found]
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from soarlike.errors import BetweenSteps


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
