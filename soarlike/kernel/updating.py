"""Brings working memory into line with preference memory, and tells the matcher."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal, GoalStack
from soarlike.errors import RunError
from soarlike.kernel.dependencies import depend_on_slot
from soarlike.kernel.events import Events
from soarlike.kernel.firing import Firer
from soarlike.kernel.output import Output
from soarlike.match.agenda import Agenda
from soarlike.match.rete import Rete
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import MEMORY_LINK, Identifier, Slot, Wme
from soarlike.memory.preferences import UNMATCHED, Preference
from soarlike.memory.working import WorkingMemory, reachable

# A goal that lasts leaves the cycles beyond so many to Python's collector.
_MOST_RESOURCED: Final = 1000


@final
class Updater:
    def __init__(
        self,
        memory: WorkingMemory,
        stack: GoalStack,
        rete: Rete,
        tables: ValueTables,
        agenda: Agenda,
        firer: Firer,
        output: Output,
        events: Events,
    ) -> None:
        self.output = output
        # The highest state whose dependency set has changed, if it is still there.
        self.stale: Identifier | None = None
        self._memory: Final = memory
        self._stack: Final = stack
        self._rete: Final = rete
        self._tables: Final = tables
        self._agenda: Final = agenda
        self._firer: Final = firer
        self._events: Final = events
        # The slots with several values that this batch of additions has put in a dependency set.
        self._traced: set[Slot] = set()
        self._depth: i64 = 1
        self.censuses: i64 = 0
        self._recount: Final[list[Wme]] = []

    def has_changes(self) -> bool:
        return self._memory.first_changed is not None

    def update(self) -> None:
        memory = self._memory
        while memory.first_changed is not None:
            self._apply(memory.take_changed())
            if memory.links.loose:
                for identifier in memory.links.collect():
                    memory.empty(identifier)
            while self._recount:
                wme = self._recount.pop()
                memory.count_in_census(wme.identifier, wme.slot.key)
                memory.count_in_census(wme.identifier, None)
            if self.stale is not None:
                self.remove_stale(False)
            if self._depth != self._stack.depth():
                self._retract_for_removed_goals()

    def take_census(self) -> None:
        """Keep identifiers listed on the root, for rules with a subject linked to no state."""
        attributes = list(self._memory.census)[self.censuses :]
        if attributes:
            self.censuses += len(attributes)
            for identifier in reachable([goal.state for goal in self._stack.goals()]):
                for attribute in attributes:
                    self._memory.count_in_census(identifier, attribute)
            self.update()

    def remove_stale(self, even_if_declared: bool) -> None:
        state = self.stale
        parent = None if state is None or not state.is_state else self._stack.at(state.level).parent
        if parent is not None:
            if parent.has_task_below() and not even_if_declared:
                return
            self._stack.pop_below(parent)
        self.stale = None

    def _apply(self, first: Wme | None) -> None:
        """Removals come first, since they spare the matcher work on the additions."""
        memory = self._memory
        deselected: Goal | None = None
        wme = first
        while wme is not None:
            wme.queued = False
            if wme.first_preference is not None and (source := memory.support(wme)) is not None:
                if wme.source is not None and wme.source is not source:
                    self._replace_source(wme, wme.source)
                wme.source = source
                wme.queued = wme.timetag == 0
            elif wme.timetag:
                self._remove(wme)
                if wme.slot.holds_proposals:
                    deselected = self._higher_if_selected(wme, deselected)
            wme = wme.next_changed
        wme = first
        while wme is not None:
            if wme.queued:
                self._add(wme)
            elif wme.first_preference is None:
                memory.discard(wme)
            following, wme.next_changed = wme.next_changed, None
            wme = following
        if len(self._traced):
            self._traced.clear()
        # Only now, so that a substate that goes with its operator can read this wave's rewards.
        if deselected is not None:
            self._stack.deselect(deselected)

    def _replace_source(self, wme: Wme, old: Preference) -> None:
        self._memory.replace_source(wme, old)
        if wme.identifier.level > 1:
            resourced = self._stack.at(wme.identifier.level).resourced
            if len(resourced) < _MOST_RESOURCED:
                resourced.append(wme)

    def _higher_if_selected(self, proposal: Wme, highest: Goal | None) -> Goal | None:
        goal = self._stack.at(proposal.identifier.level)
        if goal.selection is None or goal.selection.value is not proposal.value:
            return highest
        return goal if highest is None or goal.level < highest.level else highest

    def _add(self, wme: Wme) -> None:
        memory = self._memory
        wme.queued = False
        memory.timetags += 1
        wme.timetag = memory.timetags
        self._rete.add_wme(wme)
        self._tables.notice(wme)
        identifier = wme.identifier
        if identifier.command == MEMORY_LINK:
            message = "soarlike has no semantic or episodic memory to carry out this command"
            self._events.report(RunError(f"{message}: ^{wme.attribute.spelling()}", wme.place()))
        elif identifier.command:
            self.output.added(wme)
        if identifier.level > 1 and wme.source is not None and wme.source.o_supported:
            self._depend(wme)
        if identifier.level > 0:
            if self.censuses:
                self._recount.append(wme)
            self._events.additions += 1
            if self._events.level >= 4:
                self._events.observer.element_changed(wme, True)

    def _depend(self, wme: Wme) -> None:
        """As in Soar 9.6.5, only a goal's first o-supported elements add to its set."""
        if wme.identifier.anchor is None:  # the action that was to link it has failed
            return
        goal = self._stack.at(wme.identifier.level)
        if goal.first_persisted < 0:
            goal.first_persisted = self._events.waves
        slot = wme.slot
        if goal.first_persisted != self._events.waves or slot.holds_proposals:
            return
        if slot.first is not wme or wme.next is not None:
            if slot in self._traced:
                return
            self._traced.add(slot)
        if not depend_on_slot(goal.state, slot):
            self._note_stale(goal.state)

    def _remove(self, wme: Wme) -> None:
        identifier = wme.identifier
        if identifier.level > 0:
            if self.censuses:
                self._recount.append(wme)
            self._events.removals += 1
            if self._events.level >= 4:
                self._events.observer.element_changed(wme, False)
        if identifier.command:
            self.output.removing(wme)
        wme.timetag = 0
        self._rete.remove_wme(wme)
        self._tables.notice(wme)
        # No result is traced through the top state, and its history would grow for ever.
        if identifier.level <= 1:
            wme.source = None
            if wme.former is not None:
                wme.former = None
        if wme.dependent is not None:
            self._note_stale(wme.dependent)
            wme.dependent = None

    def _note_stale(self, state: Identifier) -> None:
        stale = self.stale
        if state.is_state and (stale is None or not stale.is_state or state.level < stale.level):
            self.stale = state

    def _retract_for_removed_goals(self) -> None:
        depth = self._stack.depth()
        if self.has_changes() and depth < self._depth:
            return  # their tokens go with the changes that are still to come
        for level in range(depth + 1, self._depth + 1):
            for instantiation in self._agenda.at(level).retractions.take():
                if instantiation.status == UNMATCHED:
                    self._firer.retract(instantiation)
        self._depth = depth
