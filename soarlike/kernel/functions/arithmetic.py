"""Arithmetic, and conversions to numbers. A result is a float if any argument is."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Final

from soarlike.kernel.functions.function import (
    MANY,
    Body,
    Function,
    calculation,
    number,
    of_reals,
    real,
    whole,
)
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.symbols import FLOAT, STRING, Symbol

# A long product of huge integers is given up before it takes seconds.
_FEW: Final = 8
_MOST_BITS: Final = 10_000
_INTEGER: Final = re.compile(r"\s*[+-]?\d+", re.ASCII)
_FLOAT: Final = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)


def add(scene: Scene, arguments: list[Symbol]) -> Symbol:
    total: int | float = 0
    for argument in arguments:
        total += number(argument)
    return scene.number(total)


def _subtract(scene: Scene, arguments: list[Symbol]) -> Symbol:
    left = number(arguments[0])
    for index in range(1, len(arguments)):
        left -= number(arguments[index])
    return scene.number(left if len(arguments) > 1 else -left)


def multiply(scene: Scene, arguments: list[Symbol]) -> Symbol:
    product: int | float = 1
    for argument in arguments:
        product *= number(argument)
        if len(arguments) > _FEW and isinstance(product, int) and product.bit_length() > _MOST_BITS:
            raise OverflowError
    return scene.number(product)


def _divide(scene: Scene, arguments: list[Symbol]) -> Symbol:
    quotient = real(arguments[0]) if len(arguments) > 1 else 1.0
    for argument in arguments[1:] or arguments:
        quotient /= real(argument)
    return scene.number(quotient)


def truncated_quotient(left: int, right: int) -> int:
    """Division as C does it, towards zero."""
    return left // right if (left < 0) == (right < 0) else -(-left // right)


def _div(scene: Scene, arguments: list[Symbol]) -> Symbol:
    return scene.number(truncated_quotient(whole(arguments[0]), whole(arguments[1])))


def _mod(scene: Scene, arguments: list[Symbol]) -> Symbol:
    left, right = whole(arguments[0]), whole(arguments[1])
    return scene.number(left - right * truncated_quotient(left, right))


def _abs(scene: Scene, arguments: list[Symbol]) -> Symbol:
    # Compiled, the built-in abs would make a float of an integer.
    return _subtract(scene, arguments) if real(arguments[0]) < 0 else arguments[0]


def _extreme(choose: Callable[[list[int | float]], int | float]) -> Body:
    def body(scene: Scene, arguments: list[Symbol]) -> Symbol:
        chosen = choose([number(argument) for argument in arguments] or [0])
        return scene.number(float(chosen) if any(it.kind == FLOAT for it in arguments) else chosen)

    return body


def leading_integer(text: str) -> int:
    """Text is read as C reads it: the number that it starts with, or else 0."""
    found = _INTEGER.match(text)
    return int(found[0]) if found else 0


def leading_float(text: str) -> float:
    found = _FLOAT.match(text)
    return float(found[0]) if found else 0.0


def _int(scene: Scene, arguments: list[Symbol]) -> Symbol:
    it = arguments[0]
    return scene.number(leading_integer(it.text()) if it.kind == STRING else int(number(it)))


def _float(scene: Scene, arguments: list[Symbol]) -> Symbol:
    it = arguments[0]
    return scene.number(leading_float(it.text()) if it.kind == STRING else real(it))


FUNCTIONS: Final[dict[str, Function]] = {
    "+": calculation(add, 0, MANY),
    "-": calculation(_subtract, 1, MANY),
    "*": calculation(multiply, 0, MANY),
    "/": calculation(_divide, 1, MANY),
    "div": calculation(_div, 2, 2),
    "mod": calculation(_mod, 2, 2),
    "abs": calculation(_abs, 1, 1),
    "min": calculation(_extreme(min), 0, MANY),
    "max": calculation(_extreme(max), 0, MANY),
    "sqrt": of_reals(math.sqrt, 1),
    "sin": of_reals(math.sin, 1),
    "cos": of_reals(math.cos, 1),
    "atan2": of_reals(math.atan2, 2),
    "int": calculation(_int, 1, 1),
    "float": calculation(_float, 1, 1),
}
