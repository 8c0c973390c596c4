"""The map. x grows eastward and y northward, from (0, 0) in the south-west corner."""

from typing import Final

Cell = tuple[int, int]

SIZE: Final = 5
CELLS: Final = tuple((x, y) for x in range(SIZE) for y in range(SIZE))
STOPS: Final = {"red": (0, 4), "green": (4, 4), "yellow": (0, 0), "blue": (3, 0)}
STATION: Final = (2, 1)
LANDMARKS: Final = {cell: name for name, cell in STOPS.items()} | {STATION: "station"}
WALLS_EAST_OF: Final = ((0, 0), (0, 1), (1, 3), (1, 4), (2, 0), (2, 1))


def neighbour(cell: Cell, east: int, north: int) -> Cell:
    """Return where a move of one cell ends. A wall or the edge leaves it where it began."""
    x, y = cell
    target = (x + east, y + north)
    walled = east != 0 and min(cell, target) in WALLS_EAST_OF
    return cell if walled or target not in CELLS else target
