"""Finds the operators that claim the same thing, and shows each of them the other as a ^clash."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.memory.elements import Identifier
from soarlike.memory.preferences import Preference
from soarlike.memory.symbols import Symbol, SymbolTable
from soarlike.memory.working import WorkingMemory
from soarlike.teams.offers import Clash, Offer, Option
from soarlike.teams.threads import Thread

_SELECTED: Final = -1


@final
class Claimant:
    """An operator of a thread: an option of an offer, or else one that is selected already."""

    def __init__(self, thread: str, operator: Identifier, offer: i64, option: i64) -> None:
        self.thread: Final = thread
        self.operator: Final = operator
        self.offer: Final = offer
        self.option: Final = option


@final
class Claims:
    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols: Final = symbols
        self._claim: Final = symbols.string("claim")
        self._clash: Final = symbols.string("clash")
        self._thread: Final = symbols.string("thread")
        self._priority: Final = symbols.string("priority")
        self._selected: Final = symbols.string("selected")
        self._yes: Final = symbols.string("yes")

    def of(self, operator: Symbol) -> list[Symbol]:
        claims: list[Symbol] = []
        wme = operator.first_element(self._claim) if isinstance(operator, Identifier) else None
        while wme is not None:
            if wme.timetag:
                claims.append(wme.value)
            wme = wme.next
        return claims

    def priority(self, operator: Symbol) -> float:
        wme = operator.first_element(self._priority) if isinstance(operator, Identifier) else None
        return 0.0 if wme is None else wme.value.number

    def forget(self, offer: Offer) -> None:
        """Take off the clashes that a proposal has kept from an earlier choice."""
        for option in offer.options:
            operator = option.proposal.value
            wme = operator.first_element(self._clash) if isinstance(operator, Identifier) else None
            while wme is not None:
                if wme.source is not None and wme.source.architectural:
                    offer.kernel.memory.remove(wme.source)
                wme = wme.next

    def show(self, offers: list[Offer], threads: list[Thread]) -> None:
        """The cost goes with the number of operators and of clashes, not with that of pairs."""
        claimants: dict[Symbol, list[Claimant]] = {}
        for number, offer in enumerate(offers):
            for index, option in enumerate(offer.options):
                self._list(claimants, offer.name, option.proposal.value, number, index)
        if not claimants:
            return
        for thread in threads:
            for goal in thread.kernel.stack.goals():
                if goal.selection is not None:
                    self._list(claimants, thread.name, goal.selection.value, _SELECTED, 0)
        for offer in offers:
            for option in offer.options:
                self._show_rivals(offer, option, claimants)

    def _list(
        self,
        claimants: dict[Symbol, list[Claimant]],
        thread: str,
        operator: Symbol,
        offer: i64,
        option: i64,
    ) -> None:
        claims = self.of(operator)
        if claims and isinstance(operator, Identifier):
            claimant = Claimant(thread, operator, offer, option)
            for claim in claims:
                if claim in claimants:
                    claimants[claim].append(claimant)
                else:
                    claimants[claim] = [claimant]

    def _show_rivals(
        self, offer: Offer, option: Option, claimants: dict[Symbol, list[Claimant]]
    ) -> None:
        """A clash has the claim that they share, so two shared claims make two clashes."""
        operator = option.proposal.value
        if not isinstance(operator, Identifier):
            return
        for claim in self.of(operator):
            for rival in claimants[claim]:
                if rival.thread != offer.name:
                    link = self._describe(offer.kernel.memory, operator, rival, claim)
                    if rival.offer != _SELECTED:
                        clash = offer.clashes[link.value] = Clash(rival.offer, rival.option, link)
                        option.clashes.append(clash)

    def _describe(
        self, memory: WorkingMemory, operator: Identifier, rival: Claimant, claim: Symbol
    ) -> Preference:
        """Memories share no identifier, so a clash has copies of the rival's constants."""
        clash = memory.serial("C").identifier(operator.level)
        link = memory.provide(operator, self._clash, clash)
        memory.provide(clash, self._claim, claim)
        memory.provide(clash, self._thread, self._symbols.string(rival.thread))
        if rival.offer == _SELECTED:
            memory.provide(clash, self._selected, self._yes)
        wme = rival.operator.first_record()
        while wme is not None:
            name, value = wme.attribute, wme.value
            if wme.timetag and name is not self._claim and name is not self._thread:
                if not isinstance(name, Identifier) and not isinstance(value, Identifier):
                    memory.provide(clash, name, value)
            wme = wme.following()
        return link
