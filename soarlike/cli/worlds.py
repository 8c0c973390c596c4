"""Finds the world for a command. Only its own --world option may name a module to import."""

from __future__ import annotations

import inspect
import os
import pkgutil
import sys
from pathlib import Path

import gymnasium

from soarlike.agent import Agent, inside
from soarlike.commands.consulting import OWN_WORLD
from soarlike.errors import CommandError, did_you_mean
from soarlike.lab.link import World, WorldFactory, make_world
from soarlike.lab.parallel import as_world
from soarlike.lab.training import planning_world


def open_world(option: str | None, agent: Agent, agent_name: str) -> World:
    """The world that --world names, or else the agent's own."""
    name, consultant = option or agent.world, inside(agent).session.consultant
    if name == OWN_WORLD or (name is None and consultant.has_problem()):
        return planning_world(agent)
    if option is not None:
        return named_world(option)
    if agent.world is None:
        hint = (
            "Give one, as in --world CliffWalking-v1, or put a line `world NAME` in its file.\n"
            "For a class of your own, give --world module:Class to each command."
        )
        raise CommandError(f"{agent_name} names no world", hint=hint)
    return make_world(agent.world)


def is_imported(option: str) -> bool:
    """Whether --world names a module. No file may, so it must be given to each command."""
    return ":" in option


def remember_world(agent: Agent, option: str | None) -> list[str]:
    """Make the world of --world the agent's own. Returns the options that it still needs."""
    if option is None:
        if agent.world is None and inside(agent).session.consultant.has_problem():
            inside(agent).session.world = OWN_WORLD
        return []
    inside(agent).session.world = None if is_imported(option) else option
    return ["--world", option] * is_imported(option)


def named_world(option: str) -> World:
    """A bundled name, a Gymnasium id, `module:factory`, or `module:id` for one it registers."""
    if not is_imported(option):
        return _unimported(option)
    if name := registered_id(option):
        return make_world(name)
    world: object = as_world(import_factory(option)())
    if not isinstance(world, gymnasium.Env):
        raise CommandError(f"{option} gives a {type(world).__name__}, not a gymnasium.Env")
    return world


def registered_id(option: str) -> str | None:
    """Import the module of `module:name`. Returns the name if it is an id, and not a factory's."""
    module, _, name = option.partition(":")
    if module.endswith(".py") and os.path.isfile(module):
        hint = f"Write {Path(module).stem}:{name}, and work in the folder that holds the file."
        raise CommandError(f"{module} is a file's name, not a module's", hint=hint)
    _resolve(f"{module}:", option)
    return name if name in gymnasium.registry or "-" in name else None


def _unimported(option: str) -> World:
    hint = f"Name its class or function too, as in {Path(option).stem}:MyWorld."
    if option.endswith(".py"):
        raise CommandError(f"{option} is a file, not a world", hint=hint)
    try:
        return make_world(option)
    except CommandError as error:
        if os.path.isfile(f"{option}.py"):
            error.hint = f"There is a module {option}. {hint}"
        error.hint = error.hint or "For a class of your own, write module:Class."
        raise


def import_factory(target: str) -> WorldFactory:
    factory = _resolve(target, target)
    if not callable(factory):
        raise CommandError(f"{target} is not a class or function that makes a world")
    try:
        inspect.signature(factory).bind()
    except TypeError as error:
        hint = "Write a function that takes none and makes the world."
        raise CommandError(f"{target} needs arguments: {error}", hint=hint) from None
    except ValueError:
        pass  # it has no signature to check
    return factory


def _resolve(target: str, option: str) -> object:
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        hint = ""
        if isinstance(error, AttributeError) and error.name and inspect.ismodule(error.obj):
            hint = did_you_mean(error.name, dict(inspect.getmembers(error.obj, callable)))
        raise CommandError(f"cannot import the world {option}: {error}", hint=hint) from None
