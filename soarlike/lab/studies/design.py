"""What an experiment asks for: its arms, their variants, and how they are evaluated."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from soarlike.errors import Place
from soarlike.lab.evaluation import Evaluation
from soarlike.lab.studies.toml import Table, Value

T = TypeVar("T")
Settings = dict[str, Value]


@dataclass(frozen=True)
class Arm:
    """One of the things compared. Each variant is some settings, applied after the arm's own."""

    name: str
    label: str
    # Arms are plotted with, and compared within, their group. By default all are in "".
    group: str
    agent: str
    world: str | None
    episodes: int
    max_steps: int | None
    commands: tuple[str, ...]
    settings: Settings
    variants: tuple[Settings, ...]
    # Every value that the file gives a setting, drawn or not, with the table and key that give it.
    mentions: tuple[tuple[str, Value, Table, str], ...]
    tables: tuple[Table, Table]

    def place(self, key: str) -> Place:
        """Where a key is written: in the arm's table, or else at the top of the file."""
        top, own = self.tables
        return (top if key in top.values and key not in own.values else own).place(key)


@dataclass(frozen=True)
class Scoring:
    """What a report means by a score. No run depends on it.

    `per` is "step" or "episode", or empty until the worlds have settled it. With `last`, so many
    episodes of training take the place of the greedy policy's.
    """

    per: str
    last: int | None

    @property
    def unit(self) -> str:
        return f"reward per {self.per}"


@dataclass(frozen=True)
class Design:
    name: str
    path: Path
    text: str
    title: str
    description: str
    seeds: range
    baseline: str
    evaluation: Evaluation
    scoring: Scoring
    arms: tuple[Arm, ...]
    quick: bool

    def baseline_for(self, arm: Arm) -> str:
        """The study's baseline if that is in the arm's group, or else the group's first arm."""
        peers = [it.name for it in self.arms if it.group == arm.group]
        return self.baseline if self.baseline in peers else peers[0]


def overlay(under: Mapping[str, T], over: Mapping[str, T]) -> dict[str, T]:
    """Merge so that all of `over` comes last, since `goals.threshold` undoes `root.threshold`."""
    return {name: value for name, value in under.items() if name not in over} | dict(over)


def combinations(grid: Mapping[str, Sequence[Value]], sample: int | None) -> list[Settings]:
    """The grid's combinations, or so many of them. A larger sample begins with a smaller one."""
    if not grid:
        return []
    size = math.prod(map(len, grid.values()))
    if sample is None or sample >= size:
        return [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    drawn: dict[int, None] = {}
    draws = itertools.count()
    while len(drawn) < sample:
        # A hash, unlike the methods of `random`, is the same in every version of Python.
        digest = hashlib.shake_256(str(next(draws)).encode()).digest(size.bit_length() // 8 + 9)
        drawn[int.from_bytes(digest) % size] = None
    return [_combination(grid, number) for number in drawn]


def _combination(grid: Mapping[str, Sequence[Value]], number: int) -> Settings:
    chosen = {}
    for name in sorted(grid):
        number, index = divmod(number, len(grid[name]))
        chosen[name] = grid[name][index]
    return {name: chosen[name] for name in grid}


def spell(settings: Mapping[str, Value]) -> str:
    """Settings on one line, as TOML would have their values."""
    return ", ".join(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in settings.items())
