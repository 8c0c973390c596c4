"""The maps, and what an action does to a peasant. Cells are (row, column) from the north-west."""

from functools import cache
from typing import Final, NamedTuple

from soarlike.worlds.atlas import Cell

HEADINGS: Final = {"north": (-1, 0), "south": (1, 0), "east": (0, 1), "west": (0, -1)}
ACTIONS: Final = (*HEADINGS, "rest", "pickup", "dropoff")
REST, PICKUP, DROPOFF = 4, 5, 6

# What a cell offers, and but for the last what a peasant may carry.
KINDS: Final = ("nothing", "wood", "gold", "base")
NOTHING, WOOD, GOLD, BASE = range(4)

STEP_REWARD, COLLISION_REWARD = -1, -5
SLIP: Final = 0.1
GATHERING_STEPS: Final = (4, 5)


class Layout(NamedTuple):
    rows: int
    columns: int
    base: Cell
    forests: tuple[Cell, ...]
    mines: tuple[Cell, ...]
    starts: tuple[Cell, ...]
    # Of each resource.
    quota: int

    def cells(self) -> list[Cell]:
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    def kind_at(self, cell: Cell) -> int:
        if cell == self.base:
            return BASE
        return WOOD if cell in self.forests else GOLD if cell in self.mines else NOTHING

    def places(self) -> dict[str, Cell]:
        forests = {f"forest-{number}": it for number, it in enumerate(self.forests, 1)}
        mines = {f"mine-{number}": it for number, it in enumerate(self.mines, 1)}
        return {"base": self.base} | forests | mines

    def moved(self, cell: Cell, down: int, right: int) -> Cell:
        row, column = cell[0] + down, cell[1] + right
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else cell


_CROWD: Final = tuple((row, column) for row in range(7, 10) for column in range(4, 9))
MAPS: Final = {
    "corridor": Layout(1, 4, (0, 1), ((0, 0),), ((0, 3),), ((0, 1), (0, 2)), 2),
    "square": Layout(3, 3, (2, 1), ((0, 0),), ((0, 2),), ((2, 0), (2, 2)), 2),
    "large": Layout(12, 12, (6, 6), ((1, 1), (10, 10)), ((1, 10), (10, 1)), _CROWD, 10),
}


class Peasant(NamedTuple):
    cell: Cell
    load: int = NOTHING
    # The steps until it has gathered a load. Meanwhile its actions do nothing.
    busy: int = 0


class Outcome(NamedTuple):
    chance: float
    peasant: Peasant
    delivered: int = NOTHING


def delivery_reward(stochastic: bool) -> int:
    return 3 if stochastic else 1


@cache
def outcomes(name: str, stochastic: bool, it: Peasant, action: int) -> tuple[Outcome, ...]:
    """All that may come of an action on the map with this name. Peasants never block each other."""
    layout = MAPS[name]
    kind = layout.kind_at(it.cell)
    if it.busy:
        return (Outcome(1, Peasant(it.cell, kind if it.busy == 1 else NOTHING, it.busy - 1)),)
    if action < REST:
        down, right = HEADINGS[ACTIONS[action]]
        slips = [(SLIP / 2, right, down), (SLIP / 2, -right, -down)] * stochastic
        ways = [(1 - SLIP * stochastic, down, right), *slips]
        return tuple(Outcome(p, it._replace(cell=layout.moved(it.cell, *way))) for p, *way in ways)
    if action == PICKUP and it.load == NOTHING and kind in (WOOD, GOLD):
        if not stochastic:
            return (Outcome(1, it._replace(load=kind)),)
        chance = 1 / len(GATHERING_STEPS)
        return tuple(Outcome(chance, it._replace(busy=steps)) for steps in GATHERING_STEPS)
    if action == DROPOFF and kind == BASE:
        return (Outcome(1, Peasant(it.cell), it.load),)
    return (Outcome(1, it),)
