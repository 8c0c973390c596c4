"""What a computation is expected to add to the value of the final choice, before its own cost."""

from __future__ import annotations

from functools import lru_cache
from statistics import NormalDist

# Gains are rounded, so that those that are equal on paper tie, with each other and with a cost.
_DIGITS = 12


def mean(successes: float, failures: float) -> float:
    """The expected success rate, from a uniform prior."""
    return (successes + 1) / (successes + failures + 2)


@lru_cache(maxsize=1 << 16)
def sampling_gain(
    successes: float, failures: float, rival: float, cost: float, horizon: int
) -> float:
    """The gain from a sample of one option, while the best other stays worth `rival`.

    Up to `horizon` samples of it may be taken in all, and the later ones' costs are counted.
    A horizon of 1 gives the myopic gain, and a longer one the blinkered.
    """
    # For each number of further successes, what going on is worth after so many samples.
    onward = [0.0] * (horizon + 1)
    worth = [max(rival, mean(successes + it, failures + horizon - it)) for it in range(horizon + 1)]
    for taken in reversed(range(horizon)):
        rates = [mean(successes + it, failures + taken - it) for it in range(taken + 1)]
        onward = [p * worth[it + 1] + (1 - p) * worth[it] for it, p in enumerate(rates)]
        worth = [max(rival, p, going - cost) for p, going in zip(rates, onward, strict=True)]
    return round(onward[0] - max(rival, mean(successes, failures)), _DIGITS) if horizon else 0.0


def gaussian_gain(deviation: float, gap: float) -> float:
    """The myopic gain from a normal change to an estimate that is `gap` from its best rival."""
    if deviation == 0:
        return 0.0
    unit, gap = NormalDist(), abs(gap)
    gain = deviation * unit.pdf(gap / deviation) - gap * unit.cdf(-gap / deviation)
    return max(0.0, round(gain, _DIGITS))
