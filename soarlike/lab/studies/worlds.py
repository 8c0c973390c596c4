"""Finds the world that an experiment names. A name cannot choose a module to import."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from soarlike.errors import CommandError, did_you_mean
from soarlike.lab.link import World, WorldFactory, make_world
from soarlike.lab.parallel import as_world, make_registered, registered
from soarlike.worlds import BUNDLED, peasants


def find_world(name: str, own: Mapping[str, WorldFactory]) -> dict[str, WorldFactory]:
    """The factory that a worker must be given, by name. A bundled world needs none."""
    if name in own:
        if not callable(own[name]):
            hint = "Give its class, or a function that makes a new one for each run."
            raise CommandError(f"the world {name} is not a factory", hint=hint)
        return {name: own[name]}
    if name in BUNDLED or name in peasants.NAMED:
        return {}
    if ":" in name:
        hint = "A file imports nothing. Name the world, and add --world NAME=module:factory."
        raise CommandError(f"the name of a world cannot have a colon, as {name} does", hint=hint)
    if name not in gymnasium.registry:
        if name in registered():
            return {name: partial(make_registered, registered()[name])}
        known = [*own, *BUNDLED]
        hint = did_you_mean(name, [*known, *peasants.NAMED, *gymnasium.registry]) or (
            f"Add your own with --world {name}=module:factory.\n{did_you_mean(name, known)}"
        )
        raise CommandError(f"there is no world called {name}", hint=hint)
    make_world(name).close()  # which says why, if Gymnasium cannot make it
    # A worker's registry lacks what the user has added to this one, so the entry itself travels.
    # Its creator goes as code, not by name, so that a run's fingerprint covers it.
    spec = gymnasium.registry[name]
    entry = spec.entry_point
    creator = load_env_creator(entry) if isinstance(entry, str) else entry
    return {name: partial(_make_registered, spec, creator)}


def build_world(name: str, found: Mapping[str, WorldFactory]) -> World:
    world: World = as_world(found[name]()) if found else make_world(name)
    return world


def _make_registered(spec: EnvSpec, creator: Any) -> World:
    return gymnasium.make(replace(spec, entry_point=creator))
