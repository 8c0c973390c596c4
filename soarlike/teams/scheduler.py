"""Runs each thread until it blocks, and then has those that wait at a choice choose together.

A thread blocks at a choice, once each of its effectors has an action, or when it has nothing to
do. All that the scheduler knows is in the threads, so it can stop after any tick.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.decide.semantics import NO_IMPASSE, STATE_NO_CHANGE
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.limits import APPLY, DECISION, INPUT, OUTPUT, PROPOSE
from soarlike.teams.coordinator import Coordinator
from soarlike.teams.effectors import ACTION, TRUNCATED, Effectors
from soarlike.teams.learning import Teacher
from soarlike.teams.settings import TeamSettings
from soarlike.teams.threads import RUNNING, WAITING, Roster, Thread


@final
class Scheduler:
    def __init__(self, kernel: Kernel, settings: TeamSettings) -> None:
        self.roster: Final = Roster(kernel)
        self.effectors: Final = Effectors(self.roster, settings)
        self._teacher: Final = Teacher(self.roster, settings)
        self.coordinator: Final = Coordinator(self.roster, settings, self._teacher)
        self._events: Final = kernel.events
        # The place in the roster from which to look for a thread that can run.
        self.cursor: i64 = 0
        # The phase that the last tick was a part of, and a count of the cycles begun.
        self.phase: i64 = INPUT
        self.cycles: i64 = 0

    def tick(self, by_waves: bool) -> bool:
        """Run a phase of one thread, or make a joint choice. False if all wait for the world."""
        thread = self._next_running()
        if thread is not None:
            self._advance(thread, by_waves)
        elif self.coordinator.choose():
            self.cursor, self.phase = 0, DECISION
        else:
            thread = self._disturbed()
            if thread is None:
                return False
            thread.status = RUNNING
            self._advance(thread, by_waves)
        if self._events.halted:
            self._halt()
        return True

    def is_blocked(self) -> bool:
        return all(it.status == WAITING for it in self.roster.threads) and not self._disturbed()

    def _next_running(self) -> Thread | None:
        threads = self.roster.threads
        count: i64 = len(threads)
        for offset in range(count):
            at = (self.cursor + offset) % count
            if threads[at].status == RUNNING:
                self.cursor = at
                return threads[at]
        return None

    def _disturbed(self) -> Thread | None:
        for thread in self.roster.threads:
            if not self.effectors.has_acted(thread) and thread.has_firings():
                return thread
        return None

    def _advance(self, thread: Thread, by_waves: bool) -> None:
        kernel = thread.kernel
        self._enter(thread)
        if thread.has_news:
            self._show(thread)
        self.phase = phase = kernel.phase
        if phase == INPUT:
            self.cycles += 1
            thread.idle_since = -1
        elif phase == DECISION and kernel.decider.forced is None and self._blocks(thread):
            return
        elif phase == DECISION:
            thread.decided_at = self._events.decisions + 1
        self._run_phase(thread, by_waves)
        if kernel.phase == phase or self._events.halted:
            return
        new = kernel.updater.output.new
        # A command about threads goes ahead of the decision, which it may well change.
        is_due = phase == PROPOSE and any(it.attribute.value != ACTION for it in new)
        wants_end = len(new) > 0 and (is_due or phase == OUTPUT) and self.effectors.obey(thread)
        if wants_end or kernel.runs.top_outcome != thread.outcome:
            self._teacher.end_run(thread, False)
            if thread.parent is not None:
                self.effectors.tell(self._remove(thread))
                return
        if phase == OUTPUT:
            is_idle = thread.idle_since == self._events.waves and not thread.has_news
            if is_idle or self.effectors.has_acted(thread):
                thread.status = WAITING

    def _enter(self, thread: Thread) -> None:
        self.roster.enter(thread)
        self._teacher.name_payee(thread)
        if thread.kernel.updater.censuses != len(thread.kernel.memory.census):
            thread.kernel.updater.take_census()

    def _show(self, thread: Thread) -> None:
        """Begin a new cycle at once. What was waiting to fire goes on waiting."""
        kernel = thread.kernel
        kernel.phase = INPUT
        kernel.elaborator.restart()
        kernel.answer(self.effectors.input_for(thread), False)
        thread.has_news = False

    def _blocks(self, thread: Thread) -> bool:
        """In place of a state no-change impasse, a thread goes on with nothing decided."""
        goal, outcome = thread.kernel.decider.upcoming()
        if outcome.impasse == NO_IMPASSE:
            return self.coordinator.holds_back(thread, outcome.candidates)
        if outcome.impasse != STATE_NO_CHANGE or goal.child is not None:
            return False
        thread.idle_since, thread.kernel.phase = self._events.waves, APPLY
        return True

    def _run_phase(self, thread: Thread, by_waves: bool) -> None:
        kernel = thread.kernel
        phase = kernel.phase
        kernel.elaborator.is_stepping = by_waves
        try:
            kernel.run_phase()
        finally:
            kernel.elaborator.is_stepping = False
        if kernel.phase != phase and (phase == PROPOSE or phase == APPLY):
            kernel.learner.pay(kernel.memory.timetags, thread.standing)
            thread.standing = 0

    def show(self, data: Mapping[str, Any]) -> None:
        """Give the world's answer. A thread all of whose effectors have gone ends with them."""
        self._take_in(data)
        for thread in self.roster.threads[:0:-1]:
            if thread.effectors and not any(self.effectors.is_live(it) for it in thread.effectors):
                self._retire(thread, False)
        self.effectors.reassign()

    def end_episode(self, data: Mapping[str, Any], truncated: bool) -> None:
        """The root goes last, since the pool may learn from what the others earn."""
        if not self._events.halted:
            self._take_in(data)
            for thread in self.roster.threads[::-1]:
                self._retire(thread, truncated)
        self.disband()

    def disband(self) -> None:
        for thread in self.roster.threads[:0:-1]:
            self._remove(thread)
        root = self.roster.root
        self.effectors.take_in({})
        self.effectors.reassign()
        self.coordinator.edges, self.coordinator.inexact = [], []
        self.roster.spawned = self.cursor = 0
        root.kernel.updater.output.new.clear()
        root.wake()

    def _take_in(self, data: Mapping[str, Any]) -> None:
        self.effectors.take_in(data)
        self.cursor = 0
        for thread in self.roster.threads:
            thread.kernel.learner.steps += 1
            thread.standing = thread.kernel.learner.paid_to
            thread.wake()

    def _retire(self, thread: Thread, truncated: bool) -> None:
        """Show a thread its last input, and let it learn from that without acting."""
        endings = [
            self.effectors.ended[it] for it in thread.effectors if it in self.effectors.ended
        ]
        if self._events.halted:
            return
        self._enter(thread)
        self._show(thread)
        self._run_phase(thread, False)
        self._run_phase(thread, False)
        if self._events.halted:
            self._halt()
            return
        is_root = thread.parent is None
        self._teacher.end_run(
            thread, TRUNCATED in endings if endings and not is_root else truncated
        )
        if not is_root:
            thread.effectors = []
            self._remove(thread)

    def _remove(self, thread: Thread) -> Thread:
        self.coordinator.last.pop(thread.name, None)
        return self.roster.remove(thread)

    def _halt(self) -> None:
        """One thread's halt ends the episode for all. Its own goals have ended already."""
        halter = self.roster.current
        for thread in self.roster.threads[::-1]:
            self.roster.enter(thread)
            if thread is not halter:
                thread.kernel.runs.halt()
            self._teacher.end_run(thread, False)
        self.roster.enter(halter)
