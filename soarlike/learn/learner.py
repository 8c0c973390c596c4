"""When each goal collects reward and updates: at a selection, and when the goal ends."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import BY_STEPS, CUT_OFF, FAILURE, SUCCESS, Hierarchy
from soarlike.decide.goals import Goal, GoalListener
from soarlike.learn.experience import Experience
from soarlike.learn.external import RETURNED, External, Externals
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
        self.externals = Externals(self.settings, hierarchy)
        self._routed_to: i64 = 0
        self._found: list[tuple[Goal, Wme, float]] = []
        self._outcome = symbols.string("outcome")
        self.success = symbols.string("success")
        self.failure = symbols.string("failure")

    def opened(self, goal: Goal) -> None:
        if goal.parent is None:
            self.experiences.clear()
            self.externals.waiting.clear()
            self._routed_to = 0
        self.experiences.append(Experience(goal))

    def closing(self, goal: Goal) -> None:
        if goal.task is not None or self.externals.at(goal.level) is not None:
            self.finish(goal, self.ending(goal))
        elif self.settings.learning.on:
            # A substate that Soar retracts is suspended, not ended: its future is unknown.
            experience = self.experiences[-1]
            self._collect(experience)
            self._update(experience, None)
        caller = self.experiences.pop().caller
        if caller:
            self.experiences[caller - 1].delegate = 0

    def groups(self) -> list[Group]:
        own = [it for each in self.experiences for it in (each.value, each.completion)]
        return own + [it.group for it in self.externals.waiting]

    def forget(self, rule: Production) -> None:
        for group in self.groups():
            group.forget(rule)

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
            outside: dict[str, float] | None = None if listener is None else {}
            for external in self.externals.waiting:
                if external.group.rules and self._is_outside(external, label, origin):
                    discount = self.externals.discount(external, self.steps, 0)
                    external.group.reward += amount * discount
                    self._note(external.group, label, origin, amount, discount)
                    if outside is not None:
                        outside[external.group.owner()[0]] = amount * discount
            if listener is not None and shares is not None and outside is not None:
                listener(Routing(origin, kind, amount, shares, outside))
        return unknown

    def _receive(self, experience: Experience, label: Wme, origin: Goal, amount: float) -> float:
        kind, discount = label.value, self._discount(experience, 0)
        subgoal = self.experiences[experience.delegate - 1].goal if experience.delegate else None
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
        for experience in self.experiences:
            is_for = self._rewards.is_for(experience.goal, label.value, origin)
            if experience.goal.level == external.level:
                return is_for_another and not is_for
            is_for_another = is_for_another or is_for
        return is_for_another

    def _note(self, group: Group, label: Wme, origin: Goal, amount: float, discount: float) -> None:
        if self.settings.record.listeners:
            kind = label.value.text()
            group.note(Receipt(amount, discount, kind, _maker(label), origin.state.text()))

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
                    listener(Routing(goal, None, reward, {goal: share}, {}))
            if values is not None:
                discount, state = self._discount(experience, 0), goal.state.text()
                for it in values:
                    group.note(Receipt(it.value.number, discount, "", _maker(it), state))
            if goal.child is not None and self.settings.hrl_discount.on:
                experience.below += 1

    def _discount(self, experience: Experience, ahead: i64) -> float:
        """The discount on a reward that comes now, or with `ahead` 1 on the value that follows."""
        if self._hierarchy.discount_by.index == BY_STEPS:
            return self.settings.discount(self.steps - experience.chosen_at_step - 1 + ahead)
        gap = experience.gap if self.settings.temporal_discount.on else 0
        return self.settings.discount(experience.below + gap + ahead)

    # Updates

    def bootstrap(self, goal: Goal, prospect: Prospect, is_learned: bool) -> None:
        """Update a goal's last choice from its next. Its first is what the whole goal is worth."""
        experience = self.experiences[goal.level - 1]
        if is_learned or not self.settings.temporal_extension.on:
            self._update(experience, prospect)
        if is_learned and goal.level > 1 and not experience.has_chosen:
            self._pass_up(experience, prospect.reward)
        if prospect.is_whole:
            error = self.externals.bootstrap(goal, prospect, self.steps)
            if error is not None:
                experience.add_error(error)

    def _pass_up(self, experience: Experience, worth: float) -> None:
        """Tell the choice that a goal serves what the rest of the goal's run is worth."""
        level = experience.goal.level
        above = level - 1
        while above > 1 and not self.experiences[above - 1].has_chosen:
            above -= 1
        caller = self.experiences[above - 1]
        if not caller.value.rules or caller.delegate or caller.goal.selection is None:
            return
        discount = 1.0
        if self._hierarchy.discount_by.index == BY_STEPS:
            discount = self._discount(caller, 1)
        if above == level - 1:
            # Until this agrees with the subgoal, the subgoal's run has not settled.
            experience.add_error(self._update_value(caller, discount, worth))
        else:
            # The goals between have made no choice, and may earn more once this one returns.
            caller.value.reward += discount * worth
            if self.settings.record.listeners:
                caller.value.note(Receipt(worth, discount, "", "", experience.goal.state.text()))
        caller.delegate, experience.caller = level, above

    def cut_traces(self, goal: Goal) -> None:
        self.experiences[goal.level - 1].completion.eligibility.clear()
        external = self.externals.at(goal.level)
        if external is not None:
            external.group.eligibility.clear()

    def chose(self, goal: Goal, rules: list[Production]) -> None:
        """Remember the RL rules behind a goal's new operator."""
        experience = self.experiences[goal.level - 1]
        if rules or not self.settings.temporal_extension.on:
            experience.begin(rules, self.steps)
        elif experience.is_pending():
            if experience.value.rules:  # its operator is over, and the rest is completion
                experience.add_error(self._update_value(experience, 1.0, 0.0))
            experience.gap += 1
        if self.externals.in_use:
            self.externals.chose(goal, rules, self.steps)

    def finish(self, goal: Goal, ending: i64) -> None:
        """End a run of a goal. Unless it was cut off, nothing in it follows its last choice."""
        experience = self.experiences[goal.level - 1]
        hierarchy = self._hierarchy
        if self.settings.learning.on:
            counted = ending if goal.task is None else hierarchy.counts_as(ending)
            external = self.externals.at(goal.level)
            if counted == CUT_OFF and external is not None and goal.level > 1:
                # To be cut off is no escape from costs, where the external part counts them.
                counted = FAILURE
            if counted != CUT_OFF:
                self._collect(experience)
                nothing = Prospect(0.0, 0.0, 1.0 if counted == SUCCESS else 0.0)
                nothing.is_last = True
                self._update(experience, nothing)
                if external is not None:
                    external.level = RETURNED
                if goal.level == 1 and self.externals.waiting:
                    nothing.success = 0.0
                    self.externals.conclude(nothing, self.steps)
            if goal.task is not None:
                error = experience.mean_error()
                settled = experience.subgoals_settled and error < goal.task.threshold.value
                if hierarchy.gate.on and not settled and goal.level > 1:
                    parent = self.experiences[goal.level - 2]
                    parent.subgoals_settled = False
                    parent.completion.eligibility.clear()
                    parent.drop()
                    self.externals.drop(goal.level - 1)
                hierarchy.conclude(goal.task, ending, error)
        experience.restart()
        self.externals.drop(goal.level)
        if goal.level == 1:
            self.externals.drop(RETURNED)

    def drop(self, goal: Goal) -> None:
        """Learn nothing from a goal's last choice, nor from those that wait for its next."""
        self.experiences[goal.level - 1].drop()
        self.externals.drop(goal.level)
        self.externals.drop(RETURNED)

    def _update(self, experience: Experience, prospect: Prospect | None) -> None:
        if experience.is_pending():
            error = self._update_value(experience, 1.0, 0.0) if experience.value.rules else 0.0
            if experience.completion.rules:
                discount = self._discount(experience, 1)
                error += experience.completion.update(self.settings, discount, prospect)
            experience.add_error(error)
        experience.drop()

    def _update_value(self, experience: Experience, discount: float, to_come: float) -> float:
        experience.value.eligibility.clear()  # one operator's worth owes nothing to the last one's
        if not experience.completion.rules:
            experience.completion.drop()
        return experience.value.update(self.settings, discount, Prospect(to_come, 0.0, 0.0))


def _maker(wme: Wme) -> str:
    made = None if wme.source is None else wme.source.instantiation
    rule = None if made is None else made.production or made.summarizes
    return "the input or a command" if rule is None else rule.name
