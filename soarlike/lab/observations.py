"""Turns the observations of a Gymnasium space into attributes and values."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from soarlike.errors import CommandError, InputError
from soarlike.lab.actions import MASK
from soarlike.language.lexer import LARGEST
from soarlike.worlds.coding import Grid, TileSpace, Tiling, is_continuous

Reader = Callable[[Any], Any]

ARRAYS = (spaces.MultiDiscrete, spaces.MultiBinary, spaces.Box)
_LINKS_OWN = ("step", "reward", "legal", "feature")


def observation_reader(space: spaces.Space[Any]) -> Reader:
    """A function from an observation to a new dictionary of the input link's attributes."""
    if isinstance(space, TileSpace):
        return lambda _: {}
    if isinstance(space, spaces.Discrete):
        return lambda observation: {"observation": int(observation)}
    if not isinstance(space, spaces.Dict):
        read = _reader(space)
        return lambda observation: {"observation": read(observation)}
    if clash := [key for key in _LINKS_OWN if key in space.spaces]:
        hint = f"The input link has a ^{clash[0]} of its own. Rename the key in a wrapper."
        raise CommandError(f"the world's observation has a key called {clash[0]}", hint=hint)
    if all(type(key) is str and isinstance(it, spaces.Discrete) for key, it in space.items()):
        return dict
    return _reader(space)


def feature_reader(space: spaces.Space[Any]) -> Reader:
    """A function from an observation to the values of `^feature`.

    A discrete observation has one, which names it. A continuous one has its tiles.
    """
    if isinstance(space, spaces.Discrete):
        return int
    if isinstance(space, spaces.Text):
        return str
    return _features(space)


def labels_by_value(
    space: spaces.Space[Any], labels: Mapping[str, Sequence[str]]
) -> list[tuple[str, dict[int, str]]]:
    """For each key that a world has words for, the word for each value."""
    parts = space.spaces if isinstance(space, spaces.Dict) else {}
    found = []
    for key, part in parts.items():  # a wrapper may have left out some that have labels
        if (words := labels.get(key)) is None:
            continue
        if not isinstance(part, spaces.Discrete) or part.n != len(words):
            hint = "It needs a word for each value of a Discrete part of the observation."
            raise CommandError(f"observation_labels does not fit the key {key}", hint=hint)
        found.append((str(key), dict(enumerate(words, int(part.start)))))
    return found


def read_reward(reward: Any) -> int | float:
    """A boolean or an array of one counts, for rules would not learn from it as it is."""
    if type(reward) is int and abs(reward) < LARGEST:
        return reward
    array = np.asarray(reward)
    if array.size != 1 or array.dtype.kind not in "biuf":
        raise InputError(f"the world's reward is {reprlib.repr(reward)}, not a number below 1e300")
    return float(array.item()) if array.dtype.kind == "f" else int(array.item())


def _reader(space: spaces.Space[Any]) -> Reader:
    if isinstance(space, spaces.Discrete):
        return int
    if isinstance(space, spaces.Text):
        return str
    if isinstance(space, ARRAYS):
        if space.shape == ():
            return lambda value: np.asarray(value).item()
        names = [f"item-{at}" for at in range(int(np.prod(space.shape)))]
        return lambda values: dict(zip(names, _numbers(values), strict=True))
    readers = [(key, name, _reader(part)) for key, name, part in parts_of(space)]
    return lambda values: {name: read(values[key]) for key, name, read in readers}


def _features(space: spaces.Space[Any]) -> Callable[[Any], list[Any]]:
    if isinstance(space, spaces.Discrete):
        return lambda value: [int(value)]
    if isinstance(space, spaces.Text):
        return lambda text: [repr(str(text))]  # quoted, so that it cannot run into the next part
    if isinstance(space, TileSpace):
        return _numbers
    if is_continuous(space):
        try:
            return Tiling(Grid(space)).tiles
        except ValueError as error:
            raise CommandError(f"the world's observations have no features: {error}") from None
    if isinstance(space, ARRAYS):
        return lambda values: [",".join([str(int(it)) for it in _numbers(values)])]
    readers = [(key, _features(part)) for key, _, part in parts_of(space)]
    return lambda values: _joined([read(values[key]) for key, read in readers])


def _joined(parts: list[list[Any]]) -> list[str]:
    """Each tile is joined with the other parts' tiles of its tiling, and with all that is exact."""
    count = max(map(len, parts), default=1)
    return [",".join([str(part[at % len(part)]) for part in parts]) for at in range(count)]


def _numbers(values: Any) -> list[Any]:
    array = np.ravel(values)
    numbers: list[Any] = (array.astype(int) if array.dtype == bool else array).tolist()
    return numbers


def parts_of(space: spaces.Space[Any]) -> list[tuple[Any, str, spaces.Space[Any]]]:
    """Each part of a Tuple or Dict: its key, its attribute and its space."""
    if isinstance(space, spaces.Tuple):
        return [(at, f"item-{at}", part) for at, part in enumerate(space.spaces)]
    if isinstance(space, spaces.Dict):
        return [(key, str(key), part) for key, part in space.spaces.items() if key != MASK]
    hint = "Wrap the world so that it gives Discrete, MultiDiscrete, Box, Text, Tuple or Dict ones."
    raise CommandError(f"rules cannot read {type(space).__name__} observations", hint=hint)
