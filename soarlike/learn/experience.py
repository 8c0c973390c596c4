"""What one goal has chosen and gathered, until it can learn from it."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import BY_STEPS, Hierarchy
from soarlike.decide.goals import Goal
from soarlike.learn.settings import RlSettings
from soarlike.learn.update import COMPLETION, VALUE, Group
from soarlike.match.production import Production


@final
class Experience:
    """The RL rules behind a choice fall into groups, each with a target of its own.

    Rules flagged `:value` learn what the operator itself earns. Those with no flag learn the
    completion: the rest of the goal's run. So with no flag this is plain Soar-RL. What lies
    outside the run is left to `external.py`.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.value = Group(VALUE, goal)
        self.completion = Group(COMPLETION, goal)
        # The level of the goal below whose rewards the value group has taken as an estimate,
        # and that of the goal above which has so taken this one's. 0 stands for none.
        self.delegate: i64 = 0
        self.caller: i64 = 0
        # Time since the choice: operators with no RL rule, and selections in substates.
        self.gap: i64 = 0
        self.below: i64 = 0
        self.chosen_at_step: i64 = 0
        # Over this run of the goal.
        self.has_chosen = False
        self.error_sum = 0.0
        self.error_count: i64 = 0
        self.subgoals_settled = True

    def is_pending(self) -> bool:
        return len(self.completion.rules) > 0 or len(self.value.rules) > 0

    def begin(self, rules: list[Production], step: i64) -> None:
        self.drop()
        self.chosen_at_step = step
        self.has_chosen = self.has_chosen or len(rules) > 0
        for rule in rules:
            if rule.plan.is_value:
                self.value.rules.append(rule)
            elif not rule.plan.is_external:
                self.completion.rules.append(rule)

    def earner(self) -> Group:
        """The group that the world's rewards go to."""
        return self.value if self.value.rules else self.completion

    def discount(self, settings: RlSettings, hierarchy: Hierarchy, step: i64, ahead: i64) -> float:
        """The discount on a reward that comes now, or with `ahead` 1 on the value that follows."""
        if hierarchy.discount_by.index == BY_STEPS:
            return settings.discount(step - self.chosen_at_step - 1 + ahead)
        gap = self.gap if settings.temporal_discount.on else 0
        return settings.discount(self.below + gap + ahead)

    def add_error(self, error: float) -> None:
        self.error_sum += abs(error)
        self.error_count += 1

    def mean_error(self) -> float:
        return self.error_sum / float(self.error_count) if self.error_count else 0.0

    def drop(self) -> None:
        if self.is_pending():
            self.value.drop()
            self.completion.drop()
        self.delegate = self.gap = self.below = 0

    def restart(self) -> None:
        """Begin a new run, with nothing pending."""
        self.drop()
        self.completion.eligibility.clear()
        self.has_chosen = False
        self.error_sum = 0.0
        self.error_count = 0
        self.subgoals_settled = True
