"""Walks back from a substate's results to what their reasoning tested in higher states."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from soarlike.decide.goals import Goal
from soarlike.match.tokens import Gate, Token
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import PROHIBIT, Instantiation, Preference, Selection, made_at


@final
@mypyc_attr(free_list_len=1)
class Backtrace:
    def __init__(self, goal: Goal, results: list[Preference], mark: i64, add_osk: bool) -> None:
        self.goal: Final = goal
        self.results: Final = results
        # The firings behind the results, each once.
        self.instantiations: Final[list[Instantiation]] = []
        # The elements of higher states that they tested, each once.
        self.grounds: Final[list[Wme]] = []
        self.gates: Final[list[Gate]] = []
        # Whether they tested ^quiescence t, here or in a lower state.
        self.tested_quiescence = False
        self._mark = mark
        self._add_osk = add_osk
        for result in results:
            self._reach(result)
        if goal.proposals.first is not None and self._tests_a_proposal():
            self._reach_prohibitions()
        self._explore_all()

    def trace(self, wme: Wme, tester: Instantiation) -> None:
        """In place of results, begin with an element that a firing tested."""
        self._follow(wme, tester)
        self._explore_all()

    def _explore_all(self) -> None:
        index: i64 = 0
        while index < len(self.instantiations):
            self._explore(self.instantiations[index])
            index += 1

    def is_grounded(self, gate: Gate) -> bool:
        """Whether a negation is about identifiers that the grounds mention."""
        for root in gate.step.roots:
            subject = None if gate.parent is None else root.read(gate.parent)
            if not isinstance(subject, Identifier) or subject.mark != self._mark:
                return False
        return True

    def _tests_a_proposal(self) -> bool:
        for maker in self.instantiations:
            token: Token | None = maker.token
            while token is not None:
                if token.wme is not None and token.wme.slot is self.goal.proposals:
                    return True
                token = token.parent
        return False

    def _reach_prohibitions(self) -> None:
        """In Soar, a firing that tests a proposal rests on every prohibition beside it."""
        wme = self.goal.proposals.first
        while wme is not None:
            for preference in wme.preferences():
                if preference.kind == PROHIBIT:
                    self._reach(made_at(preference, self.goal.level))
            wme = wme.next

    def _reach(self, preference: Preference | None) -> None:
        instantiation = None if preference is None else preference.instantiation
        if instantiation is not None and instantiation.mark != self._mark:
            instantiation.mark = self._mark
            self.instantiations.append(instantiation)

    def _explore(self, instantiation: Instantiation) -> None:
        if instantiation.negations is not None:
            self.gates.extend(instantiation.negations)
        token: Token | None = instantiation.token
        while token is not None:
            if token.wme is not None:
                self._follow(token.wme, instantiation)
            elif isinstance(token, Gate):
                self.gates.append(token)
            token = token.parent
        if instantiation.basis is not None:
            self.tested_quiescence |= instantiation.basis.tested_quiescence
            for wme in instantiation.basis.copied:
                self._follow(wme, instantiation)
        chosen = self.goal.last_selection
        if chosen is not None and chosen.instantiation is instantiation:
            self._reach_reasons(chosen)

    def _follow(self, wme: Wme, tester: Instantiation) -> None:
        level = wme.identifier.level
        if level >= self.goal.level:
            trace = made_at(wme.source_for(tester), self.goal.level)
            self._reach(trace)
            if isinstance(trace, Selection):
                self._reach_reasons(trace)
            elif trace is None and wme.identifier is self.goal.state:
                self.tested_quiescence |= wme.attribute.value == "quiescence"
        elif level > 0 and wme.mark != self._mark:
            wme.mark = wme.identifier.mark = self._mark
            self.grounds.append(wme)
            if isinstance(wme.value, Identifier):
                wme.value.mark = self._mark

    def _reach_reasons(self, selection: Selection) -> None:
        for reason in selection.reasons:
            if self._add_osk or reason.kind == PROHIBIT:
                self._reach(made_at(reason, self.goal.level))


def negated(gate: Gate) -> object:
    """A negation, with the values of the variables that are bound outside it."""
    assert gate.parent is not None
    return gate.step, tuple([it.read(gate.parent) for it in gate.step.bound.values()])
