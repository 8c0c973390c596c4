"""What a running agent reports, and how it asks to stop."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from mypy_extensions import i64, mypyc_attr

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.match.production import Production
from soarlike.memory.elements import Proposal, Wme
from soarlike.memory.preferences import Instantiation, Preference


@mypyc_attr(allow_interpreted_subclasses=True)
class Observer:
    """Hears of events and does nothing. It must not change the agent while it listens."""

    def wrote(self, text: str) -> None:
        """A rule has called `write`."""

    def logged(self, channel: int, text: str) -> None:
        """A rule has called `log`."""

    def commanded(self, words: list[str]) -> str:
        """A rule has called `cmd`. Returns what the command prints."""
        return ""

    def learned(self, production: Production) -> None:
        """A chunk has been added."""

    def warned(self, text: str) -> None:
        """Something is amiss, but the agent goes on."""

    def decided(self, number: int, goal: Goal) -> None:
        """Level 1: the goal has a new operator or, if it has none, is itself new."""

    def phase_began(self, name: str) -> None:
        """Level 2."""

    def weighed(self, candidates: list[Proposal]) -> None:
        """Level 2: one of these indifferent operators is about to be drawn."""

    def undoing(self, goal: Goal) -> None:
        """Level 2: the goal's decision no longer follows from its preferences."""

    def taking_up(self, instantiation: Instantiation) -> None:
        """Level 3: a wave is about to fire this match or, if it has come undone, to retract it."""

    def held_back(self, production: Production) -> None:
        """Level 3: a match waits for a later wave, since it could disturb a higher state."""

    def fired(self, production: Production) -> None:
        """Level 3. For a rule in a value table, this is when a decision reads it."""

    def retracted(self, production: Production) -> None:
        """Level 3."""

    def element_changed(self, wme: Wme, added: bool) -> None:
        """Level 4."""

    def preferred(self, preference: Preference) -> None:
        """Level 5."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Listener:
    """Hears of what Python can subscribe to, whatever is traced. It too must change nothing."""

    def phase_ended(self, name: str) -> None:
        """A phase has run to its end."""

    def fired(self, instantiation: Instantiation, made: list[Preference]) -> None:
        """Its actions are done, and their preferences wait for the end of the wave."""

    def read(self, production: Production, proposal: Proposal) -> None:
        """A decision has read a rule in a value table, which counts as its firing."""

    def retracted(self, instantiation: Instantiation, production: Production) -> None:
        """A rule's match has gone, and with it the preferences that it supported."""

    def deciding(
        self, goal: Goal, impasse: int, candidates: list[Proposal], chosen: Proposal | None
    ) -> None:
        """The decision is known, but nothing has yet been learned from it or changed by it."""

    def decided(self) -> None:
        """Working memory shows that decision."""

    def learned(self, production: Production) -> None:
        """A chunk has been added."""


@final
class Events:
    def __init__(self) -> None:
        self.observer = Observer()
        self.listener: Listener | None = None
        # Told of each decision before it takes effect: the goal, the impasse and the operator.
        self.recorder: Callable[[Goal, int, Proposal | None], None] | None = None
        # Whether a function of the user's has been called, and has not yet returned.
        self.in_callback = False
        # The first exception from such a function. It waits until the agent is whole again.
        self.failure: BaseException | None = None
        # The observer hears of events up to this level.
        self.level: i64 = 0
        # The level that `trace` has set. A single topic may need a higher `level`.
        self.trace_level: i64 = 0
        # The first thing in this run that could not be done. As in Soar, it is skipped.
        self.fault: BaseException | None = None
        self.halted = False
        # Why the run should stop at the end of this phase, if it should.
        self.interruption = ""
        self.decisions: i64 = 0
        self.waves: i64 = 0
        self.firings: i64 = 0
        self.additions: i64 = 0
        self.removals: i64 = 0

    def deciding(
        self, goal: Goal, impasse: i64, candidates: list[Proposal], chosen: Proposal | None
    ) -> None:
        if self.listener is not None:
            self.listener.deciding(goal, impasse, candidates, chosen)
        if self.recorder is not None:
            self.recorder(goal, impasse, chosen)

    def warn(self, text: str) -> None:
        self.observer.warned(text)

    def report(self, fault: RunError) -> None:
        self.fault = self.fault or fault
        self.warn(f"error: {fault}")

    def refuse_in_callback(self, what: str) -> None:
        if self.in_callback:
            hint = "It may look at the agent and call stop(). Do the rest once the run returns."
            raise RunError(f"a callback cannot {what} in the middle of a phase", hint=hint)

    def raise_failure(self) -> None:
        failure, self.failure = self.failure, None
        if failure is not None:
            raise failure

    def why_stopped(self) -> str:
        return "This Agent halted." if self.halted else self.interruption

    def restart(self) -> None:
        self.halted = False
        self.decisions = self.waves = 0
        self.firings = self.additions = self.removals = 0
