"""The waves of firing and retraction that make up the proposal and application phases.

The highest state with anything to do goes first. Its elaborations and retractions come before
its operator's applications, and once they have settled its decision is checked.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.consistency import (
    first_inconsistent,
    first_tied,
    note_new_values,
    values_changed,
)
from soarlike.decide.cooling import Hierarchy
from soarlike.decide.goals import Goal, GoalStack
from soarlike.kernel.deciding import Decider
from soarlike.kernel.events import Events
from soarlike.kernel.firing import Firer
from soarlike.kernel.limits import Limits
from soarlike.kernel.runs import Runs
from soarlike.kernel.updating import Updater
from soarlike.match.tables import ValueTables
from soarlike.memory.preferences import MATCHED, UNMATCHED
from soarlike.memory.working import WorkingMemory


@final
class Elaborator:
    def __init__(
        self,
        memory: WorkingMemory,
        stack: GoalStack,
        tables: ValueTables,
        firer: Firer,
        updater: Updater,
        decider: Decider,
        runs: Runs,
        hierarchy: Hierarchy,
        limits: Limits,
        events: Events,
    ) -> None:
        self._memory = memory
        self._stack: Final = stack
        self._tables: Final = tables
        self._firer: Final = firer
        self._updater: Final = updater
        self._decider: Final = decider
        self._runs: Final = runs
        self._hierarchy: Final = hierarchy
        self._limits: Final = limits
        self._events: Final = events
        self._brake: Final = tables.brake
        # Where the brake has paused it: the goal of the last wave, and whether that applied.
        self._broken_after: tuple[Goal | None, bool] | None = None
        # While it is stepping, it pauses before a phase's second wave. Then it keeps the count.
        self.is_stepping = False
        self.paused_after: i64 = 0

    def restart(self) -> None:
        self.paused_after, self._broken_after = 0, None

    def elaborate(self, applying: bool) -> None:
        """Fire waves until quiescence. Only while `applying` do rules with o-support fire."""
        first = waves = self.paused_after
        self.paused_after = 0
        if first == 0:
            self._forget_interruptions()
        previous: Goal | None = None
        applied = applying  # whether the last wave was one of applications
        if first and self._broken_after is not None:
            previous, applied = self._broken_after
            self._broken_after = None
        while True:
            if self._brake.is_on:
                self.paused_after, self._broken_after = max(waves, 1), (previous, applied)
                return
            due = self._runs.is_due or self._updater.stale is not None
            goal = self._highest_active(self._stack.top, applying and not due)
            if goal is None or self._events.halted:
                if not self._quiesce(applied) or self._events.halted:
                    return
                previous, applied = None, False
                continue
            if waves >= self._limits.max_elaborations.value:
                self._give_up(goal)
                return
            if previous is not None and not self._check_between(previous, goal, applied):
                return
            if self.is_stepping and waves > first:
                self.paused_after = waves
                return
            applied = not self._has_elaborations(goal)
            timetag = self._memory.timetags
            if not self._wave(goal, applied, applying):
                previous = None
                continue
            if goal.level > 1 and self._tables.size and self._undo_tie(goal, timetag, applying):
                return
            previous = goal
            waves += 1

    def _forget_interruptions(self) -> None:
        """An interruption counts only within its phase."""
        goal = self._stack.top.child
        while goal is not None:
            goal.interrupted = False
            goal = goal.child

    def _has_elaborations(self, goal: Goal) -> bool:
        pending = goal.pending
        if pending.elaborations.waiting or pending.retractions.waiting:
            return True
        # In Soar, RL rules take a wave like any other.
        return goal.tables_seen >= 0 and values_changed(goal, self._tables)

    def _highest_active(self, goal: Goal | None, applying: bool) -> Goal | None:
        while goal is not None and not self._has_elaborations(goal):
            if applying and goal.pending.applications.waiting:
                break
            goal = goal.child
        return goal

    def _quiesce(self, applied: bool) -> bool:
        """Check the whole stack. Returns whether declared goals have left more to do."""
        if not self._hierarchy.in_use:
            if not applied:
                self._check(self._stack.bottom.level)
            return False
        self._runs.settle()
        if not self._updater.has_changes():
            goal = first_inconsistent(self._stack.top, self._tables, self._stack.bottom.level)
            bottom = self._stack.bottom
            if goal is not None:
                self._stack.deselect(goal)
            elif (
                bottom.task is not None and bottom.task.show_values.on and bottom.selection is None
            ):
                self._runs.show_values(self._decider.subtask_values(bottom))
        is_disturbed = self._updater.has_changes()
        self._updater.update()
        return is_disturbed

    def _check_between(self, previous: Goal, goal: Goal, applied: bool) -> bool:
        """Check decisions where activity passes from one goal to another. False ends the phase."""
        if goal.level < previous.level:
            previous.interrupted = not applied
            return self._check(goal.level)
        if not applied and not self._has_elaborations(previous) and not self._check(previous.level):
            return False
        resumes, goal.interrupted = goal.interrupted, False
        return not resumes or self._has_elaborations(goal) or self._check(goal.level)

    def _check(self, level: i64) -> bool:
        goal = first_inconsistent(self._stack.top, self._tables, level)
        if goal is None:
            return True
        if self._hierarchy.in_use:
            self._runs.is_due = True
            return True
        self._undo(goal)
        return False

    def _undo_tie(self, fired: Goal, timetag: i64, applying: bool) -> bool:
        """Undo a higher decision that ties with what a wave proposed. True ends the phase."""
        if self._hierarchy.in_use:
            return False
        goal = first_tied(self._stack.top, self._tables, fired.level, timetag)
        if goal is None:
            return False
        active = self._highest_active(self._stack.top, applying)
        if active is not None and active.level < goal.level:  # its wave lets the RL rules fire
            return False
        if self._check(goal.level):
            self._undo(goal)
        return True

    def _undo(self, goal: Goal) -> None:
        if self._events.level >= 2:
            self._events.observer.undoing(goal)
        self._stack.deselect(goal)
        self._updater.update()

    def _wave(self, goal: Goal, applications: bool, applying: bool) -> bool:
        """Fire in a goal, and in those below as far as they cannot disturb a higher one.

        Returns False if the brake has broken it off. Working memory then waits for the rest.
        """
        firing: Goal | None = goal
        protected: i64 = 0
        while firing is not None:
            queue = firing.pending.firings(applications)
            if queue.waiting or firing is goal:
                if queue.waiting and not self._firer.fire_all(queue, protected):
                    return False
                protected = firing.level
                firing.forget_removed_results()
            firing = self._highest_active(firing.child, applying)
        if goal.tables_seen >= 0 and goal.tables_seen != self._tables.changes:
            note_new_values(goal, self._tables)
        retractions = goal.pending.retractions
        if retractions.waiting:
            for instantiation in retractions.take():
                if instantiation.status == UNMATCHED and not self._runs.postpones(
                    goal, instantiation
                ):
                    if self._events.level >= 3:
                        self._events.observer.taking_up(instantiation)
                    self._firer.retract(instantiation)
        self._updater.update()
        self._events.waves += 1
        if self._events.waves & 63 == 0:
            self._brake.poll()
        return True

    def _give_up(self, goal: Goal) -> None:
        pending = goal.pending
        waiting = pending.elaborations.members + pending.retractions.members
        names = {
            it.production.name
            for it in waiting + pending.applications.members
            if it.production and it.status in (MATCHED, UNMATCHED)
        }
        self._events.warn(
            f"warning: reached max-elaborations ({self._limits.max_elaborations.value}), "
            f"so the phase ends with rules still firing: {', '.join(sorted(names)[:5])}"
        )
        if self._hierarchy.in_use:
            self._quiesce(False)
