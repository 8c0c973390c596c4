"""The board as text or as an RGB picture, with the piece above it and notes beside it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from soarlike.worlds.tetris.board import PIECES

Rows = Sequence[Sequence[int]]

_SKY, _PIECE = 2, 3
_MARKS: Final = ".# @"
_COLOURS: Final = ("#eef0f3", "#46526a", "#ffffff", "#ffb400")
# Sides are then multiples of 16 pixels, as video encoders prefer.
_PIXELS_PER_CELL: Final = 48
# The notes have a margin of half the picture's height, and grow with it.
_POINTS_PER_CELL: Final = 8


def text(board: Rows, piece: str, notes: Sequence[str]) -> str:
    """Return a line for each row."""
    rows = [" ".join(_MARKS[it] for it in row) for row in _cells(board, piece)]
    return "".join(
        f"{row}   {note}".rstrip() + "\n" for row, note in zip_longest(rows, notes, fillvalue="")
    )


def picture(board: Rows, piece: str, notes: Sequence[str]) -> NDArray[np.uint8]:
    """Return an array of rows, columns and (red, green, blue)."""
    # Matplotlib is slow to import, and most runs never draw.
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure

    cells = _cells(board, piece)
    width, height = len(cells[0]), len(cells)
    margin = (height + 1) // 2
    figure = Figure((width + margin + 1, height + 1), dpi=_PIXELS_PER_CELL)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.pcolormesh(cells, cmap=ListedColormap(_COLOURS), vmin=0, vmax=_PIECE, ec="white", lw=3)
    axes.set(xlim=(-0.5, width + margin + 0.5), ylim=(height + 0.5, -0.5))
    axes.set_axis_off()
    size = _POINTS_PER_CELL * margin
    axes.text(width + 0.5, 2.1, "\n".join(notes), size=size, va="top", linespacing=1.6)
    canvas: Any = FigureCanvasAgg(figure)  # Matplotlib leaves this class's methods untyped.
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[:, :, :3].copy()


def _cells(board: Rows, piece: str) -> Rows:
    sky = [[_SKY] * len(board[0]) for _ in range(2)]
    for row, marks in zip(sky, PIECES[piece].split("/"), strict=False):
        row[: len(marks)] = [_PIECE if it == "#" else _SKY for it in marks]
    return [*sky, *board]
