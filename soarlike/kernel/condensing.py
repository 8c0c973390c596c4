"""Keeps a substate that lasts from filling memory with its history.

A result may be traced back through every firing that led to it. All that its justification takes
from the old firings is what they tested in higher states, so a summary of that can replace them.
A chunk needs the firings themselves: nothing is condensed while chunking is on, and no chunk is
learned through a summary.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal, GoalStack
from soarlike.learn.chunking.backtrace import Backtrace, negated
from soarlike.learn.chunking.basis import Basis
from soarlike.match.rete import Rete
from soarlike.match.tokens import Gate
from soarlike.memory.elements import FormerSource, Identifier, Wme
from soarlike.memory.preferences import GONE, Instantiation, Preference, Selection, made_at
from soarlike.memory.working import WorkingMemory, reachable
from soarlike.settings import Switch

SUMMARY: Final = "earlier reasoning"
# The fewest decisions between two rounds, and the fewest new elements in the life of a goal.
_PERIOD: Final = 2048
# How much tracing a round may do for each new element.
_EFFORT: Final = 4
_SHORT_TRACE: Final = 32


@final
class Condenser:
    def __init__(self, memory: WorkingMemory, stack: GoalStack, rete: Rete, add_osk: Switch):
        self._memory: Final = memory
        self._stack: Final = stack
        self._rete: Final = rete
        self._add_osk: Final = add_osk
        # The decision after which the next round comes.
        self.due: i64 = _PERIOD
        self._period: i64 = _PERIOD
        self._timetag: i64 = 0
        # How many firings have been traced for results since the last round, and how many elements
        # that round looked at.
        self._traced: i64 = 0
        self._seen: i64 = 0
        self._budget: i64 = 0

    def restart(self) -> None:
        self.due = self._period = _PERIOD
        self._timetag = self._traced = self._seen = 0

    def hear_of(self, backtrace: Backtrace) -> None:
        """Results that keep tracing the same long history bring the next round forward."""
        if len(backtrace.instantiations) > _SHORT_TRACE:
            self._traced += len(backtrace.instantiations)
            if self._traced > self._period + _EFFORT * self._seen:
                self.due = 0

    def condense(self, decisions: i64) -> None:
        """Where summaries cost more than the history that they replace, the rounds grow rarer."""
        timetag = self._memory.timetags
        self._budget = _EFFORT * (timetag - self._timetag) + self._traced
        self._timetag, self._traced, self._seen = timetag, 0, 0
        for goal in self._stack.goals()[1:]:
            if timetag - goal.listing.timetag > _PERIOD and not self._condense(goal):
                self._period *= 2
                break
        self.due = decisions + max(self._period, self._seen // _EFFORT)

    def _condense(self, goal: Goal) -> bool:
        """Sum up what lies behind the firings that still support something. False if it is dear."""
        level = goal.level
        wmes = [
            wme for identifier in reachable([goal.state], level) for wme in identifier.records()
        ]
        self._seen += len(wmes)
        supports = [it for wme in wmes for it in wme.preferences()]
        if goal.last_selection is not None:
            supports += [goal.last_selection, *goal.last_selection.reasons]
        tested: dict[Preference, tuple[Wme, Instantiation]] = {}
        for maker in dict.fromkeys([_maker(it, level) for it in supports]):
            if maker is not None:
                for wme in maker.token.matched():
                    source = wme.source_for(maker) if wme.identifier.level >= level else None
                    if source is not None:
                        tested[source] = wme, maker
                        wmes.append(wme)
        past = [it for it in tested if it is not goal.last_selection and _is_past(it, level)]
        # The oldest go first, so that the tracing of the others ends at their summaries.
        for source in sorted(past, key=_recency):
            if self._budget < 0:
                return False
            self._sum_up(goal, source, *tested[source])
        for wme in dict.fromkeys(wmes):
            wme.former = _still_needed(wme.former, tested)
        return True

    def _sum_up(self, goal: Goal, source: Preference, wme: Wme, tester: Instantiation) -> None:
        backtrace = Backtrace(goal, [], self._memory.new_mark(), self._add_osk.on)
        backtrace.trace(wme, tester)
        self._budget -= len(backtrace.instantiations) + len(backtrace.grounds)
        grounds = [it for it in backtrace.grounds if it.timetag]
        # One ground that has gone undoes a justification as well as many do.
        gone = {_kind(it): it for it in backtrace.grounds if not it.timetag}
        summary = Instantiation(None, self._rete.chain([*grounds, *gone.values()]), goal.level)
        summary.status = GONE
        summary.basis = Basis(SUMMARY)
        summary.basis.tested_quiescence = True
        # A gate keeps the firing that it is from, so of those that say the same the oldest stays.
        gates = sorted(backtrace.gates, key=lambda it: it.recency, reverse=True)
        about_above = [it for it in gates if _is_about_higher_states(it, goal.level)]
        summary.negations = list(
            {it.step if gone else negated(it): it for it in about_above}.values()
        )
        source.instantiation, source.clone = summary, None
        if isinstance(source, Selection):
            source.reasons = []


def _maker(preference: Preference, level: i64) -> Instantiation | None:
    own = made_at(preference, level)
    return None if own is None else own.instantiation


def _is_past(source: Preference, level: i64) -> bool:
    """Whether it has left memory, and has a history that is not yet summed up."""
    maker = _maker(source, level)
    if source.wme is not None or maker is None:
        return False
    return maker.basis is None or maker.basis.name != SUMMARY


def _recency(source: Preference) -> int:
    return 0 if source.instantiation is None else source.instantiation.token.recency


def _kind(wme: Wme) -> tuple[int, bool, object]:
    return wme.identifier.level, wme.identifier.is_state, wme.slot.key


def _is_about_higher_states(gate: Gate, level: i64) -> bool:
    for root in gate.step.roots:
        subject = None if gate.parent is None else root.read(gate.parent)
        if not isinstance(subject, Identifier) or subject.level >= level:
            return False
    return True


def _still_needed(
    former: FormerSource | None, needed: dict[Preference, tuple[Wme, Instantiation]]
) -> FormerSource | None:
    kept = []
    while former is not None:
        if former.source in needed:
            kept.append(former)
        former = former.earlier
    for it in reversed(kept):
        former = FormerSource(it.source, it.until, former)
    return former
