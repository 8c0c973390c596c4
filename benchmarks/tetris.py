"""The lines that Dellacherie's weights clear with no look-ahead: `python benchmarks/tetris.py`."""

import random
import time

from soarlike.lab.reports.estimates import estimate
from soarlike.worlds.tetris.board import PIECES, Well, shortlist
from soarlike.worlds.tetris.solver import solve

GAMES = {(4, 4): 20_000, (10, 8): 1000, (10, 10): 200}


def play(well: Well, chance: random.Random) -> int:
    board = lines = 0
    while placements := well.placements(board, chance.randrange(len(PIECES))):
        [best] = shortlist(placements, 1)
        board, lines = best.board, lines + best.lines
    return lines


def main() -> None:
    values = solve(4, 4)
    print(f"4x4 has {len(values):,} boards, and the optimum is {values[0]:.4f}")
    for (width, height), games in GAMES.items():
        well, chance, started = Well(width, height), random.Random(0), time.process_time()
        lines = estimate([play(well, chance) for _ in range(games)])
        assert lines is not None
        words = "{n:,} games: mean {mean:.2f} ({low:.2f} to {high:.2f}), sd {sd:.2f}"
        print(f"{width}x{height}, {words.format(**lines)}, {time.process_time() - started:.0f} s")


if __name__ == "__main__":
    main()
