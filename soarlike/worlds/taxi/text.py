"""The world as plain text.

A cell shows its landmark (a stop's initial, or F for fuel), in brackets if the taxi is there.
``p`` marks the passenger and ``*`` the destination.
"""

from soarlike.worlds.taxi.grid import LANDMARKS, SIZE, STATION, STOPS, WALLS_EAST_OF, Cell
from soarlike.worlds.taxi.rules import ABOARD, STATUSES, TANK, State

_CELL_WIDTH = 5


def draw(state: State, status: int, steps: int, finite_fuel: bool) -> str:
    """Return the grid with north at the top, and the state in words beneath it."""
    edge = "  +" + "-" * (SIZE * (_CELL_WIDTH + 1) - 1) + "+"
    lines = [
        edge,
        *(_row(state, y) for y in reversed(range(SIZE))),
        edge,
        "   " + " ".join(f"{x:^{_CELL_WIDTH}}" for x in range(SIZE)).rstrip(),
        f"[ ] taxi, fuel {f'{state.fuel}/{TANK}' if finite_fuel else 'infinite'}",
        f" p  passenger {'aboard' if state.passenger == ABOARD else f'at {state.passenger}'}",
        f" *  destination {state.destination}",
        f"step {steps}, {STATUSES[status]}",
    ]
    return "\n".join(lines) + "\n"


def _row(state: State, y: int) -> str:
    row = f"{y} |"
    for x in range(SIZE):
        blocked = x == SIZE - 1 or (x, y) in WALLS_EAST_OF
        row += _cell(state, (x, y)) + ("|" if blocked else ":")
    return row


def _cell(state: State, cell: Cell) -> str:
    taxi = (state.x, state.y)
    passenger = "p" if cell == STOPS.get(state.passenger, taxi) else " "
    landmark = "F" if cell == STATION else LANDMARKS.get(cell, " ")[0].upper()
    destination = "*" if cell == STOPS[state.destination] else " "
    contents = passenger + landmark + destination
    return f"[{contents}]" if cell == taxi else f" {contents} "
