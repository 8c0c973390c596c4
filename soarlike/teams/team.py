"""A team as its users see it: it runs, steps and ends episodes as one kernel does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.collector import seldom_collecting
from soarlike.errors import CommandError, RunError, did_you_mean
from soarlike.kernel.cycle import NEW_RECORDS, Kernel
from soarlike.kernel.limits import CYCLES, DECISIONS, SINGLE_PHASES, WAVES
from soarlike.kernel.silence import no_command, stuck_on
from soarlike.teams.scheduler import Scheduler
from soarlike.teams.settings import TeamSettings
from soarlike.teams.threads import Thread

ALL_WAIT: Final = "Every thread waits."


@final
class Team:
    def __init__(self, root: Kernel) -> None:
        self.root: Final = root
        self.settings: Final = TeamSettings()
        self.scheduler: Final = Scheduler(root, self.settings)
        self.roster: Final = self.scheduler.roster
        # The name of the thread that the user has asked to look at. It has no effect on the run.
        self.watched = ""
        self._is_running = False

    def is_on(self) -> bool:
        return self.settings.enabled.on

    def shown(self) -> Thread:
        """The thread that is running, or else the one that is watched, or the last to decide."""
        roster = self.roster
        if self._is_running:
            return roster.current
        shown = roster.root
        if len(roster.threads) > 1 and self.is_on():
            if self.watched in roster.by_name:
                return roster.by_name[self.watched]
            for thread in roster.threads:
                if thread.decided_at > shown.decided_at:
                    shown = thread
        return shown

    def watch(self, name: str) -> None:
        if name and name not in self.roster.by_name:
            hint = did_you_mean(name, self.roster.by_name)
            raise CommandError(f"there is no thread {name}", hint=hint)
        self.watched = name

    def initialize(self) -> None:
        self.scheduler.disband()
        self.root.initialize()
        self.roster.root.decided_at = self.roster.root.outcome = self.roster.root.standing = 0

    def run(self, count: i64, unit: i64 = DECISIONS) -> str:
        """A joint choice is made whole, so a run by decisions may make more than its count."""
        events = self.root.events
        is_by_ticks = unit == WAVES or unit == SINGLE_PHASES
        is_counted = count >= 0 and (is_by_ticks or unit == DECISIONS or unit == CYCLES)
        self._begin()
        try:
            with seldom_collecting(after=NEW_RECORDS):
                first = events.decisions
                done: i64 = 0
                while not (is_counted and done >= count) and self.root.may_go_on():
                    if not self.scheduler.tick(unit == WAVES):
                        return ALL_WAIT
                    done = done + 1 if is_by_ticks else events.decisions - first
        finally:
            self._is_running = False
        return events.why_stopped()

    def show(self, data: Mapping[str, Any], is_partial: object = False) -> None:
        _refuse_partial(is_partial)
        self._begin()
        try:
            self.scheduler.show(data)
        finally:
            self._is_running = False

    def step(self, data: Mapping[str, Any], limit: i64, is_partial: object) -> dict[str, Any]:
        """Show an input, run until every thread waits, and return each effector's action."""
        scheduler, root = self.scheduler, self.root
        self.show(data, is_partial)
        first, most = scheduler.cycles, len(self.roster.threads)
        is_blocked = False
        self._is_running = True
        try:
            with seldom_collecting(after=NEW_RECORDS):
                while not is_blocked and root.may_go_on() and root.events.fault is None:
                    most = max(most, len(self.roster.threads))
                    if (scheduler.cycles - first) // most > limit:
                        break
                    is_blocked = not scheduler.tick(False)
        finally:
            self._is_running = False
        root.raise_fault()
        if not is_blocked and not (root.events.halted and self._all_have_acted()):
            raise no_command(self.roster.current.kernel.stack, root.events, root.limits, limit)
        return self.actions()

    def _all_have_acted(self) -> bool:
        threads, effectors = self.roster.threads, self.scheduler.effectors
        return len(effectors.actions) == sum([len(it.effectors) for it in threads]) > 0

    def actions(self) -> dict[str, Any]:
        """Once every thread waits, each effector must have its action."""
        actions = self.scheduler.effectors.actions
        for thread in self.roster.threads:
            for effector in thread.effectors:
                if effector not in actions:
                    cause, hint = stuck_on(thread.kernel.stack)
                    message = f"the thread {thread.name} gives {effector} no action: {cause}"
                    raise RunError(message, hint=hint)
        return dict(actions)

    def end_episode(self, data: Mapping[str, Any], truncated: bool, is_partial: object) -> None:
        """Every thread learns from the last input, and then only the root is left."""
        _refuse_partial(is_partial)
        self._begin()
        try:
            self.scheduler.end_episode(data, truncated)
            if self.root.events.halted:
                self.initialize()
        finally:
            self._is_running = False
        self.root.raise_fault()

    def _begin(self) -> None:
        self.root.start_run()
        self._is_running = True


def _refuse_partial(is_partial: object) -> None:
    if is_partial:
        raise CommandError("a team takes no partial input", hint="Give all of it at each step.")
