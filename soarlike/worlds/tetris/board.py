"""The rules of Tetris, the features of a placement, and search over them.

A board is one integer. Cell (x, y), with y counted from the floor, is bit y * (width + 1) + x.
The spare bit that ends each row stands for the walls, and catches the carry out of a full row.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

PIECES: Final = {
    "I": "####",
    "O": "##/##",
    "T": "###/.#.",
    "S": ".##/##.",
    "Z": "##./.##",
    "J": "#../###",
    "L": "..#/###",
}
FEATURES: Final = (
    "landing-height",
    "eroded-cells",
    "row-transitions",
    "column-transitions",
    "holes",
    "wells",
)
# A search scores the end of the game at this much for each cell: more than a hole costs.
_LOSS_PER_CELL: Final = -5.0


# The debugger copies worlds, and compiled code cannot copy an attribute that is Final.
@final
@mypyc_attr(serializable=True)
class Move:
    """A piece on the floor. Its number is its clockwise turns times the width, plus its column."""

    def __init__(self, number: int, cells: int, height: int) -> None:
        self.number = number
        self.cells = cells
        self.height = height


@final
@mypyc_attr(serializable=True)
class Placement:
    """Where a move leads, with Dellacherie's features.

    The landing height is that of the piece's middle, in half cells. The eroded cells are the lines
    times the piece's own cells in them. The other four are of the board once it is cleared.
    """

    def __init__(self, well: Well, board: int, move: Move, row: int) -> None:
        stride = well.stride
        cells = move.cells << row * stride
        board |= cells
        lines = own = 0
        while full := (board + well.left_edge) & well.walls:
            above = full.bit_length()
            below = above - stride
            own += (cells >> below & well.floor).bit_count()
            board = board >> above << below | board & (1 << below) - 1
            lines += 1
        walled = board | well.walls
        on_the_left = walled << 1 | 1
        wells = 0
        flanked = on_the_left & walled >> 1 & ~walled
        while flanked:
            wells += flanked.bit_count()
            flanked &= flanked >> stride
        self.move = move
        self.board = board
        self.lines = lines
        self.landing_height = 2 * row + move.height
        self.eroded_cells = lines * own
        self.row_transitions = ((walled ^ on_the_left) & well.whole).bit_count()
        self.column_transitions = (board ^ (board << stride | well.floor)).bit_count()
        self.holes = (well.shadow(board) ^ board).bit_count()
        self.wells = wells

    def features(self) -> tuple[int, ...]:
        """In the order of `FEATURES`."""
        transitions = self.row_transitions, self.column_transitions
        return self.landing_height, self.eroded_cells, *transitions, self.holes, self.wells

    def merit(self) -> float:
        """The part of the score that the move earns, whatever becomes of the board."""
        return self.eroded_cells - self.landing_height / 2

    def score(self) -> float:
        """The features, by Dellacherie's weights."""
        transitions = self.row_transitions + self.column_transitions
        return self.merit() - (transitions + 4 * self.holes + self.wells)


@final
@mypyc_attr(serializable=True)
class Well:
    """The space in which the game is played. Pieces are numbered in the order of `PIECES`."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.stride = width + 1
        self.floor = (1 << width) - 1
        self.whole = (1 << height * self.stride) - 1
        self.left_edge = sum(1 << y * self.stride for y in range(height))
        self.walls = self.left_edge << width
        self.moves = [self._moves(it.split("/")) for it in PIECES.values()]

    def placements(self, board: int, piece: int) -> list[Placement]:
        """Drop a piece in each way that leaves it within the well before any line is cleared."""
        shadow = self.shadow(board)
        found = []
        for move in self.moves[piece]:
            row, cells = 0, move.cells
            while cells & shadow:
                row += 1
                cells <<= self.stride
            if row + move.height <= self.height:
                found.append(Placement(self, board, move, row))
        return found

    def shadow(self, board: int) -> int:
        """The filled cells, and all below them."""
        shift = self.stride
        while lowered := board >> shift:
            board |= lowered
            shift *= 2
        return board

    def stack(self, board: int) -> int:
        """The height of the highest column."""
        return -(-board.bit_length() // self.stride)

    def rows(self, board: int) -> list[list[int]]:
        """A 1 for each filled cell and a 0 for each empty one, from the top row down."""
        starts = range((self.height - 1) * self.stride, -1, -self.stride)
        return [[board >> start + x & 1 for x in range(self.width)] for start in starts]

    def _moves(self, rows: list[str]) -> list[Move]:
        shapes: list[list[str]] = []
        while rows not in shapes:
            shapes.append(rows)
            rows = ["".join(row[x] for row in reversed(rows)) for x in range(len(rows[0]))]
        return [
            Move(turns * self.width + column, self._cells(shape) << column, len(shape))
            for turns, shape in enumerate(shapes)
            for column in range(self.width - len(shape[0]) + 1)
        ]

    def _cells(self, rows: list[str]) -> int:
        return sum(
            1 << y * self.stride + x
            for y, row in enumerate(reversed(rows))
            for x, mark in enumerate(row)
            if mark == "#"
        )


def shortlist(placements: list[Placement], length: int) -> list[Placement]:
    """Those of highest score, the best first. Equals keep their order."""
    return sorted(placements, key=Placement.score, reverse=True)[:length]


def look_ahead(well: Well, placement: Placement, depth: int, breadth: int) -> float:
    """The expected score after `depth` pieces, of which this is the first.

    The later pieces are unknown. Each is placed at its best, but only a shortlist of `breadth`
    placements is searched further.
    """
    if depth == 1:
        return placement.score()
    total = 0.0
    for piece in range(len(PIECES)):
        following = well.placements(placement.board, piece)
        if depth > 2:
            following = shortlist(following, breadth)
        if following:
            total += max([look_ahead(well, it, depth - 1, breadth) for it in following])
        else:
            total += _LOSS_PER_CELL * well.width * well.height
    return placement.merit() + total / len(PIECES)


def work(well: Well, depth: int, breadth: int) -> int:
    """The most moves that `look_ahead` can try."""
    if depth == 1:
        return 0
    return sum(map(len, well.moves)) + len(PIECES) * breadth * work(well, depth - 1, breadth)
