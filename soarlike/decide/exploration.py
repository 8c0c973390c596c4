"""Selection among indifferent operators, by their values."""

from __future__ import annotations

from random import Random
from typing import Final, final

from soarlike.decide.policies import Greedy, Policy, every_policy
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Proposal
from soarlike.settings import Choice, Real, Settings, Switch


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
        self.policy: Final = self.declare(Choice("policy", [], "How an operator is drawn."))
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
        self.policies: Final[list[Policy]] = every_policy(self, self.epsilon.parameter)
        self.policy.options = [it.name for it in self.policies]
        # Overrides the policy while an agent is evaluated.
        self.greedy = False
        self._greedy: Final = Greedy()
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

    def in_force(self) -> Policy:
        if self.greedy:
            return self._greedy
        return self.policies[self.policy.index]

    def weigh(self, candidates: list[Proposal], temperature: float, tables: ValueTables) -> float:
        """Give each candidate a weight in proportion to its chance, and return their sum."""
        for candidate in candidates:
            candidate.weight = self.value(candidate)
        return self.in_force().weigh(candidates, temperature, tables)

    def choose(
        self, candidates: list[Proposal], temperature: float, tables: ValueTables
    ) -> Proposal:
        chosen = candidates[0]
        if len(candidates) > 1:
            left = self.weigh(candidates, temperature, tables) * self._draw()
            for candidate in candidates:
                if candidate.weight > 0.0:
                    chosen = candidate
                    left -= candidate.weight
                    if left < 0.0:
                        break
        return chosen

    def foresee(
        self, candidates: list[Proposal], temperature: float, tables: ValueTables
    ) -> Proposal:
        """What `choose` would give, and still will."""
        before = self._random.getstate()
        chosen = self.choose(candidates, temperature, tables)
        self._random.setstate(before)
        return chosen

    def decay(self) -> None:
        if self.auto_reduce.on and not self.greedy:
            self.epsilon.reduce()
            self.temperature.reduce()
