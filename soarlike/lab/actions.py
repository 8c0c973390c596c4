"""A world's actions by name, and which of them its mask allows."""

from __future__ import annotations

import functools
import itertools
import math
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from soarlike.errors import CommandError, RunError, did_you_mean

Name = str | int

MASK = "action_mask"
# Every action is an operator at every decision.
_MOST_ACTIONS = 10_000
_MOST_REMEMBERED = 4096


class Actions:
    def __init__(self, space: spaces.Space[Any], labels: Sequence[str] | None) -> None:
        self.by_name = _by_name(space)
        self._sizes = [len(values) for values in _ranges(space)]
        self._has_parts = not isinstance(space, spaces.Discrete)
        if labels is not None:
            if not len(labels) == len(set(labels)) == len(self.by_name):
                count = len(self.by_name)
                raise CommandError(f"action_labels must be {count} different names, one per action")
            self.by_name = dict(zip(labels, self.by_name.values(), strict=True))
        self.names = tuple(self.by_name)
        self._allowed: dict[bytes, tuple[Name, ...]] = {}

    def allowed_by(self, mask: Any) -> tuple[Name, ...]:
        """The same mask gives the very same tuple, which the input link can then pass over."""
        if self._has_parts:
            mask = self._for_whole_actions(mask)
        if type(mask) is not np.ndarray or mask.itemsize != 1:
            mask = np.asarray(mask, dtype=bool)
        key = mask.tobytes()
        names = self._allowed.get(key)
        if names is None:
            if mask.size != len(self.names):
                count = len(self.names)
                raise RunError(f"the action mask has {mask.size} entries for {count} actions")
            if len(self._allowed) == _MOST_REMEMBERED:
                self._allowed.clear()
            names = self._allowed[key] = tuple(itertools.compress(self.names, key))
        return names

    def _for_whole_actions(self, mask: Any) -> NDArray[np.bool_]:
        """A mask is for each part in turn, unless its shape says that it is for whole actions."""
        sizes, entries = self._sizes, _flattened(mask)
        is_table = isinstance(mask, np.ndarray) and list(mask.shape) == sizes
        if entries.size == sum(sizes) and not is_table:
            parts = np.split(entries, np.cumsum(sizes[:-1], dtype=int))
            return functools.reduce(np.logical_and.outer, parts)
        if entries.size != len(self.names):
            message = f"the action mask has {entries.size} entries"
            hint = (
                f"Give {sum(sizes)}, for each part's values, or {len(self.names)}, for each action."
            )
            raise RunError(message, hint=hint)
        return entries

    def refusal(self, commands: dict[str, Any], legal: tuple[Name, ...]) -> RunError:
        """Why these commands are not one legal action."""
        action, names = commands.get("action"), [str(name) for name in self.names]
        if isinstance(action, dict) and isinstance(name := action.get("name"), str | int):
            if name in self.by_name:
                hint = (
                    f"Propose only the values of ^legal, now {' '.join(map(str, legal))}, "
                    "or pass masks=False."
                )
                return RunError(f"the world's mask forbids the action {name}", hint=hint)
            hint = did_you_mean(str(name), names)
            return RunError(f"the world has no action {name}", hint=hint)
        hint = f"It takes one ^action with one ^name: {', '.join(names)}."
        return RunError(f"the world cannot act on the command {reprlib.repr(commands)}", hint=hint)


def _flattened(mask: Any) -> NDArray[np.bool_]:
    if isinstance(mask, tuple | list) and mask:
        return np.concatenate([_flattened(part) for part in mask])
    return np.asarray(mask, dtype=bool).ravel()


def _by_name(space: spaces.Space[Any]) -> dict[Name, Any]:
    """An action of several parts is named by their numbers, as in `a-0-2`."""
    ranges = _ranges(space)
    if (count := math.prod(map(len, ranges))) > _MOST_ACTIONS:
        raise CommandError(f"the world has {count:,} actions, and the limit is {_MOST_ACTIONS:,}")
    if isinstance(space, spaces.Discrete):
        return {number: number for number in ranges[0]}
    return {
        "-".join(["a", *map(str, parts)]): (
            parts
            if isinstance(space, spaces.Tuple)
            else np.array(parts, space.dtype).reshape(space.shape)
        )
        for parts in itertools.product(*ranges)
    }


def _ranges(space: spaces.Space[Any]) -> list[range]:
    if isinstance(space, spaces.Discrete):
        return [range(int(space.start), int(space.start + space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return list(map(range, space.start.flat, (space.start + space.nvec).flat))
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * math.prod(space.shape)
    if isinstance(space, spaces.Tuple) and all(isinstance(it, spaces.Discrete) for it in space):
        return [_ranges(part)[0] for part in space]
    hint = "Gymnasium's DiscretizeAction wrapper turns a Box of actions into Discrete ones."
    raise CommandError(
        f"a world's actions must be Discrete, not {type(space).__name__}",
        hint=hint if isinstance(space, spaces.Box) else "",
    )
