"""The functions by which rules/deliberate-values.soar values computations."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from soarlike.deliberation import gains
from soarlike.deliberation.settings import MYOPIC, DeliberationSettings
from soarlike.errors import RunError
from soarlike.kernel.functions.function import real
from soarlike.kernel.functions.scene import Scene
from soarlike.memory.symbols import Symbol


def _sampling_gain(settings: DeliberationSettings, numbers: list[float]) -> float:
    if len(numbers) not in (4, 5):
        raise RunError("it takes successes, failures, a rival, a cost and perhaps a budget")
    successes, failures, rival, cost, *left = numbers
    if min(successes, failures) < 0:
        raise RunError("a count of successes or failures is negative")
    horizon = 1 if settings.method.show() == MYOPIC else settings.horizon.value
    return gains.sampling_gain(successes, failures, rival, cost, max(int(min([horizon, *left])), 0))


def _gaussian_gain(_: DeliberationSettings, numbers: list[float]) -> float:
    if len(numbers) != 2 or numbers[0] < 0:
        raise RunError("it takes a standard deviation, which is not negative, and a gap")
    return gains.gaussian_gain(*numbers)


_Gain = Callable[[DeliberationSettings, list[float]], float]
GAIN_FUNCTIONS: dict[str, _Gain] = {
    "sampling-gain": _sampling_gain,
    "gaussian-gain": _gaussian_gain,
}


def provide_gains(scene: Scene, settings: DeliberationSettings) -> None:
    for name, gain in GAIN_FUNCTIONS.items():
        scene.provided[name] = partial(_call, scene, settings, gain)


def _call(
    scene: Scene, settings: DeliberationSettings, gain: _Gain, arguments: list[Symbol]
) -> Symbol:
    return scene.number(gain(settings, [real(it) for it in arguments]))
