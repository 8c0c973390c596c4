"""The decision phase: list the candidates with their values, then commit to one."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.consistency import resolve_and_note, with_gate
from soarlike.decide.cooling import COOLING, HOTTEST_OPTION, SUCCESS_BACKUP, Hierarchy
from soarlike.decide.exploration import Exploration
from soarlike.decide.goals import Goal, GoalStack
from soarlike.decide.semantics import (
    NO_IMPASSE,
    OPERATOR_NO_CHANGE,
    STATE_NO_CHANGE,
    TIE,
    Outcome,
    Trail,
    add_learned_values,
    resolve,
    rl_rules,
)
from soarlike.kernel.events import Events
from soarlike.kernel.firing import Firer
from soarlike.kernel.limits import Limits
from soarlike.kernel.updating import Updater
from soarlike.learn.learner import Learner
from soarlike.learn.parts import by_part, prospect_of
from soarlike.learn.settings import Q_LEARNING
from soarlike.learn.update import Prospect
from soarlike.match.production import Production
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Proposal


@final
class Decider:
    def __init__(
        self,
        stack: GoalStack,
        tables: ValueTables,
        exploration: Exploration,
        hierarchy: Hierarchy,
        learner: Learner,
        updater: Updater,
        firer: Firer,
        limits: Limits,
        events: Events,
    ) -> None:
        self._stack = stack
        self._tables = tables
        self._exploration = exploration
        self._hierarchy = hierarchy
        self._learner = learner
        self._updater = updater
        self._firer = firer
        self._limits = limits
        self._events = events
        # The name of the operator that the next decision selects, whatever the preferences say.
        self.forced: str | None = None

    def decide(self) -> Goal:
        """Make one decision, in the highest goal that allows one.

        Returns the goal that has a new operator, or else the bottom goal.
        """
        metalevel = self._learner.metalevel_in_use()
        if metalevel is not None:
            metalevel.deciding()
        if self.forced is not None and (obeying := self._obey()) is not None:
            return obeying
        goal, outcome = self.next_decision()
        if outcome.impasse != NO_IMPASSE:
            return self._impasse(goal, outcome.impasse, outcome.candidates)
        if metalevel is not None and metalevel.doubts(goal, outcome.candidates):
            substate = self._impasse(goal, TIE, outcome.candidates)
            substate.is_gated = True
            metalevel.gated(substate, outcome.candidates)
            return substate
        self.commit(goal, outcome.candidates, self.choose(goal, outcome.candidates))
        return goal

    def next_decision(self) -> tuple[Goal, Outcome]:
        """The first step, for the goal that is to decide. Impasses above it are kept up to date."""
        goal = self._stack.top
        while True:
            child = goal.child
            if _is_open(goal):
                outcome = self.candidates(goal)
                if _is_news(goal, outcome) or child is None:
                    return goal, outcome
                self._stack.list_items(child, outcome.candidates)
            if child is None:
                return goal, Outcome(OPERATOR_NO_CHANGE, [], False)
            goal = child

    def upcoming(self) -> tuple[Goal, Outcome]:
        """Like `next_decision`, but it leaves no mark, and the values may be incomplete."""
        goal: Goal | None = self._stack.top
        while goal is not None:
            if _is_open(goal):
                outcome = with_gate(goal, resolve(goal.proposals, goal.listing, self._tables))
                if _is_news(goal, outcome):
                    return goal, outcome
            goal = goal.child
        return self._stack.bottom, Outcome(OPERATOR_NO_CHANGE, [], False)

    def predict(self) -> Outcome:
        """What a decision would come to now. With no impasse, it has only the chosen candidate."""
        for goal in self._stack.goals():
            if (forced := self._forced_in(goal)) is not None:
                return Outcome(NO_IMPASSE, [forced], False)
        goal, outcome = self.upcoming()
        if outcome.impasse != NO_IMPASSE:
            return outcome
        candidates = self.preview(goal).candidates
        metalevel = self._learner.metalevel_in_use()
        if metalevel is not None and metalevel.doubts(goal, candidates):
            return Outcome(TIE, candidates, True)
        temperature = self.temperature_now(goal, candidates)
        chosen = self._exploration.foresee(candidates, temperature, self._tables)
        return Outcome(NO_IMPASSE, [chosen], False)

    def preview(self, goal: Goal, trail: Trail | None = None) -> Outcome:
        """Like `candidates`, but it leaves no mark on the run."""
        outcome = with_gate(goal, resolve(goal.proposals, goal.listing, self._tables, trail))
        if not outcome.used_tables:
            add_learned_values(goal.proposals, goal.listing, self._tables)
        return outcome

    def chances(self, goal: Goal, candidates: list[Proposal]) -> list[float]:
        """How likely each of some indifferent candidates is to be drawn."""
        temperature = self.temperature_now(goal, candidates)
        total = self._exploration.weigh(candidates, temperature, self._tables)
        return [candidate.weight / total for candidate in candidates]

    def _forced_in(self, goal: Goal) -> Proposal | None:
        wme = goal.proposals.first if goal.selection is None else None
        while isinstance(wme, Proposal):
            if wme.timetag and wme.value.text() == self.forced:
                return wme
            wme = wme.next
        return None

    def _obey(self) -> Goal | None:
        for goal in self._stack.goals():
            if (chosen := self._forced_in(goal)) is not None:
                self.forced = None
                self.candidates(goal)
                self.preview(goal)
                self.commit(goal, [chosen], chosen)
                return goal
        self._events.warn(
            f"warning: select is ignored, since {self.forced} is not proposed for this decision"
        )
        self.forced = None
        return None

    def candidates(self, goal: Goal) -> Outcome:
        """The first step of a decision: the operators in the running, with their values."""
        outcome = resolve_and_note(goal, self._tables)
        goal.decided = goal.proposals.changes
        if self._tables.size and outcome.candidates:
            if not outcome.used_tables:
                add_learned_values(goal.proposals, goal.listing, self._tables)
            for rule in self._tables.rules:
                self._firer.count(rule)
            if self._events.listener is not None:
                for index, rule in enumerate(self._tables.rules):
                    self._events.listener.read(rule, self._tables.valued[index])
        return outcome

    def choose(self, goal: Goal, candidates: list[Proposal]) -> Proposal:
        if self._events.level >= 2 and len(candidates) > 1:
            self._events.observer.weighed(candidates)
        temperature = self._temperature(goal, candidates)
        return self._exploration.choose(candidates, temperature, self._tables)

    def temperature_now(self, goal: Goal, candidates: list[Proposal]) -> float:
        """The temperature that a choice would have, leaving the goal's confidence as it is."""
        task = goal.task
        confidence = 0.0 if task is None else task.confidence
        temperature = self._temperature(goal, candidates)
        if task is not None:
            task.confidence = confidence
        return temperature

    def _temperature(self, goal: Goal, candidates: list[Proposal]) -> float:
        hierarchy = self._hierarchy
        task = hierarchy.owner(goal.task)
        schedule = COOLING if task is None else task.schedule.index
        if schedule == SUCCESS_BACKUP and task is not None and task is goal.task:
            task.confidence = self._prospect(self._exploration.best(candidates)).success
        temperature = hierarchy.temperature(task)
        if schedule == HOTTEST_OPTION:
            for candidate in candidates:
                option = hierarchy.begun_by(candidate.value)
                if option is not None:
                    temperature = max(temperature, hierarchy.temperature(option))
        return temperature

    def commit(self, goal: Goal, candidates: list[Proposal], chosen: Proposal) -> None:
        """The second step: learn from what is on offer, and select."""
        self._events.deciding(goal, NO_IMPASSE, candidates, chosen)
        learning = self._learner.settings.learning.on
        metalevel = self._learner.metalevel_in_use()
        if metalevel is not None and metalevel.takes(goal, candidates, chosen):
            learning = False
        if learning:
            self.bootstrap(goal, candidates, chosen)
        self.select(goal, candidates, chosen)
        if learning:
            self._learner.chose(goal, self.rules_for(chosen))
        else:
            self._learner.drop(goal)

    def select(self, goal: Goal, candidates: list[Proposal], chosen: Proposal) -> None:
        self._stack.pop_below(goal)
        self._stack.select(goal, chosen, candidates)
        if chosen.is_learned and len(candidates) > 1:
            self._firer.note_values(goal, chosen)
        goal.value = self._exploration.value(chosen)

    def bootstrap(self, goal: Goal, candidates: list[Proposal], chosen: Proposal) -> None:
        exploration, learner = self._exploration, self._learner
        target = chosen
        if learner.settings.policy.index == Q_LEARNING:
            target = exploration.best(candidates)
        learner.collect()
        prospect = self._prospect(target)
        if learner.externals.in_use and not prospect.is_whole and chosen is not target:
            # Among operators that have the external part, none counts as 0.
            prospect.is_whole = self._prospect(chosen).is_whole
        learner.bootstrap(goal, prospect, target.is_learned)
        if exploration.value(chosen) != exploration.value(target):
            learner.cut_traces(goal)

    def _impasse(self, goal: Goal, impasse: i64, candidates: list[Proposal]) -> Goal:
        self._events.deciding(goal, impasse, candidates, None)
        if goal.child is not None:
            self._stack.pop_below(goal)
            self._updater.update()
        if impasse == STATE_NO_CHANGE and self._limits.wait_snc.on:
            return goal
        substate = self._stack.push(impasse)
        self._stack.list_items(substate, candidates)
        return substate

    def subtask_values(self, goal: Goal) -> dict[Proposal, float]:
        """What its `:value` rules make of each proposal that has any."""
        self._tables.look_up(goal.listing, goal.proposals)
        values: dict[Proposal, float] = {}
        wme = goal.proposals.first
        while isinstance(wme, Proposal):
            for rule in self.rules_for(wme):
                if rule.plan.is_value:
                    values[wme] = values.get(wme, 0.0) + rule.value()
            wme = wme.next
        return values

    def _prospect(self, proposal: Proposal) -> Prospect:
        value = self._exploration.value(proposal)
        if self._hierarchy.in_use or self._learner.externals.in_use:
            return prospect_of(value, self.rules_for(proposal))
        return Prospect(value, 0.0, 0.0)

    def parts(self, proposal: Proposal) -> dict[str, float]:
        """What the RL rules of each part that it has add to a proposal's value."""
        return by_part(self.rules_for(proposal))

    def rules_for(self, chosen: Proposal) -> list[Production]:
        return rl_rules(chosen, self._tables)


def _is_news(goal: Goal, outcome: Outcome) -> bool:
    """Whether an outcome is anything but the impasse that a goal has already."""
    child = goal.child
    return outcome.impasse == NO_IMPASSE or child is None or child.impasse != outcome.impasse


def _is_open(goal: Goal) -> bool:
    """Whether it has no operator, and no impasse that its present preferences led to."""
    return goal.selection is None and (goal.child is None or goal.proposals.changes != goal.decided)
