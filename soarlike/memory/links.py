"""Keeps each identifier's level true, and finds those that no state reaches any more.

Every linked identifier has one anchor: a link from an identifier of the same level that is nearer
to their state. Anchors form a tree, so losing any other link costs nothing, and losing an anchor
costs only the part of the tree below it.
"""

from __future__ import annotations

from typing import Final, final

from soarlike.memory.elements import Identifier, Wme


@final
class Links:
    def __init__(self) -> None:
        self.loose: Final[list[Identifier]] = []

    def add(self, wme: Wme, target: Identifier) -> None:
        if target.first_link is not None:
            wme.next_link = target.first_link
            target.first_link.previous_link = wme
        target.first_link = wme
        if _improves(wme, target):
            _attach(wme, target)

    def remove(self, wme: Wme, target: Identifier) -> None:
        """Remove a link. No link may be added between this and `collect`."""
        if wme.previous_link is None:
            target.first_link = wme.next_link
        else:
            wme.previous_link.next_link = wme.next_link
        if wme.next_link is not None:
            wme.next_link.previous_link = wme.previous_link
            wme.next_link = None
        if wme.previous_link is not None:
            wme.previous_link = None
        if target.anchor is wme:
            target.anchor = None
            if target.first_slot is not None or target.first_link is not None:
                self.loose.append(target)

    def collect(self) -> list[Identifier]:
        """Anchor each loose identifier anew, and return those with elements that stay loose."""
        lost: list[Identifier] = []
        while self.loose:
            identifier = self.loose.pop()
            if identifier.first_slot is None and identifier.first_link is None:
                continue
            if identifier.anchor is not None or _anchor_at_same_level(identifier):
                continue
            lost.append(identifier)
            wme = identifier.first_record()
            while wme is not None:
                if isinstance(wme.value, Identifier) and wme.value.anchor is wme:
                    wme.value.anchor = None
                    self.loose.append(wme.value)
                wme = wme.following()
        if not lost:
            return lost
        for identifier in lost:
            link = identifier.first_link
            while link is not None:
                if _improves(link, identifier):
                    _attach(link, identifier)
                link = link.next_link
        return [identifier for identifier in lost if identifier.anchor is None]


def _improves(link: Wme, target: Identifier) -> bool:
    source = link.identifier
    if source.anchor is None or target.is_state:
        return False
    return target.anchor is None or source.level < target.level


def _attach(link: Wme, target: Identifier) -> None:
    """Anchor an identifier, and lift to its level whatever hangs from it."""
    target.anchor = link
    target.level = link.identifier.level
    if target.first_slot is None:
        return
    lifted = [target]
    while lifted:
        wme = lifted.pop().first_record()
        while wme is not None:
            if isinstance(wme.value, Identifier) and _improves(wme, wme.value):
                wme.value.anchor = wme
                wme.value.level = target.level
                lifted.append(wme.value)
            wme = wme.following()


def _anchor_at_same_level(identifier: Identifier) -> bool:
    link = identifier.first_link
    while link is not None:
        above = link.identifier
        if above.level == identifier.level:
            while above.anchor is not None and not above.is_state:
                above = above.anchor.identifier
            if above.anchor is not None and not identifier.is_state:
                identifier.anchor = link
                return True
        link = link.next_link
    return False
