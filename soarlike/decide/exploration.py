"""Selection among indifferent operators, by their values."""

from __future__ import annotations

import math
from random import Random
from typing import Final, final

from mypy_extensions import i64

from soarlike.memory.elements import Proposal
from soarlike.settings import Choice, Real, Settings, Switch

SOFTMAX: Final = 0
BOLTZMANN: Final = 1
EPSILON_GREEDY: Final = 2
FIRST: Final = 3
LAST: Final = 4


@final
class Schedule:
    """A parameter, and how `auto-reduce` lowers it at each decision."""

    def __init__(self, group: Settings, parameter: Real) -> None:
        name = parameter.name
        self.parameter: Final = group.declare(parameter)
        self.policy: Final = group.declare(
            Choice(f"{name} reduction-policy", ["exponential", "linear"], f"How {name} falls.")
        )
        self.factor: Final = group.declare(
            Real(f"{name} exponential reduction-rate", 1.0, f"The factor on {name}.", 1.0)
        )
        self.decrement: Final = group.declare(
            Real(f"{name} linear reduction-rate", 0.0, f"What is taken off {name}.")
        )

    def reduce(self) -> None:
        if self.policy.index == 0:
            self.parameter.value *= self.factor.value
        else:
            self.parameter.value = max(self.parameter.value - self.decrement.value, 0.0)


@final
class Exploration(Settings):
    def __init__(self, random: Random) -> None:
        super().__init__()
        policies = ["softmax", "boltzmann", "epsilon-greedy", "first", "last"]
        self.policy: Final = self.declare(Choice("policy", policies, "How an operator is drawn."))
        self.mode: Final = self.declare(
            Choice("numeric-indifferent-mode", ["sum", "avg"], "How an operator's numbers combine.")
        )
        self.auto_reduce: Final = self.declare(
            Switch("auto-reduce", False, "Lower epsilon and the temperature at each decision.")
        )
        self.epsilon: Final = Schedule(
            self, Real("epsilon", 0.1, "How often epsilon-greedy picks at random.", 1.0)
        )
        self.temperature: Final = Schedule(
            self, Real("temperature", 25.0, "The Boltzmann temperature.", positive=True)
        )
        # Overrides the policy while an agent is evaluated.
        self.greedy = False
        self._random: Final = random
        self._draw: Final = random.random

    def value(self, candidate: Proposal) -> float:
        if self.mode.index == 1 and candidate.numbers > 1:
            return candidate.total / float(candidate.numbers)
        return candidate.total

    def best(self, candidates: list[Proposal]) -> Proposal:
        best = candidates[0]
        for candidate in candidates:
            if self.value(candidate) > self.value(best):
                best = candidate
        return best

    def weigh(self, candidates: list[Proposal], temperature: float) -> float:
        """Give each candidate a weight in proportion to its chance, and return their sum."""
        policy: i64 = self.policy.index
        if self.greedy:
            policy = BOLTZMANN
        top = self.value(self.best(candidates))
        total = 0.0
        for candidate in candidates:
            value = self.value(candidate)
            if policy == SOFTMAX:
                candidate.weight = max(value, 0.0) if top > 0.0 else 1.0
            elif policy == FIRST or policy == LAST:
                chosen = candidates[0 if policy == FIRST else -1]
                candidate.weight = 1.0 if candidate is chosen else 0.0
            elif value == top:
                candidate.weight = 1.0
            elif policy == BOLTZMANN and temperature > 0.0 and not self.greedy:
                # Measured from the top, so no temperature can overflow it.
                candidate.weight = math.exp((value - top) / temperature)
            else:
                candidate.weight = 0.0
            total += candidate.weight
        if policy != EPSILON_GREEDY:
            return total
        epsilon = self.epsilon.parameter.value
        by_chance = epsilon / float(len(candidates))
        for candidate in candidates:
            candidate.weight = (1 - epsilon) * candidate.weight / total + by_chance
        return 1.0

    def choose(self, candidates: list[Proposal], temperature: float) -> Proposal:
        chosen = candidates[0]
        if len(candidates) > 1:
            left = self.weigh(candidates, temperature) * self._draw()
            for candidate in candidates:
                if candidate.weight > 0.0:
                    chosen = candidate
                    left -= candidate.weight
                    if left < 0.0:
                        break
        return chosen

    def foresee(self, candidates: list[Proposal], temperature: float) -> Proposal:
        """What `choose` would give, and still will."""
        before = self._random.getstate()
        chosen = self.choose(candidates, temperature)
        self._random.setstate(before)
        return chosen

    def decay(self) -> None:
        if self.auto_reduce.on and not self.greedy:
            self.epsilon.reduce()
            self.temperature.reduce()
