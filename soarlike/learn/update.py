"""Soar-RL's temporal-difference update, with eligibility traces."""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.language.lexer import LARGEST
from soarlike.match.production import Production
from soarlike.settings import Choice, Real, Settings, Switch

SARSA: Final = 0
Q_LEARNING: Final = 1


@final
class RlSettings(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.learning = self.declare(Switch("learning", False, "Update the values of RL rules."))
        self.policy = self.declare(
            Choice("learning-policy", ["sarsa", "q-learning"], "Learn from the chosen or the best.")
        )
        self.learning_rate = self.declare(Real("learning-rate", 0.3, "The step size.", 1.0))
        self.decay_mode = self.declare(
            Choice(
                "decay-mode",
                ["normal", "exp", "log"],
                "A rule's step after n updates: the learning rate, 1/(n+1) or 1/(1+ln(n+1)).",
            )
        )
        self.discount_rate = self.declare(Real("discount-rate", 0.9, "The discount.", 1.0))
        self.trace_decay = self.declare(
            Real("eligibility-trace-decay-rate", 0.0, "Lambda; 0 means no traces.", 1.0)
        )
        self.trace_tolerance = self.declare(
            Real("eligibility-trace-tolerance", 0.001, "Smaller traces are dropped.", positive=True)
        )
        self.temporal_extension = self.declare(
            Switch("temporal-extension", True, "Carry credit across operators with no RL rule.")
        )
        self.temporal_discount = self.declare(
            Switch("temporal-discount", True, "Discount for each operator in such a gap.")
        )
        self.hrl_discount = self.declare(
            Switch("hrl-discount", False, "Discount for each selection in a substate.")
        )

    def step_size(self, rule: Production) -> float:
        if self.decay_mode.index == 0:
            return self.learning_rate.value
        count = float(rule.updates) + 1.0
        return 1.0 / count if self.decay_mode.index == 1 else 1.0 / (math.log(count) + 1.0)


@final
class Experience:
    """One goal's choice that still awaits its update, and what has followed from it."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.rules: list[Production] = []
        self.reward = 0.0
        # Time since the choice: operators with no RL rule, and selections in substates.
        self.gap: i64 = 0
        self.below: i64 = 0
        self.chosen_at_step: i64 = 0
        self.eligibility: dict[Production, float] = {}
        # Over this run of the goal.
        self.error_sum = 0.0
        self.error_count: i64 = 0

    def mean_error(self) -> float:
        return self.error_sum / float(self.error_count) if self.error_count else 0.0

    def restart(self) -> None:
        """Begin a new run, with nothing pending."""
        self.rules.clear()
        self.eligibility.clear()
        self.reward = self.error_sum = 0.0
        self.gap = self.below = self.error_count = 0

    def forget(self, rule: Production) -> None:
        self.rules = [it for it in self.rules if it is not rule]
        self.eligibility.pop(rule, None)

    def update(self, settings: RlSettings, discount: float, future: float, whole: bool) -> None:
        """Move the pending rules towards the reward plus the discounted future value.

        Unless `whole`, the future is unknown and only the expected current reward moves.
        """
        self._decay_traces(settings, discount)
        current_error = self.reward
        future_error = discount * future
        share = 1.0 / len(self.rules)
        for rule in self.rules:
            current_error -= rule.current_reward
            future_error -= rule.future_reward
            self.eligibility[rule] = self.eligibility.get(rule, 0.0) + share
        if not whole:
            future_error = 0.0
        error = abs(current_error) + abs(future_error)
        if not error < LARGEST:
            raise RunError(
                f"the value of {self.rules[0].name} has diverged",
                self.rules[0].place,
                "Lower the learning rate or the discount rate, or scale the rewards down.",
            )
        for rule, eligibility in self.eligibility.items():
            step = settings.step_size(rule) * eligibility
            rule.current_reward += step * current_error
            rule.future_reward += step * future_error
            rule.updates += 1
        self.error_sum += abs(current_error + future_error)
        self.error_count += 1

    def _decay_traces(self, settings: RlSettings, discount: float) -> None:
        decay = settings.trace_decay.value * discount
        if decay == 0.0:
            self.eligibility.clear()
            return
        self.eligibility = {
            rule: eligibility * decay
            for rule, eligibility in self.eligibility.items()
            if eligibility * decay >= settings.trace_tolerance.value
        }
