"""The graph of working memory: identifiers, their slots, and the elements in each slot.

An element's record exists for as long as any preference speaks of it. It is in working memory
only while it has a timetag. Lists are threaded through the records themselves, newest first,
because most have one member and are made and dropped at every decision. The matcher threads its
own lists through the same records, which is why its types are named here.

Compiled code counts every reference to None in one place in memory, and that is much of its time.
So here and in the matcher a pointer is cleared only if it is set.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from soarlike.errors import Place
from soarlike.memory.symbols import IDENTIFIER, Symbol

if TYPE_CHECKING:
    from soarlike.match.tokens import Token, Waiter
    from soarlike.memory.preferences import Instantiation, Preference

# A list longer than this gets a dictionary beside it.
SHORT: Final = 10

# In place of a command's timetag, for the command link of a memory that soarlike lacks.
MEMORY_LINK: Final = -2

DONT_LEARN: Final = 1
FORCE_LEARN: Final = 2


@final
@mypyc_attr(free_list_len=1)
class Identifier(Symbol):
    def __init__(self, letter: str, serial: i64, level: i64) -> None:
        super().__init__(IDENTIFIER, letter, 0.0)
        self.serial = serial
        # The depth of the highest state that it is linked to; the top state's is 1.
        self.level = level
        self.is_state = False
        # For a state, which of `dont-learn` and `force-learn` it has been given to.
        self.learning: i64 = 0
        self.first_slot: Slot | None = None
        self.slot_count: i64 = 0
        self.slot_index: dict[Symbol, Slot] | None = None
        # The elements that have it as their value, and the one that leads towards its state.
        self.first_link: Wme | None = None
        self.anchor: Wme | None = None
        # Partial matches that wait for an element with any attribute.
        self.first_waiter: Waiter | None = None
        # The bits of the attributes for want of which the matcher has passed it over, and how
        # often it has had to make up for that.
        self.wanted: i64 = 0
        self.caught_up: i64 = 0
        # The timetag of the command on the output link that it is a part of, if any.
        self.command: i64 = 0

    def text(self) -> str:
        return f"{self.value}{self.serial}"

    def find_slot(self, key: Symbol) -> Slot | None:
        if self.slot_index is not None:
            return self.slot_index.get(key)
        if self.first_slot is None:
            return None
        slot = self.first_slot
        while slot.key is not key:
            if slot.next is None:
                return None
            slot = slot.next
        return slot

    def slot(self, key: Symbol) -> Slot:
        slot = self.find_slot(key)
        if slot is not None:
            return slot
        slot = Slot(self, key)
        if self.first_slot is not None:
            slot.next = self.first_slot
            self.first_slot.previous = slot
        self.first_slot = slot
        self.slot_count += 1
        if self.slot_index is not None:
            self.slot_index[key] = slot
        elif self.slot_count > SHORT:
            self.slot_index = {each.key: each for each in self.slots()}
        return slot

    def slots(self) -> list[Slot]:
        slots = []
        slot = self.first_slot
        while slot is not None:
            slots.append(slot)
            slot = slot.next
        return slots

    def first_record(self) -> Wme | None:
        """With `Wme.following`, a way through `records` that makes no list."""
        return _first_from(self.first_slot)

    def records(self) -> list[Wme]:
        """The records of all its elements, in working memory or not."""
        records = []
        wme = self.first_record()
        while wme is not None:
            records.append(wme)
            wme = wme.following()
        return records

    def elements(self) -> list[Wme]:
        return [wme for wme in self.records() if wme.timetag]

    def has_elements(self) -> bool:
        slot = self.first_slot
        while slot is not None and self.first_element(slot.key) is None:
            slot = slot.next
        return slot is not None

    def first_element(self, attribute: Symbol) -> Wme | None:
        slot = self.find_slot(attribute)
        wme = None if slot is None else slot.first
        while wme is not None and not wme.timetag:
            wme = wme.next
        return wme


@final
@mypyc_attr(free_list_len=1)
class Slot:
    """The values of one attribute of one identifier. It is also the matcher's alpha memory."""

    def __init__(self, owner: Identifier, key: Symbol) -> None:
        self.owner: Final = owner
        self.key: Final = key
        self.next: Slot | None = None
        self.previous: Slot | None = None
        self.first: Wme | None = None
        self.size: i64 = 0
        self.index: dict[Symbol, Wme] | None = None
        self.first_waiter: Waiter | None = None
        self.waiters: i64 = 0
        # Partial matches that wait for one value, by that value.
        self.seekers: dict[Symbol, Waiter] | None = None
        # For a state's operator preferences: the slot is kept when empty, and counts its changes.
        self.holds_proposals = False
        self.changes: i64 = 0

    def find(self, value: Symbol) -> Wme | None:
        if self.index is not None:
            return self.index.get(value)
        if self.first is None:
            return None
        wme = self.first
        while wme.value is not value:
            if wme.next is None:
                return None
            wme = wme.next
        return wme

    def insert(self, wme: Wme) -> None:
        if self.first is not None:
            wme.next = self.first
            self.first.previous = wme
        self.first = wme
        self.size += 1
        if self.index is not None:
            self.index[wme.value] = wme
        elif self.size > SHORT:
            self.index = {}
            each: Wme | None = wme
            while each is not None:
                self.index[each.value] = each
                each = each.next

    def remove(self, wme: Wme) -> None:
        if wme.previous is None:
            self.first = wme.next
        else:
            wme.previous.next = wme.next
        if wme.next is not None:
            wme.next.previous = wme.previous
            wme.next = None
        if wme.previous is not None:
            wme.previous = None
        self.size -= 1
        if self.index is not None:
            del self.index[wme.value]
        self.drop_if_unused()

    def drop_if_unused(self) -> None:
        if self.size == 0 and self.waiters == 0 and not self.holds_proposals:
            self._drop()

    def _drop(self) -> None:
        owner = self.owner
        if self.previous is None:
            owner.first_slot = self.next
        else:
            self.previous.next = self.next
        if self.next is not None:
            self.next.previous = self.previous
            self.next = None
        if self.previous is not None:
            self.previous = None
        owner.slot_count -= 1
        if owner.slot_index is not None:
            del owner.slot_index[self.key]


@mypyc_attr(free_list_len=1)
class Wme:
    """A working memory element, and the preferences for or against it."""

    def __init__(self, slot: Slot, attribute: Symbol, value: Symbol) -> None:
        self.identifier: Final = slot.owner
        self.attribute: Final = attribute
        self.value: Final = value
        self.slot = slot
        self.timetag: i64 = 0
        self.next: Wme | None = None
        self.previous: Wme | None = None
        self.next_link: Wme | None = None
        self.previous_link: Wme | None = None
        self.first_preference: Preference | None = None
        # The preference that accounts for it, through which results are traced.
        self.source: Preference | None = None
        self.former: FormerSource | None = None
        self.first_token: Token | None = None
        # The highest state whose goal dependency set holds it.
        self.dependent: Identifier | None = None
        self.queued = False
        self.next_changed: Wme | None = None
        self.mark: i64 = 0

    def following(self) -> Wme | None:
        """The next record of the same identifier."""
        return _first_from(self.slot.next) if self.next is None else self.next

    def preferences(self) -> list[Preference]:
        preferences = []
        preference = self.first_preference
        while preference is not None:
            preferences.append(preference)
            preference = preference.next
        return preferences

    def source_for(self, tester: Instantiation) -> Preference | None:
        """The source that it had when an instantiation fired."""
        source, former = self.source, self.former
        while former is not None and former.until >= tester.fired_at:
            source, former = former.source, former.earlier
        return source

    def place(self) -> Place | None:
        """Where the rule that made it is written."""
        maker = None if self.source is None else self.source.instantiation
        return None if maker is None or maker.production is None else maker.production.place

    def text(self) -> str:
        plus = " +" if self.slot.holds_proposals else ""
        subject = f"{self.timetag}: {self.identifier.text()}"
        return f"({subject} ^{self.attribute.spelling()} {self.value.spelling()}{plus})"


def _first_from(slot: Slot | None) -> Wme | None:
    while slot is not None:
        if slot.first is not None:
            return slot.first
        slot = slot.next
    return None


@final
class FormerSource:
    def __init__(self, source: Preference, until: i64, earlier: FormerSource | None = None) -> None:
        self.source = source
        self.until = until
        self.earlier = earlier


@final
@mypyc_attr(free_list_len=1)
class Proposal(Wme):
    """The element `^operator O1 +`, with what the last look at the preferences made of O1."""

    def __init__(self, slot: Slot, attribute: Symbol, value: Symbol) -> None:
        super().__init__(slot, attribute, value)
        self.kinds: i64 = 0
        # The kinds of its preferences that a filter made use of.
        self.used: i64 = 0
        self.total = 0.0
        self.numbers: i64 = 0
        self.is_learned = False
        self.weight = 0.0
