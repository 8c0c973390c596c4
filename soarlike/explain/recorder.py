"""Keeps the last decision, and each RL rule's last update, as they were made."""

from __future__ import annotations

import math

from soarlike.decide.goals import Goal
from soarlike.decide.semantics import OPERATOR_NO_CHANGE
from soarlike.explain import joint
from soarlike.explain.accounts import Account, account
from soarlike.explain.values import Lesson
from soarlike.learn.news import Change
from soarlike.learn.settings import Q_LEARNING
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal
from soarlike.teams.team import Team


class Recorder:
    def __init__(self, team: Team) -> None:
        # Set by `why on`. Without it, a traced run records updates, and decisions from this one on.
        self.is_asked = False
        self.first_wanted = math.inf
        self.lessons: dict[Production, Lesson] = {}
        self._team = team
        self._kernel = team.root
        # For each thread, by name: its last decision that was recorded, and its top goal then.
        self._last: dict[str, tuple[Account, Goal]] = {}

    def connect(self, is_traced: bool) -> None:
        is_on = self.is_asked or is_traced
        self._kernel.events.recorder = self._deciding if is_on else None
        self._kernel.learner.settings.record.listen("why", self._updated if is_on else None)

    def last(self) -> Account | None:
        """The last decision, if it was recorded or was a joint choice that still stands."""
        thread = self._team.shown()
        number = thread.decided_at if self._team.is_on() else thread.kernel.events.decisions
        last, top = self._last.get(thread.name, (None, None))
        if last is not None and last.number == number and top is thread.kernel.stack.top:
            return last
        return joint.standing(self._team, thread)

    def _deciding(self, goal: Goal, impasse: int, chosen: Proposal | None) -> None:
        number, operator = int(self._kernel.events.decisions) + 1, chosen.value if chosen else None
        if number < self.first_wanted and not self.is_asked:
            return
        thread = self._team.shown()
        if impasse == OPERATOR_NO_CHANGE:
            last = Account(goal, number, impasse, None, [], "", True)
        else:
            last = account(thread.kernel, goal, impasse, operator, number)
            last = joint.annotated(last, self._team, thread)
        self._last[thread.name] = last, thread.kernel.stack.top

    def _updated(self, change: Change) -> None:
        rule = change.rule
        decisions = self._kernel.events.decisions
        is_on_policy = self._kernel.learner.settings.policy.index != Q_LEARNING
        self.lessons[rule] = Lesson(change, decisions, rule.value(), rule.updates, is_on_policy)
