"""Moves a cursor through a run, in both directions.

A run repeats exactly, so any tick can be reached by replay from an earlier checkpoint. A change by
the user is a tick too. It is never done again: the checkpoint that follows it stands in for it.
The cursor moves freely among the moments that are kept, and the run follows only when it must.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Container
from contextlib import nullcontext
from time import perf_counter

from soarlike.commands.rehearsal import rehearsing
from soarlike.errors import RunError
from soarlike.tools.debugger.breakpoints import Breakpoints
from soarlike.tools.debugger.history import History
from soarlike.tools.debugger.moments import Moment, Recorder
from soarlike.tools.debugger.pictures import Sitting
from soarlike.tools.debugger.run import DECISION, EPISODE, PAUSE, Checkpoint, Run

_MOST_CHECKPOINTS = 200
# Checkpoints are this many times their own cost apart, and at least so many seconds.
_SPACING, _LEAST_SPACING = 2, 0.1
# How many moments are made when the cursor goes back past those that are kept, and how many are
# kept. Large memories get fewer, so that they come to so many elements.
_WINDOW, _KEPT, _ELEMENTS = 250, 3000, 25_000
# A move describes its ticks for so many seconds, and then makes haste.
_DESCRIBING = 0.05


class Timeline:
    def __init__(self, run: Run) -> None:
        self.now = 0
        self.history = History()
        # Goes up whenever ticks that were made are forgotten.
        self.version = 0
        self.has_diverged = False
        self._run = run
        self._recorder: Recorder | None = None
        self._moments: dict[int, Moment] = {}
        self._checkpoints: dict[int, Checkpoint] = {}
        self._spacing = self._worked = 0.0
        first = self._listen().take(EPISODE)
        self._changes = {0: first}
        self._size = len(first.after)
        self._keep()

    @property
    def changes(self) -> list[int]:
        """The ticks at which the user changed something."""
        return [it for it in self._changes if it]

    def moments(self) -> list[Moment]:
        """Those since the last decision or pause before the cursor."""
        while True:
            ticks = range(min(self.history.before(self.now, PAUSE) + 1, self.now), self.now + 1)
            missing = [it for it in ticks if it not in self._changes and it not in self._moments]
            if not missing:
                return [self._changes.get(it) or self._moments[it] for it in ticks]
            self._make_room()
            start = min(ticks[0] - 1, self.now - min(_WINDOW, _ELEMENTS // self._size))
            self._describe_from(
                self._run.at if start < self._run.at < missing[0] else max(start, 0)
            )

    def run(self) -> Run:
        """The run as it is at the cursor, having made its last decision where `why` could hear."""
        if self._run.at != self.now:
            start = max(0, self.history.ended.rfind(DECISION, 0, self.now + 1) - 1)
            self._describe_from(self._run.at if start < self._run.at < self.now else start)
        return self._run

    def sitting(self) -> Sitting:
        """What it takes to draw the world at the cursor.

        To take the run back is slow if there are many rules. So while the cursor is only a little
        behind it, the updates between the two are listed instead.
        """
        era = self.version, max(it for it in self._changes if it <= self.now)
        goals = self.moments()[-1].state["goals"]
        ahead = self._run.at - self.now
        here = self._moments.get(self.now)
        since = [self._moments.get(self.now + it + 1) for it in range(min(ahead, _KEPT))]
        known = [it.news for it in since if it and not it.news.keys() & {"chunks", "unlisted"}]
        if 0 < ahead == len(known) and here and here.stage and here.stage.is_copied:
            updates = [it for news in known for it in news.get("updates", ())]
            values = {it["rule"]: it["before"] for it in reversed(updates)}
            return Sitting(self._run, here.stage, values, goals, era)
        run = self.run()
        assert run.stage is not None
        return Sitting(run, run.stage, {}, goals, era)

    def go_to(self, tick: int) -> None:
        self.now = max(0, min(tick, self.history.last))

    def advance(
        self, counted: Container[int], count: int, seconds: float, breakpoints: Breakpoints
    ) -> tuple[int, str]:
        """Pass `count` ticks that end something `counted`, or with -1 go on until stopped.

        Returns how many were left when the time ran out, and which breakpoint was hit, if one was.
        """
        if self.run().has_halted:
            raise RunError("the agent has halted", hint="Step back, restart, or type init.")
        self._make_room()
        began, is_late, describes = perf_counter(), False, True
        try:
            while count:
                breakpoints.watch(self._run.agent)
                ended = self._tick(describes or (count == 1 and self._run.is_ending))
                self.now = self._run.at
                if count > 0 and ended in counted:
                    count = max(0, count - (1 if PAUSE in counted else self._run.made or 1))
                if self._run.stop or breakpoints.hit:
                    return 0, breakpoints.hit
                if ended >= PAUSE:
                    if is_late:
                        break
                    # The last step is described as it is made, which saves going back for it.
                    spent = perf_counter() - began
                    is_late = spent > seconds
                    is_last = count == 1 and DECISION in counted
                    describes = is_late or is_last or spent < _DESCRIBING
        finally:
            breakpoints.watch(None)
        return count, ""

    def change(self, what: str, work: Callable[[Run], object]) -> None:
        """Do something to the run at the cursor. If it changes the agent, the future is gone."""
        run = self.run()
        before, recorder = run.checkpoint(), self._listen()
        try:
            run.change(lambda: work(run))
        finally:
            after = run.checkpoint()
            if (after.agent, after.folders) != (before.agent, before.folders):
                self._forget_after(self.now)
                self.now = run.at = run.at + 1
                run.did, run.stop, run.printed[:] = "change", "", [f"> {what}"]
                self.history.add(run, PAUSE)
                self._changes[run.at] = recorder.take(PAUSE, is_change=True)
                self._checkpoints[run.at] = after._replace(at=run.at)
                self._worked = 0.0
            # A reload may have changed only a rule's comments and its place.
            self._stop_listening()

    def _describe_from(self, tick: int) -> None:
        """Bring the run to a tick, and from there to the cursor with a moment for each."""
        nearest = max(it for it in self._checkpoints if it <= tick)
        if not nearest <= self._run.at <= tick:
            self._restore(nearest)
        while self._run.at < min(tick, self.history.last):
            self._tick(describes=False)
        # The user will look around here, so the way back should be short.
        if self._worked > self._spacing / _SPACING:
            self._keep()
        while self._run.at < self.now:
            self._tick(describes=True)

    def _tick(self, describes: bool) -> int:
        run, history = self._run, self.history
        if run.at + 1 in self._changes:
            self._restore(run.at + 1)
            return PAUSE
        run.prepare()
        run.session.tracer.recorder.first_wanted = 0 if describes else math.inf
        recorder = self._listen() if describes else self._stop_listening()
        began = perf_counter()
        with rehearsing() if run.at < history.last else nullcontext():
            ended = run.tick()
        self._worked += perf_counter() - began
        if run.at <= history.last and not history.agrees(run, ended):
            self.has_diverged = True
            self._forget_after(run.at - 1)
            self.now = min(self.now, run.at)
        if run.at > history.last:
            history.add(run, ended)
        if recorder is not None:
            self._moments[run.at] = moment = recorder.take(ended)
            self._size = len(moment.after)
        if run.at in self._checkpoints:
            self._worked = 0.0
        elif ended >= PAUSE and self._worked > self._spacing:
            self._keep()
        return ended

    def _listen(self) -> Recorder:
        if self._recorder is None:
            self._recorder = Recorder(self._run)
        return self._recorder

    def _stop_listening(self) -> Recorder | None:
        if self._recorder is not None:
            self._recorder.close()
            self._recorder = None
        return None

    def _restore(self, tick: int) -> None:
        # A log follows the user, not the time line.
        log = self._run.session.console.log
        self._run, self._recorder, self._worked = self._checkpoints[tick].restore(), None, 0.0
        self._run.session.console.log = log

    def _keep(self) -> None:
        began = perf_counter()
        self._checkpoints[self._run.at] = self._run.checkpoint()
        self._spacing = max(_LEAST_SPACING, _SPACING * (perf_counter() - began))
        self._worked = 0.0
        if len(self._checkpoints) - len(self._changes) > _MOST_CHECKPOINTS:
            # Drop the one that leaves the smallest gap, for its distance from here.
            ticks = sorted(self._checkpoints)
            losses = [
                ((later - earlier) / (abs(it - self._run.at) + 1) ** 0.5, it)
                for earlier, it, later in zip(ticks, ticks[1:], ticks[2:], strict=False)
                if it not in self._changes
            ]
            del self._checkpoints[min(losses)[1]]

    def _make_room(self) -> None:
        most = min(_KEPT, 20 * _ELEMENTS // self._size)
        if len(self._moments) > most:
            near = [it for it in self._moments if abs(it - self.now) <= most // 4]
            self._moments = {it: self._moments[it] for it in near}

    def _forget_after(self, tick: int) -> None:
        self.version += 1
        self.history.forget_after(tick)
        for table in (self._moments, self._changes, self._checkpoints):
            for later in [it for it in table if it > tick]:
                del table[later]
