"""Builds the justifications or chunks that support a substate's results."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal, GoalStack
from soarlike.kernel.chunker import UNGROUNDED, Chunker
from soarlike.kernel.condensing import Condenser
from soarlike.kernel.events import Events
from soarlike.kernel.lifting import content, distinct, find_results
from soarlike.kernel.rulebase import RuleBase
from soarlike.language.rules import Make, Rule
from soarlike.learn.chunking.backtrace import Backtrace, negated
from soarlike.learn.chunking.basis import Basis, action_for, element_for, own_name
from soarlike.match.agenda import Agenda, applies
from soarlike.match.rete import Rete, copy_gate
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Proposal, Wme
from soarlike.memory.preferences import (
    ACCEPTABLE,
    FIRED,
    NUMERIC,
    REJECT,
    Instantiation,
    Preference,
    Selection,
)
from soarlike.memory.working import WorkingMemory, reachable


@final
class Results:
    def __init__(
        self,
        memory: WorkingMemory,
        stack: GoalStack,
        rete: Rete,
        tables: ValueTables,
        agenda: Agenda,
        rules: RuleBase,
        events: Events,
        like: Chunker | None = None,
    ) -> None:
        self.chunker: Final = Chunker(memory.symbols, stack, rete, rules, events, like)
        self.settings: Final = self.chunker.settings
        self.condenser: Final = Condenser(memory, stack, rete, self.settings.add_osk)
        self._memory: Final = memory
        self._stack: Final = stack
        self._rete: Final = rete
        self._tables = tables
        self._agenda: Final = agenda

    def restart(self) -> None:
        self.chunker.restart()
        self.condenser.restart()

    def justifications(self) -> list[tuple[str, Rule]]:
        """The justifications that support something now, as rules without variables."""
        made: dict[Instantiation, list[Preference]] = {}
        for identifier in reachable([goal.state for goal in self._stack.goals()]):
            for preference in [it for wme in identifier.records() for it in wme.preferences()]:
                maker = preference.instantiation
                if maker is not None and maker.production is None and maker.status == FIRED:
                    if not preference.architectural:
                        made.setdefault(maker, []).append(preference)
        return [
            (
                f"justify{number}" if maker.basis is None else maker.basis.name,
                Rule(
                    tuple([element_for(it, own_name) for it in reversed(maker.token.matched())]),
                    tuple([action_for(it, own_name) for it in made[maker]]),
                ),
            )
            for number, maker in enumerate(made, 1)
        ]

    def justify(self, maker: Instantiation, made: list[Preference], first: i64) -> None:
        """Add clones to `made` for the results among the preferences from `first` on.

        A clone may in turn be a result of the state above, and so on up the stack.
        """
        new = made[first:]
        while maker.level > 1:
            goal = self._stack.at(maker.level)
            results = find_results(maker.level, new, self._memory.new_mark())
            if not results:
                return
            support: Instantiation | None = None
            traced = distinct(results)
            if not self.chunker.is_on() or self.chunker.admits(maker):
                support = self._support(maker, self._backtrace(goal, traced))
            for result in results:
                if result.o_supported and (result.wme is not None or not result.is_superseded()):
                    goal.results.append(result)
            if support is None:
                return
            new = [result.clone for result in traced if result.clone is not None]
            for clone in new:
                if clone.o_supported or support.status == FIRED:
                    made.append(clone)
            support.summarizes = maker.summarizes or maker.production
            maker = support

    def note_values(self, goal: Goal, chosen: Proposal) -> None:
        """Count the tabled RL rules that chose an operator among its reasons.

        Unless a chunk may need them, a last reason that no rule made stands in for them.
        """
        selection = goal.last_selection
        if selection is None:
            return
        if self.chunker.is_on():
            self._add_values(goal, selection, chosen, self._memory.timetags)
        elif goal.task is None:
            stand_in = Preference(NUMERIC, goal.state, chosen.attribute, chosen.value, None)
            selection.reasons.append(stand_in)

    def _add_values(self, goal: Goal, selection: Selection, chosen: Proposal, until: i64) -> None:
        for match in self._tables.instantiations(goal.listing, chosen):
            if match.token.recency <= until:
                match.fired_at = self._memory.sources_replaced
                reason = Preference(NUMERIC, goal.state, chosen.attribute, chosen.value, match)
                selection.reasons.append(reason)

    def _backtrace(self, goal: Goal, results: list[Preference]) -> Backtrace:
        """RL rules are looked up only for results that do not rest on the operator above.

        Those that do have o-support, and outlast whatever else they rest on.
        """
        add_osk = self.settings.add_osk.on
        backtrace = Backtrace(goal, results, self._memory.new_mark(), add_osk)
        self.condenser.hear_of(backtrace)
        selection = goal.last_selection
        if selection is None or selection.wme is None or not selection.reasons:
            return backtrace
        if selection.reasons[-1].instantiation is not None or _tests_operator_above(backtrace):
            return backtrace
        selection.reasons.pop()
        chosen = goal.proposals.find(selection.value)
        if isinstance(chosen, Proposal):
            self._add_values(goal, selection, chosen, selection.wme.timetag)
        return Backtrace(goal, results, self._memory.new_mark(), add_osk)

    def _support(self, maker: Instantiation, backtrace: Backtrace) -> Instantiation | None:
        """The justification or the chunk's match that takes over the results, with their clones."""
        results = backtrace.results
        if self.chunker.is_on():
            backtrace.goal.mark_as_lowest_learner()
        if not backtrace.grounds:
            if self.chunker.is_on():
                self.chunker.refuse(UNGROUNDED)
            return None
        if not self.chunker.is_on():
            return self._justify_plainly(backtrace, None)
        for result in results:
            result.was_lifted = result.identifier.level >= maker.level
        if (basis := self.chunker.dismiss(maker, backtrace)) is not None:
            return self._justify_plainly(backtrace, basis)
        lesson = self.chunker.learn(maker, backtrace)
        chunk = lesson.chunk
        if lesson.is_duplicate:  # the older chunk gives these results
            for result in results:
                result.is_void = result.wme is None
            return None
        if chunk is not None and chunk.plan.is_tabled:  # it gives its preference without firing
            return None
        support = None if chunk is None else self.chunker.first_match(lesson, chunk)
        if support is None:
            wmes = dict.fromkeys([wme for _, wme in lesson.basis.matches])
            support = self._justification(list(wmes), backtrace)
        else:
            self._agenda.inhibit(support)
            self._classify(support, results)
        support.basis = lesson.basis
        for index, result in enumerate(results):
            _clone(result, support, lesson.mould.makes[index])
        return support

    def _justify_plainly(self, backtrace: Backtrace, basis: Basis | None) -> Instantiation:
        justification = self._justification(backtrace.grounds, backtrace)
        justification.basis = basis
        for result in backtrace.results:
            _clone(result, justification, None)
        return justification

    def _justification(self, grounds: list[Wme], backtrace: Backtrace) -> Instantiation:
        """What the reasoning behind the results tested in higher states, as an instantiation."""
        token = self._rete.chain(grounds)
        level = token.level or max([wme.identifier.level for wme in grounds])
        justification = Instantiation(None, token, level)
        justification.status = FIRED
        self._classify(justification, backtrace.results)
        if backtrace.gates:
            gates = backtrace.gates
            justification.negations = [copy_gate(it) for it in gates if backtrace.is_grounded(it)]
        self._rete.watch(justification)
        if justification.status == FIRED and not justification.o_supported:
            self._retire_twin(justification, grounds, backtrace.results)
        return justification

    def _retire_twin(
        self, newer: Instantiation, grounds: list[Wme], results: list[Preference]
    ) -> None:
        """Retract an older justification that says the same, as Soar does.

        The results stay, but the retraction has the higher state's decision checked at once.
        """
        wme = self._memory.record_for(results[0])
        if wme is None:
            return
        tested = set(grounds)
        for preference in wme.preferences():
            older = preference.instantiation
            if (
                older is not None
                and older.production is None
                and older.status == FIRED
                and older.token.wme in tested
                and set(older.token.matched()) == tested
                and _supported_by(older) == {content(it) for it in results}
                and _negated_by(older) == _negated_by(newer)
            ):
                self._rete.unwatch(older)

    def _classify(self, support: Instantiation, results: list[Preference]) -> None:
        support.fired_at = self._memory.sources_replaced
        operator = self._agenda.tested_operator(support.token)
        support.o_supported = operator is not None and all(
            applies(operator, result.identifier, self._proposes(result)) for result in results
        )

    def _proposes(self, result: Preference) -> bool:
        return result.attribute is self._memory.operator and result.kind == ACCEPTABLE


def _tests_operator_above(backtrace: Backtrace) -> bool:
    parent = backtrace.goal.parent
    operator = None if parent is None or parent.selection is None else parent.selection.wme
    for wme in backtrace.grounds:
        if wme is operator:
            return True
    return False


def _supported_by(justification: Instantiation) -> set[object]:
    contents = set()
    preference = justification.first_made
    while preference is not None:
        contents.add(content(preference))
        preference = preference.sibling
    return contents


def _negated_by(justification: Instantiation) -> set[object]:
    return {negated(gate) for gate in justification.negations or []}


def _clone(result: Preference, support: Instantiation, action: Make | None) -> None:
    result.clone = clone = Preference(
        result.kind, result.identifier, result.attribute, result.value, support, action
    )
    clone.referent = result.referent
    clone.o_supported = result.kind == REJECT and result.o_supported
    support.support(clone)
