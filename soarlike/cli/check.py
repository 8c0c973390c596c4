"""soarlike check."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from soarlike.check import Checker, Finding, World

_MOST_VALUES = 1000


def describe_world(name: str) -> World:
    """What a world can put on the input link, going by its spaces."""
    from gymnasium import spaces

    from soarlike.lab.link import actions_of, make_world, offered
    from soarlike.lab.observations import observation_reader

    world = make_world(name)
    space, actions = world.observation_space, actions_of(world).names
    inputs = _kinds(observation_reader(space)(space.sample()))
    labels = offered(world, "observation_labels") or {}
    parts = space.spaces if isinstance(space, spaces.Dict) else {"observation": space}
    for key, part in parts.items():
        if key in inputs and isinstance(part, spaces.Discrete) and part.n <= _MOST_VALUES:
            inputs[key] = list(labels.get(key) or range(int(part.start), int(part.start + part.n)))
    inputs |= {"step": float, "reward": float, "legal": actions, "feature": object}
    return World(inputs, actions)


def _kinds(data: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _kinds(it) if isinstance(it, Mapping) else str if isinstance(it, str) else float
        for key, it in data.items()
    }


def check_agent(name: str, world: str | None, as_json: bool) -> int:
    findings = Checker(describe_world).check(name, world=world).findings
    if as_json:
        print(json.dumps({"findings": [_as_data(it) for it in findings]}, indent=2))
    elif findings:
        print(*findings, f"{len(findings)} finding{'s' * (len(findings) > 1)}", sep="\n\n")
    return int(bool(findings))


def _as_data(it: Finding) -> dict[str, object]:
    place = {"file": it.place.source.name, "line": it.place.line, "column": it.place.column}
    reason = {"rule": it.rule, "message": it.message, "mend": it.mend}
    return {"code": it.code, "severity": it.severity, **place, **reason}
