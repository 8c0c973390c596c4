"""How a grid world describes itself, so that what an agent has learned can be drawn on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Cell = tuple[int, int]


class Atlas(NamedTuple):
    """The maps of a world whose x grows eastward and whose y grows northward.

    Attributes:
        views: For each map's title, the start that `reset` takes to put the agent in each cell.
        arrows: The direction of each action that is a move. Other actions are drawn by name.
        walls: Pairs of neighbouring cells with a wall between them.
        landmarks: The names of cells.
        pieces: In a map of the present moment, where the things that move are. The agent's is
            first.
    """

    views: Mapping[str, Mapping[Cell, object]]
    arrows: Mapping[str, Cell]
    walls: Sequence[tuple[Cell, Cell]] = ()
    landmarks: Mapping[Cell, str] = {}
    pieces: Mapping[str, Cell] = {}
