"""ALisp's third part of a value: all that is earned outside the run of the goal that chooses.

A run's last choice learns this only once the run has returned, so its group outlives its goal.
A choice with no `:external` rule says nothing of this part. Those that wait pass over it, and go
on gathering rewards.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.cooling import BY_STEPS, Hierarchy
from soarlike.decide.goals import Goal
from soarlike.learn.settings import RlSettings
from soarlike.learn.update import EXTERNAL, Group, Prospect, names_of
from soarlike.match.production import Production

RETURNED: Final = 0


@final
class External:
    """The `:external` rules behind a choice, and the time since."""

    def __init__(self, group: Group) -> None:
        self.group = group
        # That of the goal that chose, while its run lasts.
        self.level: i64 = RETURNED
        self.chosen_at_step: i64 = 0
        self.gap: i64 = 0


@final
class Externals:
    def __init__(self, settings: RlSettings, hierarchy: Hierarchy) -> None:
        self._settings = settings
        self._hierarchy = hierarchy
        # Whether an `:external` rule has been loaded.
        self.in_use = False
        # At most one for each goal on the stack, and one for each that has just returned.
        self.waiting: list[External] = []

    def at(self, level: i64) -> External | None:
        for external in self.waiting:
            if external.level == level:
                return external
        return None

    def discount(self, external: External, step: i64, ahead: i64) -> float:
        if self._hierarchy.discount_by.index == BY_STEPS:
            return self._settings.discount(step - external.chosen_at_step - 1 + ahead)
        gap = external.gap if self._settings.temporal_discount.on else 0
        return self._settings.discount(gap + ahead)

    def chose(self, goal: Goal, rules: list[Production], step: i64) -> None:
        for it in self.waiting:
            if it.level == RETURNED or it.level == goal.level:
                it.gap += 1
        own = [rule for rule in rules if rule.plan.is_external]
        if own:
            external = self.at(goal.level)
            if external is None:
                external = External(Group(EXTERNAL))
                external.level, external.group.names = goal.level, names_of(goal)
                self.waiting.append(external)
            external.group.drop()
            external.group.rules = own
            external.chosen_at_step, external.gap = step, 0

    def bootstrap(self, goal: Goal, prospect: Prospect, step: i64) -> float | None:
        """Learn from a choice whose value is whole. Returns the error of the goal's own group."""
        whole = Prospect(prospect.reward + prospect.external, 0.0, 0.0)
        whole.is_after_return = True
        self.conclude(whole, step)
        own = self.at(goal.level)
        if own is None or not own.group.rules:
            return None
        return self._update(own, Prospect(prospect.external, 0.0, 0.0), step)

    def conclude(self, prospect: Prospect, step: i64) -> None:
        """Update the last choices of the runs that have returned."""
        for external in self.waiting:
            if external.level == RETURNED and external.group.rules:
                self._update(external, prospect, step)
        self.drop(RETURNED)

    def drop(self, level: i64) -> None:
        if self.at(level) is not None:
            self.waiting = [it for it in self.waiting if it.level != level]

    def _update(self, external: External, prospect: Prospect, step: i64) -> float:
        return external.group.update(self._settings, self.discount(external, step, 1), prospect)
