"""Turns the observations of a discrete Gymnasium space into attributes and values."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from soarlike.errors import CommandError

Reader = Callable[[Any], Any]


def observation_reader(space: spaces.Space[Any]) -> Reader | None:
    """A function from an observation to a dictionary, or None if observations already are one."""
    if not isinstance(space, spaces.Dict):
        read = _reader(space)
        return lambda observation: {"observation": read(observation)}
    if clash := sorted({"step", "reward"} & set(space.spaces)):
        hint = "The input link has ^step and ^reward of its own. Rename the key in a wrapper."
        raise CommandError(f"the world's observation has a key called {clash[0]}", hint=hint)
    is_flat = all(isinstance(part, spaces.Discrete) for part in space.spaces.values())
    return None if is_flat else _reader(space)


def _reader(space: spaces.Space[Any]) -> Reader:
    parts: Mapping[Any, spaces.Space[Any]]
    if isinstance(space, spaces.Discrete):
        return int
    if isinstance(space, spaces.MultiDiscrete):
        return lambda values: {f"item-{at}": int(it) for at, it in enumerate(np.ravel(values))}
    if isinstance(space, spaces.Tuple):
        parts, prefix = dict(enumerate(space.spaces)), "item-"
    elif isinstance(space, spaces.Dict):
        parts, prefix = space.spaces, ""
    else:
        hint = "Wrap the world so that it gives Discrete, MultiDiscrete, Tuple or Dict ones."
        raise CommandError(f"rules cannot read {type(space).__name__} observations", hint=hint)
    readers = [(key, f"{prefix}{key}", _reader(part)) for key, part in parts.items()]
    return lambda values: {name: read(values[key]) for key, name, read in readers}
