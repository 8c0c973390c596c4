"""The walk from a partial match to the elements that extend it."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from soarlike.match.brake import Brake
from soarlike.match.network import Join, Node
from soarlike.match.steps import Step
from soarlike.match.tokens import Token
from soarlike.memory.elements import Identifier, Slot, Wme
from soarlike.memory.symbols import Symbol

# Among more values than this, looking one step ahead pays.
_FEW: Final = 4


class Walker:
    """Finds the elements that extend a partial match. A subclass says what becomes of each."""

    def __init__(self, root: Identifier, brake: Brake) -> None:
        self.root: Final = root
        self.brake: Final = brake
        # How many more elements it may try before it takes stock. The first in a slot is free.
        self.credit: i64 = 0
        # A subclass sets this to end the scans that are under way.
        self.has_enough = False

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        raise NotImplementedError

    def take_stock(self, token: Token, join: Join) -> bool:
        """Renew the credit, or else return True to break off this token's scan."""
        raise NotImplementedError

    def breaks_off(self, token: Token, join: Join) -> bool:
        self.credit -= 1
        return self.credit < 0 and self.take_stock(token, join)

    def leave_off(self, token: Token, join: Join, first: Wme) -> None:
        """Hear that a scan has ended before this element of its slot."""

    def may_pass_over(self, identifier: Identifier) -> bool:
        """Whether an identifier may be left out of a scan, if it fails the tests that follow."""
        return False

    def passed_over(self, identifier: Identifier, key: Symbol) -> None:
        """Hear that it may have been, for want of the right value of this attribute."""

    def subject(self, token: Token, step: Step) -> Identifier | None:
        if step.subject is None:
            return self.root
        symbol = step.subject.read(token)
        return symbol if isinstance(symbol, Identifier) else None

    def key(self, token: Token, step: Step) -> Symbol | None:
        return step.key if step.attribute is None else step.attribute.read(token)

    def scan(self, token: Token, join: Join, subject: Identifier) -> None:
        key = self.key(token, join.step)
        if key is not None:
            if (slot := subject.find_slot(key)) is not None:
                self.scan_slot(token, join, slot)
        elif join.fan is not None:
            self._scan_fan(token, join.fan, subject)
        else:
            for each in subject.slots():
                if self.breaks_off(token, join):
                    return
                if not each.holds_proposals:
                    self.scan_slot(token, join, each)

    def _scan_fan(self, token: Token, fan: dict[Symbol, list[Join]], subject: Identifier) -> None:
        if len(fan) < subject.slot_count:
            for key, joins in fan.items():
                if (slot := subject.find_slot(key)) is not None:
                    for join in joins:
                        self.scan_slot(token, join, slot)
            return
        each = subject.first_slot  # on the way, slots come only at the front
        while each is not None:
            if each.size and (members := fan.get(each.key)) is not None:
                for join in members:
                    self.scan_slot(token, join, each)
            each = each.next

    def scan_slot(self, token: Token, join: Join, slot: Slot) -> None:
        if slot.first is None or (slot.index is not None and self._seek(token, join, slot)):
            return
        trial: Token | None = None
        if slot.size > _FEW and join.target is not None and _only_tests_value(join.target, slot):
            trial = Token(token, None, join.target) if slot.owner.level > 0 else None
        wme = slot.first
        while True:
            if wme.timetag and (trial is None or not self._is_dead_end(trial, wme)):
                self.offer(token, join, wme)
            if wme.next is None:
                return
            if self.has_enough:
                self.leave_off(token, join, wme.next)
                return
            if self.breaks_off(token, join):
                return
            wme = wme.next

    def offer(self, token: Token, join: Join, wme: Wme) -> None:
        node = join.leads_to(wme.value)
        if node is not None and (join.step.takes_any or join.step.accepts(token, wme)):
            self.extend(token, wme, node)

    def _is_dead_end(self, trial: Token, link: Wme) -> bool:
        """Whether no join would take the match any further, if this element extended it."""
        if not isinstance(link.value, Identifier) or not self.may_pass_over(link.value):
            return False
        trial.wme = link
        join = trial.node.first_join
        while join is not None:
            if self._could_join(trial, join, link.value):
                return False
            join = join.next
        trial.node.has_passed_over = True
        return True

    def _could_join(self, trial: Token, join: Join, subject: Identifier) -> bool:
        assert join.step.key is not None
        slot = subject.find_slot(join.step.key)
        if slot is not None and slot.first is not None:
            if slot.size > 1:
                return True
            if join.leads_to(slot.first.value) is not None and join.step.accepts(trial, slot.first):
                return True
        self.passed_over(subject, join.step.key)
        return False

    def _seek(self, token: Token, join: Join, slot: Slot) -> bool:
        """Look up the values that a join wants, if they are fewer than the slot has."""
        if join.step.value is not None:
            self._try_value(token, join, slot, join.step.value.read(token))
        elif join.constant is not None:
            self._try_value(token, join, slot, join.constant)
        elif join.targets is not None and len(join.targets) < slot.size:
            for constant in join.targets:
                self._try_value(token, join, slot, constant)
        else:
            return False
        return True

    def _try_value(self, token: Token, join: Join, slot: Slot, value: Symbol) -> None:
        wme = slot.find(value)
        if wme is not None and wme.timetag:
            self.offer(token, join, wme)


def _only_tests_value(node: Node, slot: Slot) -> bool:
    """Whether all that follows a node is tests that most of a slot's values could fail."""
    if node.first_production is not None or node.first_join is None:
        return False
    join: Join | None = node.first_join
    while join is not None:
        if join.step.key is None or not join.step.is_on_last_value() or join.takes_any():
            return False
        if join.targets is not None and 2 * len(join.targets) > slot.size:
            return False
        join = join.next
    return True
