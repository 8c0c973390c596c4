"""The gate, by which an RL agent finds that a choice is worth some thought.

It takes a computation to reveal one operator's true value, which it supposes to be normally
distributed about the learned one. The spread comes from each RL rule's count and variance. That is
only a heuristic, since a rule's targets are neither independent nor stationary.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from soarlike.deliberation.gains import gaussian_gain
from soarlike.kernel.cycle import Kernel
from soarlike.learn.news import Change
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal
from soarlike.memory.symbols import Symbol
from soarlike.settings import Real

_NO_TARGETS = 0, 0.0, 0.0


class Appraisal(NamedTuple):
    proposal: Proposal
    value: float
    deviation: float
    gain: float


class Gate:
    def __init__(self, kernel: Kernel, prior_deviation: Real) -> None:
        self._kernel = kernel
        self._prior = prior_deviation
        # Of each rule's targets: the count, the mean, and the sum of squared differences from it.
        self.tallies: dict[Production, tuple[int, float, float]] = {}

    def tally(self, change: Change) -> None:
        """Welford's update. A rule's target is its old value plus its share of the error."""
        rule, rules = change.rule, change.target.rules
        if rule in rules:
            count, mean, squares = self.tallies.get(rule, _NO_TARGETS)
            target = change.old_value + change.target.error / len(rules)
            new_mean = mean + (target - mean) / (count + 1)
            squares += (target - mean) * (target - new_mean)
            self.tallies[rule] = count + 1, new_mean, squares

    def pass_over(self, candidates: list[Proposal], verdict: Symbol | None) -> None:
        """The others' rules get no target, so their doubt would else hold the gate open."""
        rules_for = self._kernel.decider.rules_for
        learning = [rule for it in candidates if it.value is verdict for rule in rules_for(it)]
        for rule in dict.fromkeys(rule for it in candidates for rule in rules_for(it)):
            if rule not in learning:
                count, mean, squares = self.tallies.get(rule, (0, rule.value(), 0.0))
                self.tallies[rule] = count + 1, mean, squares

    def _variance(self, rule: Production) -> float:
        """Of its mean target. The prior counts as one more observation."""
        count, _, squares = self.tallies.get(rule, _NO_TARGETS)
        return (self._prior.value * self._prior.value + squares) / (count + 1) ** 2

    def appraise(self, candidates: list[Proposal]) -> list[Appraisal]:
        """For two or more candidates whose values have just been looked up."""
        kernel = self._kernel
        values = [kernel.exploration.value(it) for it in candidates]
        second, first = sorted(values)[-2:]
        appraisals = []
        for it, value in zip(candidates, values, strict=True):
            deviation = math.sqrt(sum(map(self._variance, kernel.decider.rules_for(it))))
            gap = value - (second if value == first else first)
            appraisals.append(Appraisal(it, value, deviation, gaussian_gain(deviation, gap)))
        return appraisals
