"""Partial matches, and the places in them where variables are bound."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from soarlike.memory.elements import Identifier, Slot, Wme
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import Symbol

if TYPE_CHECKING:
    from soarlike.match.network import Join, Node
    from soarlike.match.steps import Step

SUBJECT: Final = 0
ATTRIBUTE: Final = 1
VALUE: Final = 2

_LEAST_ROOM: Final = 64


@mypyc_attr(free_list_len=1)
class Token:
    """A match of the first conditions of some rules: its parent's, and one element more.

    A negation adds two tokens with no element: a gate, and a child that exists while it is open.
    """

    def __init__(self, parent: Token | None, wme: Wme | None, node: Node) -> None:
        self.parent: Final = parent
        self.wme = wme
        self.node: Final = node
        self.alive = True
        # The depth of the lowest state that it tests.
        self.level: i64 = 0
        # The timetag of its newest element.
        self.recency: i64 = 0
        if parent is not None:
            self.level, self.recency = parent.level, parent.recency
        if wme is not None:
            if wme.timetag > self.recency:
                self.recency = wme.timetag
            if wme.identifier.level == 0:  # the root lists the states
                if isinstance(wme.value, Identifier) and wme.value.is_state:
                    self.level = max(self.level, wme.value.level)
            elif wme.identifier.is_state and wme.identifier.level > self.level:
                self.level = wme.identifier.level
        self.first_child: Token | None = None
        self.next_sibling: Token | None = None
        self.previous_sibling: Token | None = None
        self.next_on_wme: Token | None = None
        self.previous_on_wme: Token | None = None
        self.first_waiter: Waiter | None = None
        self.first_match: Instantiation | None = None

    def ancestor(self, up: i64) -> Token:
        token = self
        while up > 0:
            assert token.parent is not None
            token = token.parent
            up -= 1
        return token

    def matched(self) -> list[Wme]:
        """The elements of the whole match, last first."""
        wmes = []
        token: Token | None = self
        while token is not None:
            if token.wme is not None:
                wmes.append(token.wme)
            token = token.parent
        return wmes


@final
@mypyc_attr(free_list_len=1)
class Gate(Token):
    """The start of a negation's own conditions. Each complete match of them blocks it."""

    def __init__(self, parent: Token | None, node: Node, step: Step, join: Join | None) -> None:
        super().__init__(parent, None, node)
        self.step: Final = step
        self.join: Final = join
        self.blockers: i64 = 0
        self.passed: Token | None = None
        # One blocker is enough. What has not been tried by then waits until that one goes.
        self.untried: Untried | None = None


@final
class Untried:
    """Elements that have not been offered to a token under a blocked gate.

    One may be offered twice, which only blocks the gate twice.
    """

    def __init__(self, token: Token, join: Join, earlier: Untried | None) -> None:
        self.token: Final = token
        self.join: Final = join
        self.earlier: Final = earlier
        self._wmes: list[Wme] = []
        self._tried: i64 = 0
        self._room: i64 = _LEAST_ROOM

    def add_from(self, first: Wme) -> None:
        """Add an element, and those that follow it in its slot."""
        wme: Wme | None = first
        while wme is not None:
            if wme.timetag:
                self._wmes.append(wme)
            wme = wme.next

    def add(self, wme: Wme) -> None:
        if len(self._wmes) >= self._room:
            present = {it: None for it in self._wmes[self._tried :] if it.timetag}
            self._wmes, self._tried = list(present), 0
            self._room = 4 * len(present) + _LEAST_ROOM
        self._wmes.append(wme)

    def take(self) -> Wme | None:
        """The next that is still in memory."""
        while self._tried < len(self._wmes) and self.token.alive:
            wme = self._wmes[self._tried]
            self._tried += 1
            if wme.timetag:
                return wme
        return None


@final
@mypyc_attr(free_list_len=1)
class Waiter:
    """A token's standing request for the elements that could extend it through one join."""

    def __init__(self, token: Token, join: Join, subject: Identifier, slot: Slot | None) -> None:
        self.token: Token | None = token
        self.join: Final = join
        self.subject = subject
        # With no slot it waits for any attribute, and with no value for any value.
        self.slot: Final = slot
        self.value: Symbol | None = None
        self.next: Waiter | None = None
        self.previous: Waiter | None = None
        self.next_of_token: Waiter | None = None


@final
class Location:
    """A field of the element that a token's ancestor holds, or with `up` -1 of the one on trial."""

    def __init__(self, up: i64, field: i64) -> None:
        self.up = up
        self.field = field

    def read(self, token: Token) -> Symbol:
        if self.up:
            token = token.ancestor(self.up)
        assert token.wme is not None
        if self.field == VALUE:
            return token.wme.value
        return self.of(token.wme)

    def read_with(self, token: Token, wme: Wme) -> Symbol:
        return self.of(wme) if self.up < 0 else self.read(token)

    def of(self, wme: Wme) -> Symbol:
        if self.field == VALUE:
            return wme.value
        return wme.attribute if self.field == ATTRIBUTE else wme.identifier
