"""What one goal has chosen and gathered, until it can learn from it."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.learn.update import Group
from soarlike.match.production import Production


@final
class Experience:
    """The RL rules behind a choice fall into two groups, each with a target of its own.

    Rules flagged `:value` learn what the operator itself earns. The rest learn the completion:
    all that the first do not. So with no `:value` rule this is plain Soar-RL.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.value = Group(goal)
        self.completion = Group(goal)
        # Whether the value group has learned from a subgoal, and so covers that goal's rewards.
        self.is_delegated = False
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
            (self.value if rule.plan.is_value else self.completion).rules.append(rule)

    def earner(self) -> Group:
        """The group that the world's rewards go to."""
        return self.value if self.value.rules else self.completion

    def add_error(self, error: float) -> None:
        self.error_sum += abs(error)
        self.error_count += 1

    def mean_error(self) -> float:
        return self.error_sum / float(self.error_count) if self.error_count else 0.0

    def drop(self) -> None:
        if self.is_pending():
            self.value.drop()
            self.completion.drop()
        self.is_delegated = False
        self.gap = self.below = 0

    def restart(self) -> None:
        """Begin a new run, with nothing pending."""
        self.drop()
        self.completion.eligibility.clear()
        self.has_chosen = False
        self.error_sum = 0.0
        self.error_count = 0
        self.subgoals_settled = True
