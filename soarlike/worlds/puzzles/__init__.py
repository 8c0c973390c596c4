"""Simulators of the bundled planning problems. They share no code with the planner."""

import re
from typing import Any

from soarlike.worlds.puzzles.blocks import Blocks
from soarlike.worlds.puzzles.navswitch import NavSwitch
from soarlike.worlds.puzzles.puzzle import PddlPuzzle, Puzzle
from soarlike.worlds.puzzles.warehouse import Warehouse

__all__ = ["LISTED", "NAMES", "Blocks", "NavSwitch", "Puzzle", "Warehouse", "named"]

_USUAL = {0: "a", 2: "cb"}
# A warehouse is named by the length of its shortest plan, and blocks as in the competition of 2000.
LISTED: dict[str, PddlPuzzle[Any]] = {
    "blocks-4-0": Blocks("a b c d", "dcba"),
    "blocks-5-0": Blocks("ceba d", "aebdc"),
    "blocks-6-0": Blocks("dac feb", "cbaefd"),
    "blocks-7-0": Blocks("egbafcd", "agdbcfe"),
    "blocks-8-0": Blocks("age dhf b c", "dfehcagb"),
    "blocks-9-0": Blocks("fgeaidhb c", "gdbcaifeh"),
    "warehouse-7": Warehouse((3, 4), (2, 3, "right"), _USUAL, {"ca": None}),
    "warehouse-14": Warehouse((3, 4), (1, 2, "left"), {0: "ba", 2: "c"}, {"abc": None}),
    "warehouse-16": Warehouse((4, 4), (2, 3, "right"), _USUAL, {"bca": None}),
    "warehouse-22": Warehouse((4, 4), (2, 3, "right"), _USUAL, {"c": 3}),
    "warehouse-50": Warehouse((4, 4), (1, 2, "left"), _USUAL, {"ac": 1}),
    "warehouse-81": Warehouse((4, 4), (0, 3, "left"), {0: "ac", 3: "eg"}, {"ae": 1, "cg": 3}),
    "warehouse-90": Warehouse((5, 8), (3, 7, "right"), {0: "da", 2: "cb"}, {"abcd": 1}),
    "warehouse-97": Warehouse((4, 8), (2, 3, "right"), _USUAL, {"ac": 1}),
    "warehouse-unsolvable": Warehouse(
        (3, 6), (0, 3, "left"), {0: "ac", 2: "eg"}, {"ae": 0, "gc": 2}
    ),
}
NAMES = [*LISTED, "nav-switch-20", "nav-switch-100", "nav-switch-500"]


def named(name: str) -> PddlPuzzle[Any] | None:
    """One of `NAMES`, or nav-switch of any size up to 9,999."""
    size = re.fullmatch(r"nav-switch-([1-9][0-9]{0,3})", name)
    return NavSwitch(int(size[1])) if size else LISTED.get(name)
