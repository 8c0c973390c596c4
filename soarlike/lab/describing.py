"""What a world can put on the input link, going by its spaces. The checker asks for this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from gymnasium import spaces

from soarlike.check import WorldShape
from soarlike.lab.link import actions_of, offered
from soarlike.lab.observations import labels_by_value, observation_reader
from soarlike.lab.parallel import Parallel
from soarlike.lab.teams import Seat, common_input, scalars

_MOST_VALUES = 1000


def shape_of(world: Any) -> WorldShape:
    return _described_for_team(world) if isinstance(world, Parallel) else _described(world)


def _described_for_team(world: Any) -> WorldShape:
    """A thread may be shown what any of the world's agents sees."""
    infos = world.reset(seed=0)[0][-1]
    members = getattr(world.env, "possible_agents", None) or world.env.agents
    seats = {str(it): _described(Seat(world, it)) for it in members}
    info = _kinds(_merged(list(map(scalars, infos.values()))))
    seen = {name: {**it.inputs, "info": info} for name, it in seats.items()}
    own = dict.fromkeys(("thread", "parent", "child", "effector", "team-feature"), str)
    inputs = _kinds(common_input(world)) | _merged(list(seen.values())) | own
    actions = dict.fromkeys(name for it in seats.values() for name in it.actions)
    inputs |= {"seen": seen, "team-reward": float, "legal": list(actions)}
    return WorldShape(inputs, list(actions))


def _merged(parts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Where they differ on an attribute, it may be anything that one of them allows."""
    merged: dict[str, Any] = {}
    for key in dict.fromkeys(key for it in parts for key in it):
        values = [it[key] for it in parts if key in it]
        if all(isinstance(it, Mapping) for it in values):
            merged[key] = _merged(values)
        elif all(isinstance(it, range | list) for it in values):
            merged[key] = list(dict.fromkeys(each for it in values for each in it))
        else:
            merged[key] = values[0]
    return merged


def _described(world: Any) -> WorldShape:
    space, actions = world.observation_space, actions_of(world).names
    inputs = _kinds(observation_reader(space)(space.sample()))
    parts = space.spaces if isinstance(space, spaces.Dict) else {"observation": space}
    for key, part in parts.items():
        if key in inputs and isinstance(part, spaces.Discrete) and part.n <= _MOST_VALUES:
            inputs[key] = range(int(part.start), int(part.start + part.n))
    for key, words in labels_by_value(space, offered(world, "observation_labels") or {}):
        inputs[key] = list(words.values())
    inputs |= {"step": float, "reward": float, "legal": actions, "feature": object}
    return WorldShape(inputs, actions)


def _kinds(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _kind(it) for key, it in data.items()}


def _kind(it: Any) -> Any:
    if isinstance(it, list | tuple):
        is_of_objects = all(isinstance(each, Mapping) for each in it)
        return _merged(list(map(_kinds, it))) if is_of_objects else object
    return _kinds(it) if isinstance(it, Mapping) else str if isinstance(it, str | bool) else float
