"""The best sequence of contracts for a random deadline, as in Russell and Subramanian's sorter.

The contracts run one after another, and the answer is that of the last to finish. So each adds
its gain in quality over the one before, times the chance that the deadline lets it finish.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from soarlike.deliberation.profiles import Profile, finite
from soarlike.errors import CommandError, whole_number

_ROUNDING = 1e-6


class Schedule(NamedTuple):
    """Contracts to run in turn.

    Attributes:
        budgets: Their budgets, in order.
        quality: The expected quality of the last answer that is finished by the deadline.
    """

    budgets: tuple[int, ...]
    quality: float


def _survival(deadline: Mapping[int, float]) -> Callable[[int], float]:
    """The chance that the deadline comes no sooner than a time."""
    if not isinstance(deadline, Mapping):
        hint = "One that is sure to come at 10 is {10: 1}."
        raise CommandError("a deadline gives the chance of each time", hint=hint)
    pairs = [(whole_number("a deadline", t), finite("a chance", p)) for t, p in deadline.items()]
    if any(p < 0 for _, p in pairs):
        raise CommandError("a deadline has a chance below 0")
    if abs((total := math.fsum(deadline.values())) - 1) > _ROUNDING:
        raise CommandError(f"the chances of the deadlines add up to {total:g}, not 1")
    return cache(lambda time: math.fsum(p for t, p in pairs if t >= time))


def sequence_quality(
    profile: Profile, budgets: Iterable[int], deadline: Mapping[int, float]
) -> float:
    """The expected quality from running these budgets in turn. `deadline` maps times to chances."""
    allows, time = _survival(deadline), 0
    expected = held = profile(0)
    for budget in budgets:
        time += whole_number("a budget", budget)
        expected += allows(time) * (profile(budget) - held)
        held = profile(budget)
    return expected


def best_sequence(profile: Profile, deadline: Mapping[int, float]) -> Schedule:
    """The profile's budgets to run in turn for the best expected quality at a random deadline."""
    allows = _survival(deadline)
    # By the last budget, and then by the time that has gone: the best schedule that ends so.
    ending = {0: {0: Schedule((), profile(0))}}
    for budget in filter(None, profile.rising().budgets):
        found: dict[int, Schedule] = {}
        for last, schedules in ending.items():
            gain = profile(budget) - profile(last)
            for time, before in schedules.items():
                end = time + budget
                quality = before.quality + allows(end) * gain
                if quality > found.get(end, before).quality:
                    found[end] = Schedule((*before.budgets, budget), quality)
        ending[budget] = _unbeaten(found)
    return max((it for each in ending.values() for it in each.values()), key=lambda it: it.quality)


def _unbeaten(schedules: dict[int, Schedule]) -> dict[int, Schedule]:
    """Whatever can follow a schedule does as well after one that is no worse and ends sooner."""
    kept, best = {}, -math.inf
    for time in sorted(schedules):
        if schedules[time].quality > best:
            kept[time], best = schedules[time], schedules[time].quality
    return kept
