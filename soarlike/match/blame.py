"""Finds the rules behind a join that has exploded."""

from __future__ import annotations

from soarlike.match.lists import children_of
from soarlike.match.network import Join, Node
from soarlike.match.production import Production
from soarlike.match.tokens import Token


def fullest(top: Token) -> Node:
    """The node that has the most tokens below this one."""
    counts: dict[Node, int] = {top.node: 0}
    tokens = [top]
    while tokens:
        for child in children_of(tokens.pop()):
            counts[child.node] = counts.get(child.node, 0) + 1
            if child.first_child is not None:
                tokens.append(child)
    return max(counts, key=counts.__getitem__)


def rules_through(root: Node, part: Node | Join) -> list[Production]:
    """The rules that use a part of a network, in a negation or not, oldest first."""
    rules: list[Production] = []
    unvisited = [(root, root is part)]
    while unvisited:
        node, is_below = unvisited.pop()
        production = node.first_production if is_below else None
        while production is not None:
            rules.append(production)
            production = production.next_at_node
        for join in _joins(node):
            uses = is_below or _is_within(join, part)
            unvisited += [(it, uses or it is part) for it in _targets(join)]
    return sorted(rules, key=lambda it: it.serial)


def _joins(node: Node) -> list[Join]:
    joins = node.joins()
    return joins + [member for it in joins for each in (it.fan or {}).values() for member in each]


def _targets(join: Join) -> list[Node]:
    return [*(join.targets or {}).values(), *([] if join.target is None else [join.target])]


def _is_within(join: Join, part: Node | Join) -> bool:
    """Whether a part is this join, or among the conditions that it negates."""
    nodes = [] if join.step.negated is None else [join.step.negated]
    for node in nodes:
        for inner in node.joins():
            if part in _targets(inner) or _is_within(inner, part):
                return True
            nodes += _targets(inner)
    return join is part
