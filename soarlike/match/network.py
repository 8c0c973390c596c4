"""The shared tree of joins, and the walk from a partial match to the elements that extend it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from soarlike.match.steps import Step
from soarlike.match.tokens import Token
from soarlike.memory.elements import SHORT, Identifier, Slot, Wme
from soarlike.memory.symbols import Symbol

if TYPE_CHECKING:
    from soarlike.match.production import Production


@final
class Join:
    """An edge of the tree. Rules that differ in the value that they want share a keyed join.

    A fan stands for many joins on different attributes of one subject, so that a partial match
    pays for the attributes that exist and not for all those that some rule asks about.
    """

    def __init__(self, step: Step) -> None:
        self.step: Final = step
        # While it has one branch: the value that it wants, if any, and where that leads.
        self.constant: Symbol | None = None
        self.target: Node | None = None
        self.targets: dict[Symbol, Node] | None = None
        self.fan: dict[Symbol, list[Join]] | None = None
        self.next: Join | None = None

    def leads_to(self, value: Symbol | None) -> Node | None:
        if self.targets is not None and value is not None:
            return self.targets.get(value)
        return self.target if self.constant is None or self.constant is value else None

    def connect(self, constant: Symbol | None, node: Node) -> None:
        if self.constant is not None and self.target is not None:
            self.targets = {self.constant: self.target}
            self.constant = self.target = None
        if self.targets is None or constant is None:
            self.constant, self.target = constant, node
        else:
            self.targets[constant] = node

    def disconnect(self, constant: Symbol | None) -> None:
        if self.targets is None or constant is None:
            self.target = None
        else:
            del self.targets[constant]

    def is_bare(self) -> bool:
        return self.target is None and not self.targets and not self.fan


@final
class Node:
    def __init__(self) -> None:
        self.first_join: Join | None = None
        self.first_production: Production | None = None
        # At the end of a negation's conditions, how far up its gate is.
        self.blocks: i64 = 0

    def joins(self) -> list[Join]:
        joins = []
        join = self.first_join
        while join is not None:
            joins.append(join)
            join = join.next
        return joins

    def find(self, step: Step) -> Join | None:
        join = self.first_join
        while join is not None and join.step is not step:
            if join.fan is not None and step.key is not None and join.step.subject is step.subject:
                for member in join.fan.get(step.key, ()):
                    if member.step is step:
                        return member
            join = join.next
        return join

    def add(self, join: Join) -> Join | None:
        """Add a join. Returns what the tokens here must start to wait on, if anything."""
        joins = self.joins()
        step = join.step
        if step.key is None or step.subject is None or len(joins) < SHORT:
            self._append(joins, join)
            return join
        for other in joins:
            if other.fan is not None and other.step.subject is step.subject:
                other.fan.setdefault(step.key, []).append(join)
                return None
        fan = Join(Step(step.subject))
        fan.fan = {step.key: [join]}
        self._append(joins, fan)
        return fan

    def remove(self, join: Join) -> None:
        joins = [other for other in self.joins() if other is not join]
        self.first_join = None
        for other in reversed(joins):
            other.next = self.first_join
            self.first_join = other
            key = join.step.key
            if other.fan is not None and key is not None and join in other.fan.get(key, ()):
                other.fan[key].remove(join)
                if not other.fan[key]:
                    del other.fan[key]

    def _append(self, joins: list[Join], join: Join) -> None:
        if joins:
            joins[-1].next = join
        else:
            self.first_join = join


class Walker:
    """Finds the elements that extend a partial match. A subclass says what becomes of each."""

    def __init__(self, root: Identifier) -> None:
        self.root: Final = root
        # A subclass sets this to end the scans that are under way.
        self.has_enough = False

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        raise NotImplementedError

    def leave_off(self, token: Token, join: Join, first: Wme) -> None:
        """Hear that a scan has ended before this element of its slot."""

    def subject(self, token: Token, step: Step) -> Identifier | None:
        if step.subject is None:
            return self.root
        symbol = step.subject.read(token)
        return symbol if isinstance(symbol, Identifier) else None

    def key(self, token: Token, step: Step) -> Symbol | None:
        return step.key if step.attribute is None else step.attribute.read(token)

    def scan(self, token: Token, join: Join, subject: Identifier) -> None:
        key = self.key(token, join.step)
        if key is None:
            self._scan_all(token, join, subject)
        elif (slot := subject.find_slot(key)) is not None:
            self.scan_slot(token, join, slot)

    def _scan_all(self, token: Token, join: Join, subject: Identifier) -> None:
        for slot in subject.slots():
            if join.fan is None:
                if not slot.holds_proposals:
                    self.scan_slot(token, join, slot)
            elif (members := join.fan.get(slot.key)) is not None:
                for member in members:
                    self.scan_slot(token, member, slot)

    def scan_slot(self, token: Token, join: Join, slot: Slot) -> None:
        if slot.first is None or (slot.index is not None and self._seek(token, join, slot)):
            return
        wme = slot.first
        while True:
            if wme.timetag:
                self.offer(token, join, wme)
            if wme.next is None:
                return
            if self.has_enough:
                self.leave_off(token, join, wme.next)
                return
            wme = wme.next

    def offer(self, token: Token, join: Join, wme: Wme) -> None:
        node = join.leads_to(wme.value)
        if node is not None and (join.step.takes_any or join.step.accepts(token, wme)):
            self.extend(token, wme, node)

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


def trail(root: Node, production: Production) -> list[Node]:
    """The nodes on a production's way from the root, as far as they exist."""
    nodes = [root]
    for index, step in enumerate(production.plan.steps):
        join = nodes[-1].find(step)
        node = None if join is None else join.leads_to(production.constant_at(index))
        if node is None:
            break
        nodes.append(node)
    return nodes


def prune(nodes: list[Node], production: Production) -> int:
    """Take a production off its trail, with the nodes that only it used. Returns how many stay."""
    production.leave(nodes[-1])
    kept = len(nodes)
    while kept > 1 and nodes[kept - 1].first_production is None and _is_bare(nodes[kept - 1]):
        kept -= 1
        join = nodes[kept - 1].find(production.plan.steps[kept - 1])
        assert join is not None
        join.disconnect(production.constant_at(kept - 1))
        if join.is_bare():
            nodes[kept - 1].remove(join)
    return kept


def _is_bare(node: Node) -> bool:
    return all(join.is_bare() for join in node.joins())
