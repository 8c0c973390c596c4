"""The best play on a board that is small enough to list every position."""

from functools import cache
from typing import Final

from soarlike.worlds.solving import Moves, best_values
from soarlike.worlds.tetris.board import PIECES, Well

# The boards to list multiply with every further cell.
MOST_CELLS: Final = 16
# Far more sweeps than the values need to settle.
_HORIZON: Final = 100_000

# A board, and the piece to place unless it is still to be drawn.
State = tuple[int, int | None]


@cache
def solve(width: int, height: int) -> dict[int, float]:
    """Return the most lines to be expected from each reachable board, before its piece is drawn."""
    if width * height > MOST_CELLS:
        raise ValueError(f"only boards of up to {MOST_CELLS} cells can be solved exactly")
    well, pieces = Well(width, height), range(len(PIECES))
    table: dict[State, Moves[State]] = {}
    waiting = [0]
    while waiting:
        if ((board := waiting.pop()), None) in table:
            continue
        draws = []
        for piece in pieces:
            placements = well.placements(board, piece)
            draws.append((1 / len(pieces), (board, piece), 0, not placements))
            if placements:
                table[board, piece] = {
                    number: [(1, (it.board, None), it.lines, False)]
                    for number, it in enumerate(placements)
                }
            waiting += [it.board for it in placements]
        table[board, None] = {0: draws}
    values = best_values(table, _HORIZON)
    return {board: value for (board, piece), value in values.items() if piece is None}
