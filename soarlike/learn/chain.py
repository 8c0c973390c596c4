"""ALisp's plain learner: each choice learns from the next, whichever goal makes that."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.learn.news import Receipt
from soarlike.learn.rewards import maker_of
from soarlike.learn.settings import RlSettings
from soarlike.learn.update import COMPLETION, Group, Prospect
from soarlike.match.production import Production
from soarlike.memory.elements import Wme


@final
class Chain:
    """It discounts by the world's steps or, where there has been none, by choices."""

    def __init__(self, settings: RlSettings) -> None:
        self._settings: Final = settings
        self.group: Final = Group(COMPLETION)
        self.chosen_at_step: i64 = 0

    def receive(self, value: Wme, origin: Goal, step: i64) -> None:
        if self.group.rules:
            amount = value.value.number
            discount = self._settings.discount(step - self.chosen_at_step - 1)
            self.group.reward += amount * discount
            if self._settings.record.listeners and amount != 0.0:
                self.group.note(Receipt(amount, discount, "", maker_of(value), origin.state.text()))

    def go_on(self, rules: list[Production], next_value: float, is_best: bool, step: i64) -> None:
        """Update the last choice from a new one. A choice with no RL rule is passed over."""
        if rules:
            self._update(Prospect(next_value, 0.0, 0.0), step)
            if not is_best:
                self.group.eligibility.clear()
            self.group.rules.extend(rules)
            self.chosen_at_step = step

    def finish(self, step: i64) -> None:
        nothing = Prospect(0.0, 0.0, 0.0)
        nothing.is_last = True
        if self._settings.learning.on:
            self._update(nothing, step)
        self.drop()

    def drop(self) -> None:
        self.group.drop()
        self.group.eligibility.clear()

    def _update(self, prospect: Prospect, step: i64) -> None:
        if self.group.rules:
            age: i64 = step - self.chosen_at_step if step else 1
            self.group.update(self._settings, self._settings.discount(age), prospect)
        self.group.drop()
