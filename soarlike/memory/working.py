"""Preference memory and the working memory that follows from it.

Adding or removing a preference only queues its element. The kernel brings working memory up to
date once for each wave, so all the firings of a wave see the same elements.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.memory.elements import Identifier, Proposal, Slot, Wme
from soarlike.memory.links import Links
from soarlike.memory.preferences import ACCEPTABLE, REJECT, REQUIRE, Preference
from soarlike.memory.symbols import STRING, Symbol, SymbolTable


@final
class WorkingMemory:
    def __init__(self) -> None:
        self.symbols = SymbolTable()
        self.links = Links()
        self.changed: list[Wme] = []
        self.timetags: i64 = 0
        self.marks: i64 = 0
        self.operator = self.symbols.string("operator")
        # Keys of slots that no rule can spell.
        self.proposal_key = Symbol(STRING, "operator", 0.0)
        self.held_key = Symbol(STRING, "held", 0.0)
        self.state_key = Symbol(STRING, "state", 0.0)
        self.census_key = Symbol(STRING, "identifier", 0.0)
        # A hidden identifier that lists the states, so that matching has one place to start.
        self.root = Identifier("Z", 0, 0)
        self._serials = [Serial(chr(code)) for code in range(ord("A"), ord("Z") + 1)]

    def serial(self, name: str) -> Serial:
        """The counter for identifiers that are named after this variable or attribute."""
        first = name.lstrip("<")[:1].upper()
        return self._serials[ord(first if "A" <= first <= "Z" else "I") - ord("A")]

    def restart_numbering(self) -> None:
        self.timetags = 0
        for serial in self._serials:
            serial.count = 0

    def new_mark(self) -> i64:
        """A number that nothing is marked with yet, for one walk over the graph."""
        self.marks += 1
        return self.marks

    def add(self, preference: Preference) -> None:
        identifier = preference.identifier
        attribute = preference.attribute
        if attribute is self.operator and identifier.is_state and not preference.architectural:
            slot = identifier.slot(self.proposal_key)
            slot.changes += 1
        else:
            slot = identifier.slot(attribute)
        wme = slot.find(preference.value)
        if wme is None:
            wme = self._record(slot, attribute, preference.value)
        elif wme.first_preference is not None:
            if _is_permanent(preference) and _is_permanent(wme.first_preference):
                return
            preference.next = wme.first_preference
            wme.first_preference.previous = preference
        wme.first_preference = preference
        preference.wme = wme
        self._queue(wme)
        if isinstance(attribute, Identifier):
            preference.hold = self.provide(identifier, self.held_key, attribute)

    def remove(self, preference: Preference) -> None:
        wme = preference.wme
        if wme is None:
            return
        if preference.previous is None:
            wme.first_preference = preference.next
        else:
            preference.previous.next = preference.next
        if preference.next is not None:
            preference.next.previous = preference.previous
        preference.next = preference.previous = None
        preference.wme = None
        wme.slot.changes += 1
        self._queue(wme)
        if preference.hold is not None:
            self.remove(preference.hold)

    def provide(self, identifier: Identifier, attribute: Symbol, value: Symbol) -> Preference:
        """Add an element on behalf of the architecture or the input."""
        preference = Preference(ACCEPTABLE, identifier, attribute, value, None)
        preference.architectural = True
        self.add(preference)
        return preference

    def reject(self, rejection: Preference) -> None:
        """Carry out an o-supported reject: every preference that a rule made for the value goes."""
        identifier = rejection.identifier
        is_proposal = rejection.attribute is self.operator and identifier.is_state
        slot = identifier.find_slot(self.proposal_key if is_proposal else rejection.attribute)
        wme = None if slot is None else slot.find(rejection.value)
        preference = None if wme is None else wme.first_preference
        while preference is not None:
            following = preference.next
            if not preference.architectural:
                self.remove(preference)
            preference = following

    def empty(self, identifier: Identifier) -> None:
        for wme in identifier.records():
            while wme.first_preference is not None:
                self.remove(wme.first_preference)

    def enrol(self, identifier: Identifier) -> None:
        """List an identifier on the root, which does not count as a link to it."""
        if self.root.slot(self.census_key).find(identifier) is None:
            self.provide(self.root, self.census_key, identifier)

    def strike_off(self, identifier: Identifier) -> None:
        slot = self.root.find_slot(self.census_key)
        entry = None if slot is None else slot.find(identifier)
        if entry is not None and entry.first_preference is not None:
            self.remove(entry.first_preference)

    def discard(self, wme: Wme) -> None:
        """Forget a record that has no preferences left."""
        wme.slot.remove(wme)
        if isinstance(wme.value, Identifier) and wme.attribute is not self.census_key:
            self.links.remove(wme, wme.value)

    def _record(self, slot: Slot, attribute: Symbol, value: Symbol) -> Wme:
        if slot.holds_proposals:
            wme: Wme = Proposal(slot, attribute, value)
        else:
            wme = Wme(slot, attribute, value)
        slot.insert(wme)
        if isinstance(value, Identifier) and attribute is not self.census_key:
            self.links.add(wme, value)
        if slot.owner.anchor is None and slot.owner is not self.root:
            self.links.loose.append(slot.owner)
        return wme

    def _queue(self, wme: Wme) -> None:
        if not wme.queued:
            wme.queued = True
            self.changed.append(wme)

    def support(self, wme: Wme) -> Preference | None:
        """The preference that puts an element in working memory, if the others allow it."""
        found: Preference | None = None
        rejected = wme.attribute is self.held_key
        preference = wme.first_preference
        while preference is not None:
            if preference.architectural and wme.attribute is not self.held_key:
                return preference
            if preference.kind == REJECT:
                rejected = not wme.slot.holds_proposals
            elif found is None and (preference.kind == ACCEPTABLE or preference.kind == REQUIRE):
                found = preference
            preference = preference.next
        return None if rejected else found


@final
class Serial:
    def __init__(self, letter: str) -> None:
        self.letter = letter
        self.count: i64 = 0

    def identifier(self, level: i64) -> Identifier:
        self.count += 1
        return Identifier(self.letter, self.count, level)


def _is_permanent(preference: Preference) -> bool:
    """Only a reject removes such a preference, so a second one for the value would add nothing."""
    maker = preference.instantiation
    if maker is None or maker.level > 1:
        return False
    return preference.o_supported and preference.kind == ACCEPTABLE


def reachable(starts: list[Identifier]) -> list[Identifier]:
    """These identifiers and all that their elements lead to, nearest first."""
    found = dict.fromkeys(starts)
    order = list(found)
    for identifier in order:
        for wme in identifier.elements():
            for symbol in (wme.attribute, wme.value):
                if isinstance(symbol, Identifier) and symbol not in found:
                    found[symbol] = None
                    order.append(symbol)
    return order
