"""Means over runs, with Student's t intervals."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import TypedDict

from scipy.special import stdtrit

CONFIDENCE = 0.95


class Estimate(TypedDict):
    """`low` and `high` bound the mean. One run gives no bounds, and no `sd`."""

    n: int
    mean: float
    sd: float | None
    low: float | None
    high: float | None
    min: float
    max: float


def estimate(values: Sequence[float]) -> Estimate | None:
    if not values:
        return None
    count, mean = len(values), float(statistics.mean(values))
    sd = low = high = None
    if count > 1:
        quantile = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))
        sd = statistics.stdev(values)
        margin = quantile * sd / math.sqrt(count)
        low, high = mean - margin, mean + margin
    return Estimate(n=count, mean=mean, sd=sd, low=low, high=high, min=min(values), max=max(values))


def paired_difference(one: Mapping[int, float], other: Mapping[int, float]) -> Estimate | None:
    """The first less the second, over the seeds that both have."""
    return estimate([value - other[seed] for seed, value in one.items() if seed in other])


def censored_median(episodes: Sequence[float | None]) -> float | None:
    """The median, where None is later than any number."""
    median = statistics.median([math.inf if it is None else it for it in episodes] or [math.inf])
    return median if math.isfinite(median) else None
