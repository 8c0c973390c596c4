"""Keeps the last decision, and each RL rule's last update, as they were made."""

from __future__ import annotations

import math

from soarlike.decide.goals import Goal
from soarlike.decide.semantics import OPERATOR_NO_CHANGE
from soarlike.explain.accounts import Account, account
from soarlike.explain.values import Lesson
from soarlike.kernel.cycle import Kernel
from soarlike.learn.update import Q_LEARNING, Change
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal


class Recorder:
    def __init__(self, kernel: Kernel) -> None:
        # Set by `why on`. Without it, a traced run records updates, and decisions from this one on.
        self.is_asked = False
        self.first_wanted = math.inf
        self.lessons: dict[Production, Lesson] = {}
        self._kernel = kernel
        self._last: Account | None = None
        self._top = kernel.stack.top

    def connect(self, is_traced: bool) -> None:
        is_on = self.is_asked or is_traced
        self._kernel.events.recorder = self._deciding if is_on else None
        self._kernel.learner.settings.record.listen("why", self._updated if is_on else None)

    def last(self) -> Account | None:
        """The last decision, if it was recorded."""
        kernel, last = self._kernel, self._last
        is_last = last is not None and last.number == kernel.events.decisions
        return last if is_last and self._top is kernel.stack.top else None

    def _deciding(self, goal: Goal, impasse: int, chosen: Proposal | None) -> None:
        kernel = self._kernel
        number, operator = int(kernel.events.decisions) + 1, chosen.value if chosen else None
        if number < self.first_wanted and not self.is_asked:
            return
        self._top = kernel.stack.top
        if impasse == OPERATOR_NO_CHANGE:
            self._last = Account(goal, number, impasse, None, [], "", True)
        else:
            self._last = account(kernel, goal, impasse, operator, number)

    def _updated(self, change: Change) -> None:
        rule = change.rule
        decisions = self._kernel.events.decisions
        is_on_policy = self._kernel.learner.settings.policy.index != Q_LEARNING
        self.lessons[rule] = Lesson(change, decisions, rule.value(), rule.updates, is_on_policy)
