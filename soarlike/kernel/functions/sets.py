"""Functions over many elements of working memory, as it stands when the rule fires."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable
from typing import Final

from soarlike.kernel.functions.arithmetic import add, multiply
from soarlike.kernel.functions.function import MANY, Function, calculation, identifier
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol

Reduction = Callable[[Scene, list[Symbol]], Symbol]


def _count(scene: Scene, values: list[Symbol]) -> Symbol:
    return scene.number(len(values))


def _of_all_values(reduce: Reduction) -> Function:
    """A function of the values that rules gave to an identifier, whatever their attributes."""

    def body(scene: Scene, arguments: list[Symbol]) -> Symbol:
        values = [
            wme.value
            for wme in identifier(arguments[0]).elements()
            if wme.source is not None and not (wme.source.architectural or wme.slot.holds_proposals)
        ]
        return reduce(scene, values)

    return calculation(body, 1, 1)


def _values_of(subject: Symbol, attribute: Symbol) -> list[Symbol]:
    slot = subject.find_slot(attribute) if isinstance(subject, Identifier) else None
    values: list[Symbol] = []
    wme = None if slot is None else slot.first
    while wme is not None:
        if wme.timetag:
            values.append(wme.value)
        wme = wme.next
    return values


def _of_path(reduce: Reduction) -> Function:
    """A function of the values at the end of a path, each once for every way that leads to it."""

    def body(scene: Scene, arguments: list[Symbol]) -> Symbol:
        if not isinstance(arguments[0], Identifier):
            problem = f"a set starts from an identifier, not {arguments[0].spelling()}"
            return scene.stand_in(problem, "|ERROR: First parameter needs to be an identifier.|")
        values = arguments[:1] if len(arguments) > 1 else []
        for attribute in arguments[1:]:
            values = [value for subject in values for value in _values_of(subject, attribute)]
        return reduce(scene, values)

    return calculation(body, 1, MANY)


def _statistic(function: Callable[[list[float]], float]) -> Function:
    """It passes over what is not a number, and gives the word NaN if nothing is left."""

    def reduce(scene: Scene, values: list[Symbol]) -> Symbol:
        # Sorted, so that rounding does not depend on the order in which rules fired.
        numbers = sorted([value.number for value in values if value.is_number()])
        return scene.number(function(numbers)) if numbers else scene.symbols.string("NaN")

    return _of_path(reduce)


FUNCTIONS: Final[dict[str, Function]] = {
    "size": _of_all_values(_count),
    "sum": _of_all_values(add),
    "product": _of_all_values(multiply),
    "set-count": _of_path(_count),
    "set-sum": _statistic(math.fsum),
    "set-multiply": _statistic(math.prod),
    "set-min": _statistic(min),
    "set-max": _statistic(max),
    "set-range": _statistic(lambda numbers: max(numbers) - min(numbers)),
    "set-mean": _statistic(statistics.fmean),
    "set-stdev": _statistic(statistics.pstdev),
}
