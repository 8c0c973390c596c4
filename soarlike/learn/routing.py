"""Gives each reward to the groups of RL rules that learn from it."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import Hierarchy
from soarlike.decide.goals import Goal
from soarlike.learn.experience import Experience
from soarlike.learn.external import External, Externals
from soarlike.learn.news import Receipt, Routing
from soarlike.learn.rewards import Rewards, maker_of
from soarlike.learn.settings import RlSettings
from soarlike.learn.update import Group
from soarlike.memory.elements import Wme


@final
class Router:
    def __init__(
        self,
        settings: RlSettings,
        hierarchy: Hierarchy,
        rewards: Rewards,
        experiences: list[Experience],
        externals: Externals,
    ) -> None:
        self._settings = settings
        self._hierarchy = hierarchy
        self._rewards = rewards
        self._experiences = experiences
        self._externals = externals
        # The timetag up to which rewards with a kind have been handed out.
        self.routed_to: i64 = 0
        self._found: list[tuple[Goal, Wme, float]] = []

    def route(self, timetag: i64, step: i64) -> Wme | None:
        """Hand each new reward that has a kind to the goals that receive it.

        Returns the `^kind` of one that is of no known kind, if there is one.
        """
        since, self.routed_to = self.routed_to, timetag
        found = self._found
        found.clear()
        for experience in self._experiences:
            self._rewards.new_kinds(experience.goal, since, found)
        unknown: Wme | None = None
        for origin, label, amount in found:
            kind = label.value
            if kind is not self._rewards.internal and kind not in self._hierarchy.kinds:
                unknown = label
                continue
            listener = self._settings.record.on_reward
            shares: dict[Goal, float] | None = None if listener is None else {}
            for experience in self._experiences:
                if experience.is_pending() and self._rewards.is_for(experience.goal, kind, origin):
                    share = self._receive(experience, label, origin, amount, step)
                    if shares is not None:
                        shares[experience.goal] = share
            outside: dict[str, float] | None = None if listener is None else {}
            for external in self._externals.waiting:
                if external.group.rules and self._is_outside(external, label, origin):
                    discount = self._externals.discount(external, step, 0)
                    external.group.reward += amount * discount
                    self._note(external.group, label, origin, amount, discount)
                    if outside is not None:
                        outside[external.group.owner()[0]] = amount * discount
            if listener is not None and shares is not None and outside is not None:
                listener(Routing(origin, kind, amount, shares, outside))
        return unknown

    def _receive(
        self, experience: Experience, label: Wme, origin: Goal, amount: float, step: i64
    ) -> float:
        kind = label.value
        discount = experience.discount(self._settings, self._hierarchy, step, 0)
        subgoal = self._experiences[experience.delegate - 1].goal if experience.delegate else None
        if kind is self._rewards.internal:
            group = experience.completion
            group.internal_reward += amount * discount
        elif subgoal is None or not self._rewards.is_for(subgoal, kind, origin):
            group = experience.earner()
            group.reward += amount * discount
        else:
            return 0.0
        self._note(group, label, origin, amount, discount)
        return amount * discount

    def _is_outside(self, external: External, label: Wme, origin: Goal) -> bool:
        """Whether a reward is for a goal above that run, and not for the run itself."""
        if label.value is self._rewards.internal:
            return False
        is_for_another = False
        for experience in self._experiences:
            is_for = self._rewards.is_for(experience.goal, label.value, origin)
            if experience.goal.level == external.level:
                return is_for_another and not is_for
            is_for_another = is_for_another or is_for
        return is_for_another

    def _note(self, group: Group, label: Wme, origin: Goal, amount: float, discount: float) -> None:
        if self._settings.record.listeners:
            kind = label.value.text()
            group.note(Receipt(amount, discount, kind, maker_of(label), origin.state.text()))

    def collect(self, experience: Experience, step: i64) -> None:
        """Read a goal's plain rewards."""
        if experience.is_pending():
            goal, group = experience.goal, experience.earner()
            values: list[Wme] | None = [] if self._settings.record.listeners else None
            reward = self._rewards.plain(goal, values)
            if reward != 0.0:
                share = reward * experience.discount(self._settings, self._hierarchy, step, 0)
                group.reward += share
                listener = self._settings.record.on_reward
                if listener is not None:
                    listener(Routing(goal, None, reward, {goal: share}, {}))
            if values is not None:
                discount = experience.discount(self._settings, self._hierarchy, step, 0)
                state = goal.state.text()
                for it in values:
                    group.note(Receipt(it.value.number, discount, "", maker_of(it), state))
            if goal.child is not None and self._settings.hrl_discount.on:
                experience.below += 1
