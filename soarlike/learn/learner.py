"""When each goal collects reward and updates: at a selection, and when the goal ends."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import BY_STEPS, CUT_OFF, FAILURE, SUCCESS, Hierarchy
from soarlike.decide.goals import Goal, GoalListener
from soarlike.learn.chain import Chain
from soarlike.learn.experience import Experience
from soarlike.learn.external import RETURNED, Externals
from soarlike.learn.metalevel import Metalevel
from soarlike.learn.news import Receipt
from soarlike.learn.rewards import Rewards
from soarlike.learn.routing import Router
from soarlike.learn.settings import RlSettings
from soarlike.learn.update import TEAM, Group, Prospect
from soarlike.match.production import Production
from soarlike.memory.elements import Wme
from soarlike.memory.symbols import SymbolTable


@final
class Learner(GoalListener):
    def __init__(self, symbols: SymbolTable, hierarchy: Hierarchy, settings: RlSettings) -> None:
        self.settings = settings
        # The number of inputs that the world has given.
        self.steps: i64 = 0
        self._hierarchy = hierarchy
        self.experiences: list[Experience] = []
        self.externals = Externals(self.settings, hierarchy)
        self.rewards = rewards = Rewards(symbols, hierarchy)
        self.router = Router(self.settings, hierarchy, rewards, self.experiences, self.externals)
        # For a thread of a team: its plain learner, and the rules by which its last choice is a
        # part of the team's. Its rewards go to the chain `payee` too, and have up to `paid_to`.
        self.chain = Chain(settings)
        self.standing = Group(TEAM)
        self.payee: Chain | None = None
        self.paid_to: i64 = 0
        self.metalevel: Metalevel | None = None
        self._outcome = symbols.string("outcome")
        self.success = symbols.string("success")
        self.failure = symbols.string("failure")

    def metalevel_in_use(self) -> Metalevel | None:
        metalevel = self.metalevel
        return metalevel if metalevel is not None and metalevel.switch.on else None

    def opened(self, goal: Goal) -> None:
        if goal.parent is None:
            self.experiences.clear()
            self.externals.waiting.clear()
            self.router.routed_to = self.paid_to = 0
            self.chain.group.goal = goal
            self.chain.drop()
            self.standing.drop()
            if self.metalevel is not None and self.metalevel.switch.on:
                self.metalevel.finish(False)
        self.experiences.append(Experience(goal))

    def closing(self, goal: Goal) -> None:
        if goal.task is not None or self.externals.at(goal.level) is not None:
            self.finish(goal, self.ending(goal))
        elif self.settings.learning.on:
            # A substate that Soar retracts is suspended, not ended: its future is unknown.
            experience = self.experiences[-1]
            self.router.collect(experience, self.steps)
            self._update(experience, None)
        caller = self.experiences.pop().caller
        if caller:
            self.experiences[caller - 1].delegate = 0

    def groups(self) -> list[Group]:
        own = [it for each in self.experiences for it in (each.value, each.completion)]
        return [*own, self.chain.group, self.standing] + [it.group for it in self.externals.waiting]

    def forget(self, rule: Production) -> None:
        for group in self.groups():
            group.forget(rule)
        if self.metalevel is not None and self.metalevel.switch.on:
            self.metalevel.forget(rule)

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
            self.router.collect(experience, self.steps)

    def route(self, timetag: i64) -> Wme | None:
        """Hand out the new rewards that have a kind. Returns a `^kind` that is unknown, if any."""
        if self.payee is not None:
            self.pay(timetag, 0)
        return self.router.route(timetag, self.steps)

    def pay(self, timetag: i64, standing: i64) -> None:
        """Give the payee the new rewards, and the plain ones up to the timetag `standing` again."""
        since, self.paid_to = self.paid_to, timetag
        if self.payee is not None and self.payee.group.rules:
            values: list[Wme] = []
            for experience in self.experiences:
                self.rewards.fresh(experience.goal, since, standing, values)
                for value in values:
                    self.payee.receive(value, experience.goal, self.steps)
                values.clear()

    def _discount(self, experience: Experience) -> float:
        """The discount on the value that follows a choice."""
        return experience.discount(self.settings, self._hierarchy, self.steps, 1)

    # Updates

    def bootstrap(self, goal: Goal, prospect: Prospect, is_learned: bool) -> None:
        """Update a goal's last choice from its next. Its first is what the whole goal is worth."""
        experience = self.experiences[goal.level - 1]
        if is_learned or not self.settings.temporal_extension.on:
            self._update(experience, prospect)
        if is_learned and goal.level > 1 and not experience.has_chosen:
            self._pass_up(experience, prospect.reward)
        # Nothing lies outside the top goal.
        if self.externals.in_use and (prospect.is_whole or (is_learned and goal.level == 1)):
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
            discount = self._discount(caller)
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
                self.router.collect(experience, self.steps)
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
            if self.metalevel is not None and self.metalevel.switch.on:
                self.metalevel.finish(ending != CUT_OFF)

    def drop(self, goal: Goal) -> None:
        """Learn nothing from a goal's last choice, nor from those that wait for its next."""
        self.experiences[goal.level - 1].drop()
        self.externals.drop(goal.level)
        self.externals.drop(RETURNED)

    def _update(self, experience: Experience, prospect: Prospect | None) -> None:
        if experience.is_pending():
            error = self._update_value(experience, 1.0, 0.0) if experience.value.rules else 0.0
            if experience.completion.rules:
                discount = self._discount(experience)
                error += experience.completion.update(self.settings, discount, prospect)
            experience.add_error(error)
        experience.drop()

    def _update_value(self, experience: Experience, discount: float, to_come: float) -> float:
        experience.value.eligibility.clear()  # one operator's worth owes nothing to the last one's
        if not experience.completion.rules:
            experience.completion.drop()
        return experience.value.update(self.settings, discount, Prospect(to_come, 0.0, 0.0))
