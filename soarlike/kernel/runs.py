"""Begins and ends the runs of declared goals.

Soar removes a substate in the same wave in which its operator's proposal retracts, so the
substate never sees the input that ended it. A declared goal is instead kept until all rules have
settled. Then its last rewards are routed and its outcome is read, and only then does it go.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import CUT_OFF, FAILURE, Hierarchy
from soarlike.decide.goals import Goal, GoalStack
from soarlike.decide.semantics import OPERATOR_NO_CHANGE
from soarlike.errors import RunError, did_you_mean
from soarlike.kernel.events import Events
from soarlike.kernel.firing import Firer
from soarlike.kernel.updating import Updater
from soarlike.learn.learner import Learner
from soarlike.memory.elements import Identifier, Proposal, Wme
from soarlike.memory.preferences import UNMATCHED, Instantiation, Preference
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory


@final
class Runs:
    def __init__(
        self,
        memory: WorkingMemory,
        stack: GoalStack,
        hierarchy: Hierarchy,
        learner: Learner,
        firer: Firer,
        updater: Updater,
        events: Events,
    ) -> None:
        self._memory = memory
        self._stack = stack
        self._hierarchy = hierarchy
        self._learner = learner
        self._firer = firer
        self._updater = updater
        self._events = events
        self._goal = memory.symbols.string("goal")
        self._subtask_value = memory.symbols.string("subtask-value")
        self._postponed: list[Instantiation] = []
        self._top_name: Preference | None = None
        # The element by which the top goal last ended a run. It ends no other.
        self.top_outcome: i64 = 0
        # Whether some decision is due to be undone, so that no operator should be applied.
        self.is_due = False

    def name_top(self) -> None:
        top, task = self._stack.top, self._hierarchy.top
        if self._top_name is not None:
            self._memory.remove(self._top_name)
        top.task = task
        self.top_outcome = 0
        if task is not None:
            self._top_name = self._memory.provide(top.state, self._goal, task.name)

    def name_substate(self, goal: Goal) -> None:
        """A substate that carries out an operator with a declared goal's name is a run of it."""
        selection = None if goal.parent is None else goal.parent.selection
        if goal.impasse == OPERATOR_NO_CHANGE and selection is not None:
            goal.task = self._hierarchy.begun_by(selection.value)
            if goal.task is not None:
                self._memory.provide(goal.state, self._goal, goal.task.name)

    def postpones(self, goal: Goal, instantiation: Instantiation) -> bool:
        """Hold back a retraction if it would take a declared goal with it."""
        if goal.selection is None or not goal.has_task_below():
            return False
        preference = instantiation.first_made
        while preference is not None:
            if preference.value is goal.selection.value and preference.identifier is goal.state:
                self._postponed.append(instantiation)
                self.is_due = True
                return True
            preference = preference.sibling
        return False

    def settle(self) -> None:
        """With all rules quiet: route rewards, end the runs that are over, and let go."""
        unknown = self._learner.route(self._memory.timetags)
        if unknown is not None:
            self._refuse(unknown, "kind of reward", self._hierarchy.kinds)
        goal: Goal | None = self._stack.top
        while goal is not None:
            self._name_by_rule(goal)
            self._end_if_over(goal)
            goal = goal.child
        if self._updater.stale is not None:
            self._updater.remove_stale(True)
        self.release()

    def show_values(self, values: dict[Proposal, float]) -> None:
        """Put on each proposed operator its value as a subtask, where rules can read it."""
        for proposal, value in values.items():
            operator, symbol = proposal.value, self._memory.symbols.real(value)
            if proposal.timetag and isinstance(operator, Identifier):
                shown = operator.first_element(self._subtask_value)
                if shown is None or shown.value is not symbol:
                    if shown is not None and shown.source is not None:
                        self._memory.remove(shown.source)
                    self._memory.provide(operator, self._subtask_value, symbol)

    def halt(self) -> None:
        """A halt ends the episode. Only a declared subgoal with no outcome counts as cut off."""
        for goal in reversed(self._stack.goals()):
            ending = self._learner.ending(goal)
            if ending == CUT_OFF:
                is_over = goal.task is None or goal.parent is None
                self._learner.finish(goal, FAILURE if is_over else CUT_OFF)
            elif goal.parent is not None:
                self._learner.finish(goal, ending)

    def abandon(self) -> None:
        """Forget the runs under way. They have not ended, so nothing is learned from them."""
        self.release()
        self._learner.externals.waiting.clear()
        for goal in self._stack.goals():
            if goal.task is not None:
                goal.task = None
                self._learner.drop(goal)

    def release(self) -> None:
        self.is_due = False
        if self._postponed:
            for instantiation in self._postponed:
                if instantiation.status == UNMATCHED:
                    self._firer.retract(instantiation)
            self._postponed.clear()

    def _name_by_rule(self, goal: Goal) -> None:
        tasks = self._hierarchy.tasks
        name = goal.state.first_element(self._goal) if tasks else None
        while name is not None:
            is_known = goal.task is not None and name.value is goal.task.name
            if name.timetag and not is_known and not isinstance(name.value, Identifier):
                if name.value not in tasks:
                    self._refuse(name, "goal", list(tasks))
                elif goal.task is None:
                    goal.task = tasks[name.value]
            name = name.next

    def _refuse(self, wme: Wme, what: str, known: list[Symbol]) -> None:
        """Stop the run at the end of this phase, since it would learn the wrong thing."""
        if not self._events.interruption:
            name = wme.value.text()
            hint = did_you_mean(name, [it.text() for it in known])
            self._events.report(RunError(f"no {what} is called {name}", wme.place(), hint))
            self._events.interruption = "The run has stopped."

    def _end_if_over(self, goal: Goal) -> None:
        outcome = self._learner.outcome(goal)
        if outcome is None or (goal.parent is None and outcome.timetag == self.top_outcome):
            return
        ending = self._learner.ending(goal)
        if ending == CUT_OFF:
            self._refuse(outcome, "outcome", [self._learner.success, self._learner.failure])
            return
        if goal.parent is not None:
            self._stack.deselect(goal.parent)
            return
        self.top_outcome = outcome.timetag
        self._stack.deselect(goal)
        self._learner.finish(goal, ending)
