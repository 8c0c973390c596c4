"""The world as an RGB picture.

It is drawn on an Agg canvas of its own, so it needs no display and leaves pyplot alone.
Lengths are in cells, and the centre of cell (x, y) is the point (x, y).
"""

from typing import Any, Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Polygon, Rectangle, Wedge
from numpy.typing import NDArray

from soarlike.worlds.taxi.grid import CELLS, SIZE, STATION, STOPS, WALLS_EAST_OF
from soarlike.worlds.taxi.rules import ABOARD, DELIVERED, RUNNING, STATUSES, TANK, State

# The picture is 6 by 7 cells, so both sides are multiples of 16 pixels, as video encoders prefer.
_PIXELS_PER_CELL: Final = 96
_LEFT, _RIGHT, _BOTTOM, _TOP = -1.0, SIZE, -1.5, SIZE + 0.5
_NEAR_EDGE, _FAR_EDGE = -0.5, SIZE - 0.5

_PAPER, _ROAD, _INK, _FAINT = "#ffffff", "#eef0f3", "#222a35", "#737d8c"
_CAB, _GLASS, _FUEL, _SPENT = "#ffb400", "#e4f3ff", "#6b4fbb", "#d9dde3"
_STRONG: Final = {"red": "#c92f36", "green": "#1d8348", "yellow": "#8f7400", "blue": "#1f66c9"}
_PALE: Final = {"red": "#fbd3d3", "green": "#c9ecd3", "yellow": "#fdf3ae", "blue": "#cde1fb"}
_STATION_TILE: Final = "#e2daf7"


def draw(state: State, status: int, steps: int, finite_fuel: bool) -> NDArray[np.uint8]:
    """Return the picture as an array of rows, columns and (red, green, blue)."""
    figure = Figure((_RIGHT - _LEFT, _TOP - _BOTTOM), dpi=_PIXELS_PER_CELL, facecolor=_PAPER)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(_LEFT, _RIGHT), ylim=(_BOTTOM, _TOP))
    axes.set_axis_off()

    _streets(axes)
    _walls(axes)
    _fare(axes, state)
    _taxi(axes, state.x, state.y, occupied=state.passenger == ABOARD)
    _heading(axes, state, status, steps)
    _gauge(axes, state.fuel, finite_fuel)

    canvas: Any = FigureCanvasAgg(figure)  # Matplotlib leaves this class's methods untyped.
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[:, :, :3].copy()


def _streets(axes: Axes) -> None:
    tiles = {cell: _PALE[name] for name, cell in STOPS.items()} | {STATION: _STATION_TILE}
    for x, y in CELLS:
        _box(axes, x, y, 0.95, 0.95, tiles.get((x, y), _ROAD))
    for name, (x, y) in STOPS.items():
        _label(axes, x, y - 0.36, name, _STRONG[name], size=9, weight="bold")
    x, y = STATION
    _label(axes, x, y - 0.36, "station", _FUEL, size=9, weight="bold")
    _pump(axes, x - 0.35, y + 0.3)
    for index in range(SIZE):
        _label(axes, index, _NEAR_EDGE - 0.18, str(index), _FAINT, size=9)
        _label(axes, _NEAR_EDGE - 0.18, index, str(index), _FAINT, size=9)


def _walls(axes: Axes) -> None:
    corner = (_NEAR_EDGE, _NEAR_EDGE)
    axes.add_patch(
        Rectangle(corner, SIZE, SIZE, fill=False, edgecolor=_INK, linewidth=5, joinstyle="round")
    )
    for x, y in WALLS_EAST_OF:
        axes.plot([x + 0.5] * 2, [y - 0.5, y + 0.5], color=_INK, lw=5, solid_capstyle="round")


def _fare(axes: Axes, state: State) -> None:
    """Draw the passenger and the flag in a cell's top corners, where the taxi cannot hide them."""
    x, y = STOPS[state.destination]
    _flag(axes, x + 0.22, y + 0.29, _STRONG[state.destination])
    if state.passenger != ABOARD:
        x, y = STOPS[state.passenger]
        _person(axes, x - 0.31, y + 0.16, height=0.26)


def _taxi(axes: Axes, x: float, y: float, *, occupied: bool) -> None:
    _box(axes, x, y + 0.2, 0.13, 0.08, _INK, rounding=0.02)
    cabin = [(x - 0.24, y - 0.02), (x - 0.15, y + 0.18), (x + 0.15, y + 0.18), (x + 0.24, y - 0.02)]
    axes.add_patch(Polygon(cabin, facecolor=_GLASS, edgecolor=_INK, lw=1.4, joinstyle="round"))
    if occupied:
        _person(axes, x, y - 0.06, height=0.22)
    _box(axes, x, y - 0.11, 0.72, 0.18, _CAB, outline=_INK)
    for wheel in (x - 0.2, x + 0.2):
        axes.add_patch(Circle((wheel, y - 0.2), 0.07, facecolor=_INK))
        axes.add_patch(Circle((wheel, y - 0.2), 0.026, facecolor=_ROAD))


def _person(axes: Axes, x: float, base: float, height: float) -> None:
    axes.add_patch(Wedge((x, base), 0.46 * height, 0, 180, facecolor=_INK))
    axes.add_patch(Circle((x, base + 0.74 * height), 0.25 * height, facecolor=_INK))


def _flag(axes: Axes, x: float, y: float, colour: str) -> None:
    cloth = [(x, y + 0.14), (x + 0.21, y + 0.05), (x, y - 0.04)]
    axes.add_patch(Polygon(cloth, facecolor=colour))
    axes.plot([x, x], [y - 0.15, y + 0.14], color=_INK, lw=1.6, solid_capstyle="round")


def _pump(axes: Axes, x: float, y: float) -> None:
    _box(axes, x, y, 0.17, 0.27, _FUEL, rounding=0.03)
    _box(axes, x, y + 0.06, 0.11, 0.08, _PAPER, rounding=0.01)
    hose = np.array([(0.08, 0.0), (0.11, 0.0), (0.12, -0.08), (0.16, -0.08), (0.16, 0.06)])
    axes.plot(x + hose[:, 0], y + hose[:, 1], color=_FUEL, lw=1.4, solid_capstyle="round")


def _heading(axes: Axes, state: State, status: int, steps: int) -> None:
    upper, lower = _FAR_EDGE + 0.66, _FAR_EDGE + 0.3
    colour = {RUNNING: _INK, DELIVERED: _STRONG["green"]}.get(status, _STRONG["red"])
    _label(axes, _FAR_EDGE, upper, STATUSES[status], colour, align="right", weight="bold")
    _label(axes, _FAR_EDGE, lower, f"step {steps}", _FAINT, align="right")

    whereabouts = "aboard" if state.passenger == ABOARD else f"at {state.passenger}"
    _person(axes, _NEAR_EDGE + 0.13, upper - 0.11, height=0.24)
    _label(axes, _NEAR_EDGE + 0.38, upper, f"passenger {whereabouts}", _INK, align="left")
    _flag(axes, _NEAR_EDGE + 0.04, lower, _STRONG[state.destination])
    _label(axes, _NEAR_EDGE + 0.38, lower, f"destination {state.destination}", _INK, align="left")


def _gauge(axes: Axes, fuel: int, finite_fuel: bool) -> None:
    y = _NEAR_EDGE - 0.6
    _label(axes, _NEAR_EDGE, y, "fuel", _INK, align="left")
    for unit in range(TANK):
        _box(axes, 0.17 + 0.265 * unit, y, 0.22, 0.22, _FUEL if unit < fuel else _SPENT)
    reading = f"{fuel}/{TANK}" if finite_fuel else "infinite"
    _label(axes, _FAR_EDGE, y, reading, _INK, align="right")


def _box(
    axes: Axes,
    x: float,
    y: float,
    width: float,
    height: float,
    colour: str,
    *,
    outline: str = "none",
    rounding: float = 0.05,
) -> None:
    """Draw a rounded box centred on (x, y)."""
    corner = (x - width / 2, y - height / 2)
    shape = f"round,pad=0,rounding_size={rounding}"
    axes.add_patch(
        FancyBboxPatch(corner, width, height, shape, facecolor=colour, edgecolor=outline, lw=1.4)
    )


def _label(
    axes: Axes,
    x: float,
    y: float,
    words: str,
    colour: str,
    *,
    size: int = 12,
    align: str = "center",
    weight: str = "normal",
) -> None:
    axes.text(x, y, words, color=colour, size=size, weight=weight, ha=align, va="center_baseline")
