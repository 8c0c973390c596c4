"""What is declared about a function, and how one reads its arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from soarlike.errors import RunError
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol

MANY: Final = 1 << 30
LONGEST_TEXT: Final = 1_000_000

Body = Callable[[Scene, list[Symbol]], Symbol | None]


@final
class Function:
    def __init__(
        self,
        body: Body,
        fewest: int,
        most: int,
        *,
        gives_value: bool = True,
        stands_alone: bool = False,
        literalizes: bool = False,
        ignores_surplus: bool = False,
    ) -> None:
        self.body: Final = body
        self.fewest = fewest
        self.most = most
        self.gives_value: Final = gives_value
        self.stands_alone: Final = stands_alone
        # Whether a chunk keeps the very constants that its arguments had.
        self.literalizes: Final = literalizes
        # Whether a call with too many arguments loads all the same, as it does in Soar.
        self.ignores_surplus: Final = ignores_surplus


def calculation(body: Body, fewest: int, most: int) -> Function:
    return Function(body, fewest, most, literalizes=True)


def effect(body: Body, fewest: int, most: int) -> Function:
    return Function(body, fewest, most, gives_value=False, stands_alone=True)


def of_reals(function: Callable[..., int | float], count: int) -> Function:
    """Make a function of Soar's from one that takes so many floats."""
    return calculation(
        lambda scene, arguments: scene.number(function(*[real(it) for it in arguments])),
        count,
        count,
    )


def number(symbol: Symbol) -> int | float:
    value = symbol.value
    if isinstance(value, str):
        raise RunError(f"{symbol.spelling()} is not a number")
    return value


def real(symbol: Symbol) -> float:
    return float(number(symbol))


def whole(symbol: Symbol) -> int:
    value = symbol.value
    if not isinstance(value, int):
        raise RunError(f"{symbol.spelling()} is not a whole number")
    return value


def identifier(symbol: Symbol) -> Identifier:
    if not isinstance(symbol, Identifier):
        raise RunError(f"{symbol.spelling()} is not an identifier")
    return symbol


def joined(arguments: list[Symbol]) -> str:
    text = "".join([argument.text() for argument in arguments])
    if len(text) > LONGEST_TEXT:
        raise RunError(f"the text is longer than {LONGEST_TEXT:,} characters")
    return text
