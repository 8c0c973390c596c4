"""Finds the results of a substate, and builds the justifications that support them."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.decide.goals import GoalStack
from soarlike.kernel.events import Events
from soarlike.kernel.rulebase import RuleBase
from soarlike.match.agenda import Agenda, applies
from soarlike.match.rete import Rete, copy_gate
from soarlike.match.tokens import Gate, Token
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import (
    ACCEPTABLE,
    FIRED,
    REJECT,
    Instantiation,
    Preference,
    Selection,
)
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory
from soarlike.settings import Settings


def made_at(preference: Preference | None, level: i64) -> Preference | None:
    """The preference, or its clone, that an instantiation at this level supports."""
    while preference is not None and preference.instantiation is not None:
        if preference.instantiation.level == level:
            return preference
        preference = preference.clone
    return None


@final
class Results:
    def __init__(
        self,
        memory: WorkingMemory,
        stack: GoalStack,
        rete: Rete,
        agenda: Agenda,
        rules: RuleBase,
        events: Events,
    ) -> None:
        self.settings = Settings()
        self._memory = memory
        self._stack = stack
        self._rete = rete
        self._agenda = agenda

    def restart(self) -> None:
        """Hear that working memory has been emptied."""

    def justify(self, level: i64, made: list[Preference], first: i64) -> None:
        """Add clones to `made` for the results among the preferences from `first` on.

        A clone may in turn be a result of the state above, and so on up the stack.
        """
        new = made[first:]
        while level > 1:
            results = self._find(level, new)
            if not results:
                return
            justification = self._backtrace(level, results)
            if justification is not None:
                new = [_clone(result, justification) for result in results]
            for result in results:
                if result.o_supported and (result.wme is not None or not result.is_superseded()):
                    self._stack.at(level).results.append(result)
            if justification is None:
                return
            self._rete.watch(justification)
            for clone in new:
                if clone.o_supported or justification.status == FIRED:
                    made.append(clone)
            level = justification.level

    def _find(self, level: i64, new: list[Preference]) -> list[Preference]:
        """The new preferences for higher states, and those for all that they link to there."""
        results = [preference for preference in new if preference.identifier.level < level]
        mark = self._memory.new_mark()
        lifted: list[Identifier] = []
        for result in results:
            _lift(result, level, mark, lifted)
        if not lifted:
            return results
        local: dict[Identifier, list[Preference]] = {}
        for preference in new:
            if preference.identifier.level >= level:
                local.setdefault(preference.identifier, []).append(preference)
        while lifted:
            identifier = lifted.pop()
            found = local.get(identifier, [])
            for wme in identifier.records():
                _lift_symbol(wme.value, level, mark, lifted)
                for preference in wme.preferences():
                    maker = preference.instantiation
                    if maker is not None and maker.level == level and not preference.architectural:
                        found.append(preference)
            for preference in found:
                _lift(preference, level, mark, lifted)
            results.extend(found)
        return results

    def _backtrace(self, level: i64, results: list[Preference]) -> Instantiation | None:
        """The justification: what the reasoning behind the results tested in higher states."""
        mark = self._memory.new_mark()
        grounds: list[Wme] = []
        gates: list[Gate] = []
        unexplored = [result.instantiation for result in results]
        while unexplored:
            instantiation = unexplored.pop()
            if instantiation is None or instantiation.mark == mark:
                continue
            instantiation.mark = mark
            if instantiation.negations is not None:
                gates.extend(instantiation.negations)
            token: Token | None = instantiation.token
            while token is not None:
                wme = token.wme
                if wme is None:
                    if isinstance(token, Gate):
                        gates.append(token)
                elif wme.mark != mark and wme.identifier.level > 0:
                    wme.mark = mark
                    if wme.identifier.level < level:
                        grounds.append(wme)
                        wme.identifier.mark = mark
                        if isinstance(wme.value, Identifier):
                            wme.value.mark = mark
                    elif (trace := made_at(wme.source, level)) is not None:
                        unexplored.append(trace.instantiation)
                        if isinstance(trace, Selection):
                            for reason in trace.reasons:
                                if (local := made_at(reason, level)) is not None:
                                    unexplored.append(local.instantiation)
                token = token.parent
        if not grounds:
            return None
        justification = self._justification(grounds, results)
        if gates:
            justification.negations = [copy_gate(it) for it in gates if _is_grounded(it, mark)]
        return justification

    def _justification(self, grounds: list[Wme], results: list[Preference]) -> Instantiation:
        token = self._rete.chain(grounds)
        level = token.level or max([wme.identifier.level for wme in grounds])
        justification = Instantiation(None, token, level)
        justification.status = FIRED
        operator = self._agenda.tested_operator(token)
        if operator is not None:
            justification.o_supported = all(
                applies(operator, result.identifier, self._proposes(result)) for result in results
            )
        return justification

    def _proposes(self, result: Preference) -> bool:
        return result.attribute is self._memory.operator and result.kind == ACCEPTABLE


def _lift(result: Preference, level: i64, mark: i64, lifted: list[Identifier]) -> None:
    _lift_symbol(result.attribute, level, mark, lifted)
    _lift_symbol(result.value, level, mark, lifted)
    _lift_symbol(result.referent, level, mark, lifted)


def _lift_symbol(symbol: Symbol | None, level: i64, mark: i64, lifted: list[Identifier]) -> None:
    if isinstance(symbol, Identifier) and symbol.level >= level:
        if symbol.mark != mark and not symbol.is_state:
            symbol.mark = mark
            lifted.append(symbol)


def _is_grounded(gate: Gate, mark: i64) -> bool:
    """Whether a negation is about identifiers that the grounds mention."""
    for root in gate.step.roots:
        subject = None if gate.parent is None else root.read(gate.parent)
        if not isinstance(subject, Identifier) or subject.mark != mark:
            return False
    return True


def _clone(result: Preference, justification: Instantiation) -> Preference:
    clone = Preference(
        result.kind, result.identifier, result.attribute, result.value, justification
    )
    clone.referent = result.referent
    clone.o_supported = result.kind == REJECT and result.o_supported
    justification.support(clone)
    result.clone = clone
    return clone
