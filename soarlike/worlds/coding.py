"""Wrappers that make continuous observations discrete, by bins or by tiles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Integral
from operator import mul
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import ArrayLike, NDArray

BINS = 8
TILINGS = 8
# Worlds write "no bound" as infinity, or as the largest float that they can hold.
_UNBOUNDED = 1e30
_MOST_TILES = 2**62


class Grid:
    """Cuts each dimension of a Box into bins of one width. Values beyond a bound count as on it.

    A dimension that lacks a bound is first squashed by tanh, so its bins are finest near zero, or
    near the bound that it has.
    """

    def __init__(
        self,
        space: spaces.Space[Any],
        bins: int | Sequence[int] = BINS,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> None:
        if not isinstance(space, spaces.Box):
            raise ValueError(f"bins and tiles are for Box observations, not {type(space).__name__}")
        self.bins: list[int] = [_count("bins", it) for it in _each("bins", bins, space)]
        lows = _each("low", space.low if low is None else low, space)
        highs = _each("high", space.high if high is None else high, space)
        self._bounds = list(zip(lows, highs, self.bins, strict=True))
        for least, most, _ in self._bounds:
            if not least <= most:
                raise ValueError(f"low must not be above high; got {least} and {most}")

    def locate(self, observation: ArrayLike) -> list[float]:
        """Each value's distance from its lower bound, in bins."""
        values = np.ravel(observation).tolist()
        if any(map(math.isnan, values)):
            raise ValueError(f"the observation {values} has a NaN, which is in no bin")
        return [
            min(max(_fraction(value, low, high), 0.0), 1 - 1e-12) * bins
            for value, (low, high, bins) in zip(values, self._bounds, strict=True)
        ]


class Tiling:
    """Several copies of a grid, each shifted by part of a bin. No two tiles share a number."""

    def __init__(self, grid: Grid, tilings: int = TILINGS) -> None:
        self._grid = grid
        sizes = [bins + 1 for bins in grid.bins]  # a shifted grid needs one more
        self.tiles_each = math.prod(sizes)
        if self.tiles_each * _count("tilings", tilings) > _MOST_TILES:
            raise ValueError(f"{len(sizes)} dimensions make too many tiles: observe fewer")
        self._strides = [math.prod(sizes[:at]) for at in range(len(sizes))]
        # Shifts in the ratio 1:3:5... keep the tiles' corners off the diagonal.
        self._shifts = [
            [tiling * (2 * at + 1) % tilings / tilings for at in range(len(sizes))]
            for tiling in range(tilings)
        ]

    def tiles(self, observation: ArrayLike) -> list[int]:
        """The tile that holds an observation, in each tiling."""
        place = self._grid.locate(observation)
        return [
            tiling * self.tiles_each
            + sum(map(mul, self._strides, map(int, map(float.__add__, place, shifts))))
            for tiling, shifts in enumerate(self._shifts)
        ]


class TileSpace(spaces.MultiDiscrete):
    """Observations whose items each stand for the whole, and so are learned about apart."""


class Bins(gymnasium.ObservationWrapper[Any, Any, Any], RecordConstructorArgs):
    """Observe, for each dimension of a Box, the number of the bin that its value is in.

    `bins`, `low` and `high` are one number, or one for each dimension. The bounds default to the
    Box's own.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        bins: int | Sequence[int] = BINS,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> None:
        RecordConstructorArgs.__init__(self, bins=bins, low=low, high=high)
        super().__init__(env)
        self._grid = Grid(env.observation_space, bins, low, high)
        self.observation_space = spaces.MultiDiscrete(self._grid.bins)

    def observation(self, observation: ArrayLike) -> NDArray[np.int64]:
        return np.array(self._grid.locate(observation), dtype=np.int64)


class Tiles(gymnasium.ObservationWrapper[Any, Any, Any], RecordConstructorArgs):
    """Observe one tile in each of `tilings` shifted grids, which are laid out as by `Bins`.

    Each tile is a `^feature` on the input link, so an action's value is a sum of RL rules.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        bins: int | Sequence[int] = BINS,
        tilings: int = TILINGS,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> None:
        RecordConstructorArgs.__init__(self, bins=bins, tilings=tilings, low=low, high=high)
        super().__init__(env)
        self._tiling = Tiling(Grid(env.observation_space, bins, low, high), tilings)
        each = self._tiling.tiles_each
        self.observation_space = TileSpace([each] * tilings, start=np.arange(tilings) * each)

    def observation(self, observation: ArrayLike) -> NDArray[np.int64]:
        return np.array(self._tiling.tiles(observation), dtype=np.int64)


def is_continuous(space: spaces.Space[Any]) -> bool:
    return isinstance(space, spaces.Box) and bool(np.issubdtype(space.dtype, np.floating))


def _fraction(value: float, low: float, high: float) -> float:
    if low > -_UNBOUNDED and high < _UNBOUNDED:
        return (value - low) / (high - low) if high > low else 0.0
    if low > -_UNBOUNDED:
        return math.tanh(value - low)
    return 1 + math.tanh(value - high) if high < _UNBOUNDED else (1 + math.tanh(value)) / 2


def _each(name: str, given: ArrayLike, space: spaces.Box) -> list[Any]:
    values: list[Any] = np.ravel(given).tolist()
    size = space.low.size
    if len(values) not in (1, size):
        raise ValueError(f"{name} needs one number or {size}; got {len(values)}")
    return values * (size // len(values))


def _count(name: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number from 1; got {value!r}")
    return int(value)
