"""Random draws from the agent's own generator, and the odds of dice."""

from __future__ import annotations

import math
import operator
from typing import Final

from soarlike.errors import RunError
from soarlike.kernel.functions.function import Function, calculation, number, real
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.symbols import Symbol

_MOST_DICE: Final = 1000
_MOST_SIDES: Final = 1_000_000
_NEGLIGIBLE: Final = 1e-5
_RELATIONS: Final = ("eq", "ne", "lt", "gt", "le", "ge")


def _rand_int(scene: Scene, arguments: list[Symbol]) -> Symbol:
    most = int(number(arguments[0])) if arguments else 0
    if most > 0:
        return scene.number(scene.random.randint(0, most))
    return scene.number(scene.random.randint(-(2**31), 2**31))


def _rand_float(scene: Scene, arguments: list[Symbol]) -> Symbol:
    scale = real(arguments[0]) if arguments else 1.0
    return scene.number(scene.random.random() * (scale if scale > 0 else 1.0))


def _dice_probability(scene: Scene, arguments: list[Symbol]) -> Symbol:
    """The chance that the number of dice which show one face stands in a relation to a count."""
    dice, sides, count = [int(number(argument)) for argument in arguments[:3]]
    relation = arguments[3].text()
    if relation not in _RELATIONS:
        raise RunError(f"{relation} is not one of {' '.join(_RELATIONS)}")
    if not 0 <= dice <= _MOST_DICE or not 1 <= sides <= _MOST_SIDES:
        raise RunError(f"there must be 0 to {_MOST_DICE} dice, with 1 to {_MOST_SIDES} sides")
    counts = [it for it in range(dice + 1) if getattr(operator, relation)(it, count)]
    chance = sum([math.comb(dice, it) * (sides - 1) ** (dice - it) for it in counts]) / sides**dice
    return scene.number(chance if chance > _NEGLIGIBLE else 0.0)


FUNCTIONS: Final[dict[str, Function]] = {
    "rand-int": Function(_rand_int, 0, 1, literalizes=True, ignores_surplus=True),
    "rand-float": Function(_rand_float, 0, 1, literalizes=True, ignores_surplus=True),
    "compute-dice-probability": calculation(_dice_probability, 4, 4),
}
