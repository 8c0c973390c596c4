"""soarlike check."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from soarlike.agent import Agent, inside
from soarlike.check import Checker, Finding
from soarlike.check.architecture import World
from soarlike.check.silencing import Comments
from soarlike.cli.loading import is_saved
from soarlike.commands.consulting import OWN_WORLD
from soarlike.errors import CommandError

_MOST_VALUES = 1000


@cache
def describe_world(name: str) -> World:
    """What a world can put on the input link, going by its spaces.

    Only --world can name a module, since the `world` command refuses to.
    """
    from soarlike.cli.worlds import named_world
    from soarlike.lab.parallel import Parallel

    with redirect_stdout(sys.stderr), closing(named_world(name)) as world:
        return _described_for_team(world) if isinstance(world, Parallel) else _described(world)


def _described_for_team(world: Any) -> World:
    """A thread may be shown what any of the world's agents sees."""
    from soarlike.lab.teams import Seat, common_input, scalars

    infos = world.reset(seed=0)[0][-1]
    members = getattr(world.env, "possible_agents", None) or world.env.agents
    seats = {str(it): _described(Seat(world, it)) for it in members}
    info = _kinds(_merged(list(map(scalars, infos.values()))))
    seen = {name: {**it.inputs, "info": info} for name, it in seats.items()}
    own = dict.fromkeys(("thread", "parent", "child", "effector", "team-feature"), str)
    inputs = _kinds(common_input(world)) | _merged(list(seen.values())) | own
    actions = dict.fromkeys(name for it in seats.values() for name in it.actions)
    inputs |= {"seen": seen, "team-reward": float, "legal": list(actions)}
    return World(inputs, list(actions))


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


def _described(world: Any) -> World:
    from gymnasium import spaces

    from soarlike.lab.link import actions_of, offered
    from soarlike.lab.observations import labels_by_value, observation_reader

    space, actions = world.observation_space, actions_of(world).names
    inputs = _kinds(observation_reader(space)(space.sample()))
    parts = space.spaces if isinstance(space, spaces.Dict) else {"observation": space}
    for key, part in parts.items():
        if key in inputs and isinstance(part, spaces.Discrete) and part.n <= _MOST_VALUES:
            inputs[key] = range(int(part.start), int(part.start + part.n))
    for key, words in labels_by_value(space, offered(world, "observation_labels") or {}):
        inputs[key] = list(words.values())
    inputs |= {"step": float, "reward": float, "legal": actions, "feature": object}
    return World(inputs, actions)


def _kinds(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _kind(it) for key, it in data.items()}


def _kind(it: Any) -> Any:
    if isinstance(it, list | tuple):
        is_of_objects = all(isinstance(each, Mapping) for each in it)
        return _merged(list(map(_kinds, it))) if is_of_objects else object
    return _kinds(it) if isinstance(it, Mapping) else str if isinstance(it, str | bool) else float


def check_agent(name: str, world: str | None, as_json: bool) -> int:
    findings = _findings(name, describe_world(world) if world and world != OWN_WORLD else None)
    if as_json:
        print(json.dumps({"findings": [_as_data(it) for it in findings]}, indent=2))
    elif findings:
        print(*findings, f"{len(findings)} finding{'s' * (len(findings) > 1)}", sep="\n\n")
    gc.freeze()  # Collecting all that was parsed would only delay the exit.
    return int(bool(findings))


def _findings(name: str, world: World | None) -> list[Finding]:
    if is_saved(name):
        return _findings_in_saved(name, world)
    report = Checker(describe_world).check(name, world=world)
    if not report.files:
        raise CommandError(report.findings[0].message, hint=report.findings[0].mend)
    return report.findings


def _findings_in_saved(name: str, world: World | None) -> list[Finding]:
    """Its rules are checked as they now are, and each finding is put where its rule was written."""
    agent, path = Agent.load(name), Path(f"{name} (exported).soar")
    texts = {path.resolve(): agent.export()}
    found: dict[object, Finding] = {}
    for it in Checker(describe_world).check(path, texts=texts, world=world or agent.world).findings:
        rule = inside(agent).kernel.rules.by_name.get(it.rule or "")
        if rule is None:
            found[it] = it
        elif place := rule.place:  # a rule that was learned has none
            comments = Comments(place.source)
            if not (comments.is_library or comments.silence(it.code, place)):
                found.setdefault((place, it.code, it.mend), replace(it, place=place))
    return list(found.values())


def _as_data(it: Finding) -> dict[str, object]:
    place = {"file": it.place.source.name, "line": it.place.line, "column": it.place.column}
    reason = {"rule": it.rule, "message": it.message, "mend": it.mend}
    return {"code": it.code, "severity": it.severity, **place, **reason}
