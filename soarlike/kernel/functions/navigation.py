"""Headings, distances and rounding. A heading is in degrees, clockwise from north.

Agents compare these results with constants, so Soar's truncations are kept, to the last digit.
"""

from __future__ import annotations

import math
from typing import Final

from soarlike.errors import RunError
from soarlike.kernel.functions.arithmetic import truncated_quotient
from soarlike.kernel.functions.function import (
    Function,
    calculation,
    identifier,
    number,
    of_reals,
    real,
    whole,
)
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol

# Soar's value, which decides the side on which an exact angle is truncated.
_PI: Final = 3.141592653589
_EARTH_RADIUS_KM: Final = 6371.0


def _radians(degrees: float) -> float:
    return degrees * _PI / 180


def _nearest_whole_multiple(value: int, step: int) -> int:
    half = truncated_quotient(step, 2)
    return step * truncated_quotient(value - half if value < 0 else value + half, step)


def _nearest(value: float) -> int:
    """Halves go away from zero."""
    return int(value + math.copysign(0.5, value))


def _rounded(arguments: list[Symbol]) -> int | float:
    """Both numbers are first cut to whole units or, if the step is a float, to tenths."""
    value, step = number(arguments[0]), number(arguments[1])
    if isinstance(step, int):
        return _nearest_whole_multiple(int(value), step)
    if int(step * 10):
        return _nearest_whole_multiple(int(value * 10), int(step * 10)) / 10
    return _nearest(value / step) / (1 / step)


def _round_off_heading(scene: Scene, arguments: list[Symbol]) -> Symbol:
    heading = _rounded(arguments)
    turns: int = math.ceil((heading - 180) / 360)
    return scene.number(heading - 360 * turns)


def _heading(x1: float, y1: float, x2: float, y2: float) -> int:
    """Here north is towards greater y."""
    angle = _PI / 2 - math.atan2(int(y2) - int(y1), int(x2) - int(x1))
    return int((angle - 2 * _PI if angle > _PI else angle) * 180 / _PI)


def _range(x1: float, y1: float, x2: float, y2: float) -> int:
    return int(math.sqrt((x2 - x1) ** 2 + (y2 - y1) ** 2))


def _haversine(latitude1: float, longitude1: float, latitude2: float, longitude2: float) -> float:
    """Kilometres along a great circle."""
    across = math.sin(_radians(latitude2 - latitude1) / 2)
    along = math.sin(_radians(longitude2 - longitude1) / 2)
    narrowing = math.cos(_radians(latitude1)) * math.cos(_radians(latitude2))
    half_chord = math.sqrt(across**2 + narrowing * along**2)
    return 2 * _EARTH_RADIUS_KM * math.asin(min(1.0, half_chord))


def _travel(arguments: list[Symbol]) -> tuple[int, int]:
    """How far east and south a heading, a speed and a time lead. South is towards greater y."""
    angle = _radians(whole(arguments[1]))
    distance = whole(arguments[2]) * whole(arguments[3])
    return _nearest(distance * math.sin(angle)), -_nearest(distance * math.cos(angle))


def _extrapolate_x(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.number(whole(arguments[0]) + _travel(arguments)[0])


def _extrapolate_y(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.number(whole(arguments[0]) + _travel(arguments)[1])


def _closest_to_vector(scene: Scene, arguments: list[Symbol]) -> Symbol:
    """The ^id of the point whose bearing is nearest to a heading. South is towards greater y."""
    x, y, heading = whole(arguments[0]), whole(arguments[1]), whole(arguments[2])

    def part(point: Identifier, name: str) -> Symbol:
        wme = point.first_element(scene.symbols.string(name))
        if wme is None:
            raise RunError(f"the point {point.text()} has no ^{name}")
        return wme.value

    def deviation(point: Identifier) -> float:
        east, south = int(real(part(point, "x"))) - x, int(real(part(point, "y"))) - y
        bearing = 90 + math.atan2(south, east) * 180 / _PI
        return abs((bearing - heading + 180) % 360 - 180)

    values = [wme.value for wme in identifier(arguments[3]).elements()]
    points = [it for it in values if isinstance(it, Identifier)]
    if not points:
        raise RunError(f"{arguments[3].text()} holds no points")
    return scene.symbols.string(part(min(points, key=deviation), "id").text())


FUNCTIONS: Final[dict[str, Function]] = {
    "round-off": calculation(lambda scene, it: scene.number(_rounded(it)), 2, 2),
    "round-off-heading": calculation(_round_off_heading, 2, 2),
    "compute-heading": of_reals(_heading, 4),
    "compute-range": of_reals(_range, 4),
    "haversine": of_reals(_haversine, 4),
    "extrapolate-x-position": calculation(_extrapolate_x, 4, 4),
    "extrapolate-y-position": calculation(_extrapolate_y, 4, 4),
    "select-point-closest-to-vector": calculation(_closest_to_vector, 4, 4),
}
