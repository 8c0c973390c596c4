"""The tree of joins that rules share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from soarlike.match.steps import Step
from soarlike.memory.elements import SHORT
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

    def takes_any(self) -> bool:
        return self.step.takes_any and self.constant is None and self.targets is None

    def is_bare(self) -> bool:
        return self.target is None and not self.targets and not self.fan


@final
class Node:
    def __init__(self) -> None:
        self.first_join: Join | None = None
        self.first_production: Production | None = None
        # Its productions by what they do, once a second has asked to join the first.
        self.by_effects: dict[object, Production] | None = None
        # At the end of a negation's conditions, how far up its gate is.
        self.blocks: i64 = 0
        # Whether it may lack tokens that none of its joins could have extended.
        self.has_passed_over = False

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
