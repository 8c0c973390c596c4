"""Writes a first agent for a world, with comments that say what its rules can see and do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from soarlike import bundled, templates
from soarlike.lab.link import World, actions_of, offered
from soarlike.lab.observations import ARRAYS, feature_reader, observation_reader, parts_of
from soarlike.language.lexer import spell
from soarlike.worlds.coding import TileSpace, is_continuous

# With more attributes than this, the template tests ^feature instead.
_MOST_TESTED = 12
_MOST_LISTED = 20

# The path to an attribute, its space, and its place if that is an array.
_Leaf = tuple[tuple[str, ...], spaces.Space[Any], int]


def starter(name: str, world: World, world_name: str | None, command: str) -> str:
    """The text of a rule file. `command` is the one that trains it."""
    space, actions = world.observation_space, actions_of(world).names
    observation_reader(space)  # refuses what the link would
    leaves = list(_leaves(space, () if isinstance(space, spaces.Dict) else ("observation",)))
    is_tiled = isinstance(space, TileSpace) or any(is_continuous(it) for _, it, _ in leaves)
    if is_tiled:
        feature_reader(space)
    labels: Mapping[str, Sequence[str]] = offered(world, "observation_labels") or {}
    listed = [
        (_path(path), _listed(labels[path[0]]) if path[0] in labels else _values(part, at))
        for path, part, at in leaves
    ]
    is_plain = all(word.isprintable() for path, _, _ in leaves for word in path)
    uses_features = is_tiled or not is_plain or not 0 < len(leaves) <= _MOST_TESTED
    # The settings and the first value are those of the bundled agent that suits the world.
    model = bundled.rule_files()["tiled" if is_tiled else "tabular"].read_text(encoding="utf-8")
    environment = templates.environment("soarlike.lab")
    environment.finalize = lambda value: " ".join(str(value).splitlines())  # a comment stays one
    return environment.get_template("starter.soar.jinja").render(
        name=_word(name),
        world=world_name,
        command=command,
        listed=listed[:_MOST_LISTED],
        unlisted=len(listed[_MOST_LISTED:]),
        actions=_listed(actions),
        is_tiled=is_tiled,
        uses_features=uses_features,
        settings=model.partition("source features")[2].partition("sp {")[0].strip().splitlines(),
        tests=_tests([path for path, _, _ in leaves] or [("feature",)]),
        initial=re.findall(r"<o> = (\S+)\)", model)[0],
    )


def _tests(paths: list[tuple[str, ...]]) -> list[str]:
    """Each attribute has a variable that is named after it, and is no other's."""
    taken, tests = {"s", "o", "in", "action"}, []
    for path in paths:
        variable = _word(path[-1])
        while variable in taken:
            variable += "*"
        taken.add(variable)
        tests.append(f"^{_path(path)} <{variable}>")
    return tests


def _leaves(space: spaces.Space[Any], path: tuple[str, ...]) -> Iterator[_Leaf]:
    if isinstance(space, TileSpace) and path == ("observation",):
        return
    if isinstance(space, spaces.Discrete | spaces.Text) or space.shape == ():
        yield path, space, 0
    elif isinstance(space, ARRAYS):
        for at in range(int(np.prod(space.shape))):
            yield (*path, f"item-{at}"), space, at
    else:
        for _, name, part in parts_of(space):
            yield from _leaves(part, (*path, name))


def _values(space: spaces.Space[Any], at: int) -> str:
    if isinstance(space, spaces.Discrete):
        return f"{space.start} to {space.start + space.n - 1}"
    if isinstance(space, spaces.MultiDiscrete):
        return f"{space.start.flat[at]} to {(space.start + space.nvec).flat[at] - 1}"
    if isinstance(space, spaces.Box):
        kind = "a float from " if is_continuous(space) else ""
        return f"{kind}{space.low.flat[at]:g} to {space.high.flat[at]:g}"
    return "text" if isinstance(space, spaces.Text) else "0 or 1"


def _listed(names: Sequence[str | int]) -> str:
    words = [spell(it) if isinstance(it, str) else str(it) for it in names]
    return " ".join(words if len(words) <= _MOST_LISTED else [*words[:3], "...", words[-1]])


def _path(path: tuple[str, ...]) -> str:
    return ".".join(map(spell, path))


def _word(text: str) -> str:
    """Something like `text` that can be part of a rule's name, or a variable."""
    word = re.sub(r"[^A-Za-z0-9_]+", "-", text).strip("-")
    return word if word[:1].isalpha() else f"x{word}"
