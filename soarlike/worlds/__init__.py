"""Gymnasium environments and their exact solvers. They know nothing of agents."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

import gymnasium

from soarlike.worlds.atlas import Atlas
from soarlike.worlds.coding import Bins, Tiles
from soarlike.worlds.gifts import GiftsEnv
from soarlike.worlds.puzzles import LISTED, NavSwitch
from soarlike.worlds.puzzles.env import PuzzleEnv
from soarlike.worlds.selection import SelectionEnv
from soarlike.worlds.taxi import FickleTaxiEnv, TaxiEnv
from soarlike.worlds.tetris import TetrisEnv, TimedTetrisEnv

__all__ = ["BUNDLED", "Atlas", "Bins", "Tiles"]

BUNDLED: Mapping[str, Callable[..., gymnasium.Env[Any, Any]]] = MappingProxyType(
    {
        "taxi": partial(TaxiEnv, finite_fuel=True),
        "taxi-infinite": partial(TaxiEnv, finite_fuel=False),
        "taxi-fickle": FickleTaxiEnv,
        "gifts": GiftsEnv,
        "tetris": TetrisEnv,
        "tetris-4x4": partial(TetrisEnv, 4, 4),
        "tetris-timed": TimedTetrisEnv,
        "selection": SelectionEnv,
        "blocks": partial(PuzzleEnv, LISTED["blocks-4-0"]),
        "warehouse": partial(PuzzleEnv, LISTED["warehouse-22"]),
        "nav-switch": partial(PuzzleEnv, NavSwitch(20)),
        "nav-switch-slippery": partial(PuzzleEnv, NavSwitch(20), slip=0.1),
    }
)
"""A factory for each world, by name. Every factory accepts ``render_mode``."""
