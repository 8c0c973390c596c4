"""How a grid world describes itself, so that what an agent has learned can be drawn on it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Cell = tuple[int, int]


class Atlas(NamedTuple):
    """The maps of a world whose x grows eastward and whose y grows northward."""

    views: Mapping[str, Mapping[Cell, object]]
    """For each map's title, the start that `reset` takes to put the agent in each cell."""
    arrows: Mapping[str, Cell]
    """The direction of each action that is a move. Other actions are drawn by name."""
    walls: Sequence[tuple[Cell, Cell]] = ()
    """Pairs of neighbouring cells with a wall between them."""
    landmarks: Mapping[Cell, str] = {}
    """The names of cells."""
    pieces: Mapping[str, Cell] = {}
    """In a map of the present moment, where the things that move are. The agent's is first."""
