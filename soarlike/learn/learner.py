"""When each goal collects reward and updates: at a selection, and when the goal ends."""

from __future__ import annotations

import math
from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import CUT_OFF, FAILURE, SUCCESS, Hierarchy
from soarlike.decide.goals import Goal, GoalListener
from soarlike.learn.experience import Experience
from soarlike.learn.rewards import Rewards
from soarlike.learn.update import Group, Prospect, Receipt, RlSettings, Routing
from soarlike.match.production import Production
from soarlike.memory.elements import Wme
from soarlike.memory.symbols import SymbolTable


@final
class Learner(GoalListener):
    def __init__(self, symbols: SymbolTable, hierarchy: Hierarchy) -> None:
        self.settings = RlSettings()
        # The number of inputs that the world has given.
        self.steps: i64 = 0
        self._hierarchy = hierarchy
        self._rewards = Rewards(symbols, hierarchy)
        self.experiences: list[Experience] = []
        self._routed_to: i64 = 0
        self._found: list[tuple[Goal, Wme, float]] = []
        self._outcome = symbols.string("outcome")
        self.success = symbols.string("success")
        self.failure = symbols.string("failure")

    def opened(self, goal: Goal) -> None:
        if goal.parent is None:
            self.experiences.clear()
            self._routed_to = 0
        self.experiences.append(Experience(goal))

    def closing(self, goal: Goal) -> None:
        if goal.task is not None:
            self.finish(goal, self.ending(goal))
        elif self.settings.learning.on:
            # A substate that Soar retracts is suspended, not ended: its future is unknown.
            experience = self.experiences[-1]
            self._collect(experience)
            self._update(experience, None)
        self.experiences.pop()

    def forget(self, rule: Production) -> None:
        for experience in self.experiences:
            experience.value.forget(rule)
            experience.completion.forget(rule)

    def outcome(self, goal: Goal) -> Wme | None:
        """The element by which a declared goal says that it has ended."""
        return None if goal.task is None else goal.state.first_element(self._outcome)

    def ending(self, goal: Goal) -> i64:
        ending = CUT_OFF
        outcome = self.outcome(goal)
        while outcome is not None:
            if outcome.timetag and outcome.value is self.failure:
                return FAILURE
            if outcome.timetag and outcome.value is self.success:
                ending = SUCCESS
            outcome = outcome.next
        return ending

    # Rewards

    def collect(self) -> None:
        """Read every goal's plain rewards."""
        for experience in self.experiences:
            self._collect(experience)

    def route(self, timetag: i64) -> Wme | None:
        """Hand each new reward that has a kind to the goals that receive it.

        Returns the `^kind` of one that is of no known kind, if there is one.
        """
        since, self._routed_to = self._routed_to, timetag
        found = self._found
        found.clear()
        for experience in self.experiences:
            self._rewards.new_kinds(experience.goal, since, found)
        unknown: Wme | None = None
        for origin, label, amount in found:
            kind = label.value
            if kind is not self._rewards.internal and kind not in self._hierarchy.kinds:
                unknown = label
                continue
            listener = self.settings.record.on_reward
            shares: dict[Goal, float] | None = None if listener is None else {}
            for experience in self.experiences:
                if experience.is_pending() and self._rewards.is_for(experience.goal, kind, origin):
                    share = self._receive(experience, label, origin, amount)
                    if shares is not None:
                        shares[experience.goal] = share
            if listener is not None and shares is not None:
                listener(Routing(origin, kind, amount, shares))
        return unknown

    def _receive(self, experience: Experience, label: Wme, origin: Goal, amount: float) -> float:
        kind, discount = label.value, self._discount(experience, 0)
        subgoal = experience.goal.child if experience.is_delegated else None
        if kind is self._rewards.internal:
            group = experience.completion
            group.internal_reward += amount * discount
        elif subgoal is None or not self._rewards.is_for(subgoal, kind, origin):
            group = experience.earner()
            group.reward += amount * discount
        else:
            return 0.0
        if self.settings.record.listeners:
            _note(group, Receipt(amount, discount, kind.text(), _maker(label), origin.state.text()))
        return amount * discount

    def _collect(self, experience: Experience) -> None:
        if experience.is_pending():
            goal, group = experience.goal, experience.earner()
            values: list[Wme] | None = [] if self.settings.record.listeners else None
            reward = self._rewards.plain(goal, values)
            if reward != 0.0:
                share = reward * self._discount(experience, 0)
                group.reward += share
                listener = self.settings.record.on_reward
                if listener is not None:
                    listener(Routing(goal, None, reward, {goal: share}))
            if values is not None:
                discount, state = self._discount(experience, 0), goal.state.text()
                for it in values:
                    _note(group, Receipt(it.value.number, discount, "", _maker(it), state))
            if goal.child is not None and self.settings.hrl_discount.on:
                experience.below += 1

    def _discount(self, experience: Experience, ahead: i64) -> float:
        """The discount on a reward that comes now, or with `ahead` 1 on the value that follows."""
        if self._hierarchy.discount_by.index == 1:
            age = max(self.steps - experience.chosen_at_step - 1 + ahead, 0)
        else:
            gap = experience.gap if self.settings.temporal_discount.on else 0
            age = experience.below + gap + ahead
        rate = self.settings.discount_rate.value
        return 1.0 if age == 0 else rate if age == 1 else math.pow(rate, float(age))

    # Updates

    def bootstrap(self, goal: Goal, prospect: Prospect, is_learned: bool) -> None:
        """Update a goal's last choice from its next. Its first is what the whole goal is worth."""
        experience = self.experiences[goal.level - 1]
        if is_learned or not self.settings.temporal_extension.on:
            self._update(experience, prospect)
        if is_learned and goal.level > 1 and not experience.has_chosen:
            parent = self.experiences[goal.level - 2]
            if parent.value.rules:
                # Until this agrees with the subgoal, the subgoal's run has not settled.
                experience.add_error(self._update_value(parent, prospect.reward))
                parent.is_delegated = True

    def cut_traces(self, goal: Goal) -> None:
        self.experiences[goal.level - 1].completion.eligibility.clear()

    def chose(self, goal: Goal, rules: list[Production]) -> None:
        """Remember the RL rules behind a goal's new operator."""
        experience = self.experiences[goal.level - 1]
        if rules or not self.settings.temporal_extension.on:
            experience.begin(rules, self.steps)
        elif experience.is_pending():
            experience.gap += 1

    def finish(self, goal: Goal, ending: i64) -> None:
        """End a run of a goal. Unless it was cut off, nothing follows its last choice."""
        experience = self.experiences[goal.level - 1]
        hierarchy = self._hierarchy
        if self.settings.learning.on:
            counted = ending if goal.task is None else hierarchy.counts_as(ending)
            if counted != CUT_OFF:
                self._collect(experience)
                nothing = Prospect(0.0, 0.0, 1.0 if counted == SUCCESS else 0.0)
                nothing.is_last = True
                self._update(experience, nothing)
            if goal.task is not None:
                error = experience.mean_error()
                settled = experience.subgoals_settled and error < goal.task.threshold.value
                if hierarchy.gate.on and not settled and goal.level > 1:
                    parent = self.experiences[goal.level - 2]
                    parent.subgoals_settled = False
                    parent.completion.eligibility.clear()
                    parent.drop()
                hierarchy.conclude(goal.task, ending, error)
        experience.restart()

    def drop(self, goal: Goal) -> None:
        self.experiences[goal.level - 1].drop()

    def _update(self, experience: Experience, prospect: Prospect | None) -> None:
        if experience.is_pending():
            error = self._update_value(experience, 0.0) if experience.value.rules else 0.0
            if experience.completion.rules:
                discount = self._discount(experience, 1)
                error += experience.completion.update(self.settings, discount, prospect)
            experience.add_error(error)
        experience.drop()

    def _update_value(self, experience: Experience, still_to_come: float) -> float:
        experience.value.eligibility.clear()  # one operator's worth owes nothing to the last one's
        return experience.value.update(self.settings, 1.0, Prospect(still_to_come, 0.0, 0.0))


def _note(group: Group, receipt: Receipt) -> None:
    if group.receipts is None:
        group.receipts = []
    group.receipts.append(receipt)


def _maker(wme: Wme) -> str:
    made = None if wme.source is None else wme.source.instantiation
    rule = None if made is None else made.production or made.summarizes
    return "the input or a command" if rule is None else rule.name
