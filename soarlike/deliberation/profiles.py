"""Performance profiles: how good an algorithm's answer is for each budget of counted work."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from statistics import fmean
from typing import TypeVar

from soarlike.errors import CommandError, whole_number

Problem = TypeVar("Problem")


def finite(name: str, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise CommandError(f"{name} is a finite number, not {value!r}")
    return float(value)


class Profile:
    """The expected quality of an answer, for each of some budgets.

    Called with a time, it gives the quality of the largest budget that fits, or 0 if none does.
    Its `budgets` are in rising order, and its `qualities` go with them.
    """

    def __init__(self, qualities: Mapping[int, float]) -> None:
        if not isinstance(qualities, Mapping) or not qualities:
            hint = "Give the quality of each budget, as in {0: 0.2, 10: 0.9}."
            raise CommandError("a profile needs at least one budget and its quality", hint=hint)
        self.budgets = sorted(whole_number("a budget", it) for it in qualities)
        self.qualities = [finite(f"the quality for {it}", qualities[it]) for it in self.budgets]

    @classmethod
    def measure(
        cls,
        quality: Callable[[Problem, int], float],
        problems: Iterable[Problem],
        budgets: Iterable[int],
    ) -> Profile:
        """Call `quality(problem, budget)` for every pair, and take the mean for each budget."""
        if not (sample := list(problems)):
            raise CommandError("a profile is measured on at least one problem")
        return cls({it: fmean(quality(problem, it) for problem in sample) for it in budgets})

    def __call__(self, time: int) -> float:
        fitting = bisect_right(self.budgets, time)
        return self.qualities[fitting - 1] if fitting else 0.0

    def rising(self) -> Profile:
        """Without the budgets that do no better than a smaller one. `allocate` takes the result."""
        kept, best = {}, -math.inf
        for budget, quality in zip(self.budgets, self.qualities, strict=True):
            if quality > best:
                kept[budget] = best = quality
        return Profile(kept)

    def best_budget(
        self, cost: float | Callable[[int], float], utility: Callable[[float], float] | None = None
    ) -> int:
        """The least budget that makes the most of the quality, or its `utility`, less the cost.

        The cost is a price for each unit of time, or a function of the time.
        """

        def worth(time: int) -> float:
            paid = cost(time) if callable(cost) else finite("the cost", cost) * time
            return (utility or float)(self(time)) - paid

        return max([0, *self.budgets], key=worth)

    def __repr__(self) -> str:
        return f"Profile({dict(zip(self.budgets, self.qualities, strict=True))})"
