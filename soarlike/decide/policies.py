"""The exploration policies. Each is one class here, and one entry in `every_policy`.

Commands, help, explanations, the debugger and saved files all take what they need from these.
"""

from __future__ import annotations

import math
from random import Random
from typing import Final, final

from mypy_extensions import i64

from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Proposal
from soarlike.settings import Real, Settings

# How a thread takes part in a joint choice. With the last two it draws first, and the others reply.
GREEDILY: Final = 0
WITH_NOISE: Final = 1
AT_RANDOM: Final = 2
ALONE: Final = 3


class Policy:
    """A way to draw an operator. It keeps no state but settings, since tools ask it too.

    `account` says how it draws, for `why` and `help`. A setting's name in braces stands for its
    value, and a policy whose account has `{temperature}` is one that uses the temperature.
    """

    def __init__(self, name: str, account: str) -> None:
        self.name = name
        self.account = account
        self.has_temperature = "{temperature}" in account

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        """Turn each `weight` from a value into a share of the chance, and return their sum.

        `semantics.rl_rules(candidate, tables)` are the rules behind a value, with their `updates`.
        """
        raise NotImplementedError

    def join(self, values: list[float], temperature: float, random: Random) -> i64:
        """Say how to take part in a joint choice, and add any noise to the thread's own values."""
        return ALONE


def highest(candidates: list[Proposal]) -> float:
    top = candidates[0].weight
    for candidate in candidates:
        if candidate.weight > top:
            top = candidate.weight
    return top


def keep_highest(candidates: list[Proposal]) -> float:
    """Give the candidates with the highest weight 1 and the rest 0, and return the sum."""
    top = highest(candidates)
    total = 0.0
    for candidate in candidates:
        if candidate.weight == top:
            candidate.weight = 1.0
            total += 1.0
        else:
            candidate.weight = 0.0
    return total


@final
class Greedy(Policy):
    """What takes the place of any policy while an agent is evaluated."""

    def __init__(self) -> None:
        super().__init__("greedy", "The highest value is taken.")

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        return keep_highest(candidates)

    def join(self, values: list[float], temperature: float, random: Random) -> i64:
        return GREEDILY


@final
class Softmax(Policy):
    def __init__(self) -> None:
        super().__init__(
            "softmax",
            "Softmax selection: chances go as the positive values, and are even with none.",
        )

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        has_positive = highest(candidates) > 0.0
        total = 0.0
        for candidate in candidates:
            if not has_positive:
                candidate.weight = 1.0
            elif candidate.weight < 0.0:
                candidate.weight = 0.0
            total += candidate.weight
        return total


@final
class Boltzmann(Policy):
    def __init__(self) -> None:
        super().__init__(
            "boltzmann",
            "Boltzmann selection at temperature {temperature}: "
            "chances go as exp(value / temperature).",
        )

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        if temperature == 0.0:
            return keep_highest(candidates)
        top = highest(candidates)
        total = 0.0
        for candidate in candidates:
            if candidate.weight == top:
                candidate.weight = 1.0
            else:
                # Measured from the top, so no temperature can overflow it.
                candidate.weight = math.exp((candidate.weight - top) / temperature)
            total += candidate.weight
        return total

    def join(self, values: list[float], temperature: float, random: Random) -> i64:
        # The highest of values with Gumbel's noise is a Boltzmann draw.
        for index in range(len(values)):
            values[index] -= temperature * math.log(random.expovariate(1.0) + 1e-300)
        return WITH_NOISE


@final
class EpsilonGreedy(Policy):
    def __init__(self, epsilon: Real) -> None:
        self._epsilon: Final = epsilon
        super().__init__(
            "epsilon-greedy",
            "Epsilon-greedy selection: the highest value, or with chance {epsilon} any at random.",
        )

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        total = keep_highest(candidates)
        epsilon = self._epsilon.value
        by_chance = epsilon / float(len(candidates))
        for candidate in candidates:
            candidate.weight = (1 - epsilon) * candidate.weight / total + by_chance
        return 1.0

    def join(self, values: list[float], temperature: float, random: Random) -> i64:
        if random.random() >= self._epsilon.value:
            return GREEDILY
        return AT_RANDOM


@final
class ByAge(Policy):
    def __init__(self, name: str, age: str, index: i64) -> None:
        self._index: Final = index
        super().__init__(name, f"The policy `{name}` takes the {age} proposal.")

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        for candidate in candidates:
            candidate.weight = 0.0
        candidates[self._index].weight = 1.0
        return 1.0


def every_policy(settings: Settings, epsilon: Real) -> list[Policy]:
    """The default comes first. A policy with settings of its own declares them in `settings`."""
    return [
        Softmax(),
        Boltzmann(),
        EpsilonGreedy(epsilon),
        ByAge("first", "newest", 0),
        ByAge("last", "oldest", -1),
    ]
