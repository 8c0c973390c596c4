"""Breaks off work that has passed a limit, or that goes on long after Ctrl-C.

Nothing is raised where such work stands. It notes what is left, and returns. The kernel then raises
the cause at a place where the agent is whole, and the next run begins with what was left.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from soarlike.errors import BetweenSteps, RunError
from soarlike.match.production import Production
from soarlike.settings import Count

_LONGEST_STRIDE: Final = 5000
# How many seconds a phase has to end by itself after Ctrl-C.
_PATIENCE: Final = 0.2


@final
class Brake:
    def __init__(self, most_matches: Count, most_elements: Count, look: Callable[[], None]) -> None:
        """`look` lets Python handle the signals that are waiting."""
        self.most_matches: Final = most_matches
        self.most_elements: Final = most_elements
        self.is_on = False
        # Whether it has been on since the matches were last made complete.
        self.has_held_back = False
        # What is raised once the phase has ended, or has been broken off.
        self.cause: BaseException | None = None
        self._pressed_at: float | None = None
        self._look: Final = look

    def stride(self) -> i64:
        """How many small steps long work may take between two looks at the brake."""
        least = min(self.most_matches.value, self.most_elements.value)
        return min(least // 200 + 1, _LONGEST_STRIDE)

    def press(self) -> None:
        """Hear of Ctrl-C."""
        if self._pressed_at is None:
            self._pressed_at = time.monotonic()

    def hold(self, error: BaseException) -> None:
        """Keep what a signal's handler has raised until the phase has ended."""
        self.cause = self.cause or error
        self.press()

    def poll(self) -> bool:
        """Whether the work should break off."""
        if not self.is_on:
            try:
                self._look()
            except BaseException as error:
                self.hold(error)
            if self._pressed_at is not None and time.monotonic() > self._pressed_at + _PATIENCE:
                self.apply(BetweenSteps())
        return self.is_on

    def apply(self, cause: BaseException) -> None:
        self.is_on = self.has_held_back = True
        self.cause = self.cause or cause

    def refuse_matches(self, rules: list[Production]) -> None:
        """Blame these rules for too many partial matches."""
        most = self.most_matches
        names = " and ".join([it.name for it in rules[:2]]) or "a justification"
        others = f", with {len(rules) - 2} more rules," if len(rules) > 2 else ""
        hint = (
            "Conditions on attributes with many values multiply. Tie them together with shared"
            f" variables,\nexcise the rule, or raise the limit with `soar {most.name} N`."
        )
        message = f"matching {names}{others} takes more than {most.value:,} partial matches"
        self.apply(RunError(message, rules[0].place if rules else None, hint))

    def release(self) -> None:
        """Raise the cause, if there is one."""
        cause, self.cause = self.cause, None
        self.is_on, self._pressed_at = False, None
        if cause is not None:
            raise cause

    def heed_ctrl_c(self) -> None:
        """Outside a run, a limit only holds the matching back until there is one."""
        if self.cause is not None and not isinstance(self.cause, RunError):
            self.release()

    def reset(self) -> None:
        """Forget what earlier work has met. The same limit will be met again if it still holds."""
        if self.cause is not None or self._pressed_at is not None:
            self.heed_ctrl_c()
            self.cause = None
            self.release()
