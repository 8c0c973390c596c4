"""Finds the world that an experiment names. A name cannot choose a module to import."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from soarlike.errors import CommandError, did_you_mean
from soarlike.lab.link import World, WorldFactory
from soarlike.worlds import BUNDLED


def find_world(name: str, own: Mapping[str, WorldFactory]) -> dict[str, WorldFactory]:
    """The factory that a worker must be given, by name. A bundled world needs none."""
    if name in own:
        if not callable(own[name]):
            hint = "Give its class, or a function that makes a new one for each run."
            raise CommandError(f"the world {name} is not a factory", hint=hint)
        return {name: own[name]}
    if name in BUNDLED:
        return {}
    if ":" in name:
        hint = "A file imports nothing. Name the world, and add --world NAME=module:factory."
        raise CommandError(f"the name of a world cannot have a colon, as {name} does", hint=hint)
    if name not in gymnasium.registry:
        known = [*own, *BUNDLED]
        hint = did_you_mean(name, [*known, *gymnasium.registry]) or did_you_mean(name, known)
        raise CommandError(f"there is no world called {name}", hint=hint)
    # A worker's registry lacks what the user has added to this one, so the entry itself travels.
    spec = gymnasium.registry[name]
    with _explained(spec):
        entry = spec.entry_point
        creator = load_env_creator(entry) if isinstance(entry, str) else entry
    return {name: partial(_make_registered, spec, creator)}


def build_world(name: str, found: Mapping[str, WorldFactory]) -> World:
    return (found[name] if found else BUNDLED[name])()


def _make_registered(spec: EnvSpec, creator: Any) -> World:
    """The creator is given as code, not by name, so that a run's fingerprint covers it."""
    with _explained(spec):
        return gymnasium.make(replace(spec, entry_point=creator))


@contextmanager
def _explained(spec: EnvSpec) -> Iterator[None]:
    try:
        yield
    except (gymnasium.error.Error, ImportError) as error:
        raise CommandError(f"Gymnasium cannot make {spec.id}: {error}") from None
