"""Preference memory and the working memory that follows from it.

Adding or removing a preference only queues its element. The kernel brings working memory up to
date once for each wave, so all the firings of a wave see the same elements.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.memory.elements import FormerSource, Identifier, Proposal, Slot, Wme
from soarlike.memory.links import Links
from soarlike.memory.preferences import ACCEPTABLE, REJECT, REQUIRE, Preference
from soarlike.memory.symbols import STRING, Symbol, SymbolTable


@final
class WorkingMemory:
    def __init__(self, like: WorkingMemory | None = None) -> None:
        """One that is `like` another has its symbols and serials, so the same rules fit both."""
        self.symbols: Final[SymbolTable] = SymbolTable() if like is None else like.symbols
        self.links: Final = Links()
        self.first_changed: Wme | None = None
        self._last_changed: Wme | None = None
        # How many preferences it holds.
        self.size: i64 = 0
        self.timetags: i64 = 0
        self.marks: i64 = 0
        self.sources_replaced: i64 = 0
        self.operator: Final = self.symbols.string("operator")
        # Keys of slots that no rule can spell.
        self.proposal_key: Final[Symbol] = (
            _hidden("operator") if like is None else like.proposal_key
        )
        self.held_key: Final[Symbol] = _hidden("held") if like is None else like.held_key
        self.state_key: Final[Symbol] = _hidden("state") if like is None else like.state_key
        # For an attribute, or with None for any, the key under which the root lists its owners.
        self.census: Final[dict[Symbol | None, Symbol]] = {} if like is None else like.census
        # A hidden identifier that lists the states, so that matching has one place to start.
        self.root: Final = Identifier("Z", 0, 0)
        # An identifier that serves as an attribute stays linked through a hidden element.
        self._holds: dict[Preference, Preference] = {}
        letters = range(ord("A"), ord("Z") + 1)
        self.serials: Final[list[Serial]] = (
            [Serial(chr(code)) for code in letters] if like is None else like.serials
        )
        self.state_serial: Final = self.serial("S")
        self.reward_serial: Final = self.serial("R")

    def serial(self, name: str) -> Serial:
        """The counter for identifiers that are named after this variable or attribute."""
        first = name.lstrip("<")[:1].upper()
        return self.serials[ord(first if "A" <= first <= "Z" else "I") - ord("A")]

    def restart_numbering(self) -> None:
        self.timetags = 0
        for serial in self.serials:
            serial.count = 0

    def new_mark(self) -> i64:
        """A number that nothing is marked with yet, for one walk over the graph."""
        self.marks += 1
        return self.marks

    def add(self, preference: Preference) -> None:
        identifier = preference.identifier
        attribute = preference.attribute
        key = self._key(preference)
        slot = identifier.slot(key)
        if key is self.proposal_key:
            slot.changes += 1
        if slot.first is None or (wme := slot.find(preference.value)) is None:
            wme = self._record(slot, attribute, preference.value)
        elif wme.first_preference is not None:
            older = wme.first_preference
            preference.next = older
            older.previous = preference
            # Until a substate's element is added, its dependency set may need every support.
            if _is_permanent(preference) and _is_permanent(older):
                if wme.timetag or identifier.level <= 1:
                    self.remove(older)
        wme.first_preference = preference
        preference.wme = wme
        self.size += 1
        self._queue(wme)
        if isinstance(attribute, Identifier):
            self._holds[preference] = self.provide(identifier, self.held_key, attribute)

    def record_for(self, preference: Preference) -> Wme | None:
        """The record that a preference would join, if there is one."""
        slot = preference.identifier.find_slot(self._key(preference))
        return None if slot is None else slot.find(preference.value)

    def _key(self, it: Preference) -> Symbol:
        if it.attribute is self.operator and it.identifier.is_state and not it.architectural:
            return self.proposal_key
        return it.attribute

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
            preference.next = None
        if preference.previous is not None:
            preference.previous = None
        preference.wme = None
        self.size -= 1
        wme.slot.changes += 1
        self._queue(wme)
        if isinstance(preference.attribute, Identifier):
            self.remove(self._holds.pop(preference))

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
        wme = identifier.first_record()
        while wme is not None:
            while wme.first_preference is not None:
                self.remove(wme.first_preference)
            wme = wme.following()

    def census_key(self, attribute: Symbol | None) -> Symbol:
        return self.census.setdefault(attribute, _hidden("identifier"))

    def count_in_census(self, identifier: Identifier, attribute: Symbol | None) -> None:
        """List an identifier on the root while it has such an element. That is no link to it."""
        key = self.census.get(attribute)
        if key is None:
            return
        slot = self.root.find_slot(key)
        entry = None if slot is None else slot.find(identifier)
        listing = None if entry is None else entry.first_preference
        if attribute is None:
            belongs = identifier.has_elements()
        else:
            belongs = identifier.first_element(attribute) is not None
        if belongs and listing is None:
            self.provide(self.root, key, identifier)
        elif listing is not None and not belongs:
            self.remove(listing)

    def discard(self, wme: Wme) -> None:
        """Forget a record that has no preferences left."""
        wme.slot.remove(wme)
        if isinstance(wme.value, Identifier) and self._is_link(wme):
            self.links.remove(wme, wme.value)

    def _is_link(self, wme: Wme) -> bool:
        return wme.identifier is not self.root or wme.attribute is self.state_key

    def _record(self, slot: Slot, attribute: Symbol, value: Symbol) -> Wme:
        if slot.holds_proposals:
            wme: Wme = Proposal(slot, attribute, value)
        else:
            wme = Wme(slot, attribute, value)
        slot.insert(wme)
        if isinstance(value, Identifier) and self._is_link(wme):
            self.links.add(wme, value)
        if slot.owner.anchor is None and slot.owner is not self.root:
            self.links.loose.append(slot.owner)
        return wme

    def _queue(self, wme: Wme) -> None:
        if not wme.queued:
            wme.queued = True
            if self._last_changed is None:
                self.first_changed = wme
            else:
                self._last_changed.next_changed = wme
            self._last_changed = wme

    def take_changed(self) -> Wme | None:
        """The first of the elements whose preferences have changed, in the order that they did."""
        first = self.first_changed
        self.first_changed = self._last_changed = None
        return first

    def replace_source(self, wme: Wme, old: Preference) -> None:
        """Keep what earlier firings saw. No result is traced through the top state."""
        if wme.identifier.level > 1 or old.was_lifted:
            wme.former = FormerSource(old, self.sources_replaced, wme.former)
            self.sources_replaced += 1

    def support(self, wme: Wme) -> Preference | None:
        """The preference that puts an element in working memory, if the others allow it.

        Of several, it is the newest from the highest state.
        """
        if wme.attribute is self.held_key:
            return None
        preference = wme.first_preference
        if preference is not None and preference.next is None and preference.kind == ACCEPTABLE:
            return preference
        found: Preference | None = None
        rejected = False
        while preference is not None:
            if preference.architectural:
                return preference
            if preference.kind == REJECT:
                rejected = not wme.slot.holds_proposals
            elif preference.kind == ACCEPTABLE or preference.kind == REQUIRE:
                if found is None or _level(preference) < _level(found):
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


def _hidden(name: str) -> Symbol:
    return Symbol(STRING, name, 0.0)


def _level(preference: Preference) -> i64:
    return 0 if preference.instantiation is None else preference.instantiation.level


def _is_permanent(preference: Preference) -> bool:
    """Whether it lasts until a reject, or as long as its state. One of those is enough."""
    maker = preference.instantiation
    if maker is None or maker.level != preference.identifier.level:
        return False
    return preference.o_supported and preference.kind == ACCEPTABLE


def reachable(starts: list[Identifier], level: i64 = 0) -> list[Identifier]:
    """These identifiers and all that their elements lead to, nearest first, up to a level."""
    found = dict.fromkeys(starts)
    order = list(found)
    for identifier in order:
        for wme in identifier.elements():
            for symbol in (wme.attribute, wme.value):
                if isinstance(symbol, Identifier) and symbol not in found and symbol.level >= level:
                    found[symbol] = None
                    order.append(symbol)
    return order
