"""Adds rules to the network and takes them out, while it holds the matches of others."""

from __future__ import annotations

from soarlike.match.lists import children_of, withdraw
from soarlike.match.network import Join, Node, prune, trail
from soarlike.match.production import Production
from soarlike.match.rete import Rete
from soarlike.match.tokens import Gate, Token
from soarlike.memory.preferences import Instantiation


def add_rule(retes: list[Rete], production: Production) -> Production | None:
    """Add a rule and find its matches. If it has a twin, return that and change nothing.

    The retes have one network, and each has its own tokens in it.
    """
    nodes = trail(retes[0].top.node, production)
    if len(nodes) > len(production.plan.steps):
        if (twin := production.twin_at(nodes[-1])) is not None:
            return twin
        production.enter(nodes[-1])
        for rete in retes:
            for token in _tokens_at(rete, nodes):
                rete.agenda.match(production, token)
    else:
        _grow(retes, nodes, production)
    if nodes[-1].has_passed_over:
        for rete in retes:
            _fill(rete, nodes, production)
    return None


def _grow(retes: list[Rete], nodes: list[Node], production: Production) -> None:
    """Hang the rest of a rule under the last of these nodes, and extend the tokens that it has."""
    steps, first = production.plan.steps, len(nodes) - 1
    child = Node()
    production.enter(child)
    for index in range(len(steps) - 1, first, -1):
        parent = Node()
        parent.add(_branch(production, index, child))
        child = parent
    branch, shared = _branch(production, first, child), nodes[-1].find(steps[first])
    unwatched: Join | None = None
    if shared is None:
        unwatched = nodes[-1].add(branch)
    else:
        shared.connect(production.constant_at(first), child)
    for rete in retes:
        for token in _tokens_at(rete, nodes):
            if unwatched is not None:
                rete.start(token, unwatched)
            elif (subject := rete.subject(token, steps[first])) is not None:
                rete.scan(token, branch, subject)


def _branch(production: Production, index: int, node: Node) -> Join:
    """A join for one of a rule's steps, which leads only to this node."""
    join = Join(production.plan.steps[index])
    join.connect(production.constant_at(index), node)
    return join


def remove_rule(retes: list[Rete], production: Production) -> None:
    nodes = trail(retes[0].top.node, production)
    for rete in retes:
        for token in _tokens_at(rete, nodes):
            _unmatch(rete, token, production)
    kept = prune(nodes, production)
    if kept < len(nodes):
        for rete in retes:
            for token in _tokens_at(rete, nodes[:kept]):
                _cut_off(rete, token, nodes[kept])


def _unmatch(rete: Rete, token: Token, production: Production) -> None:
    match, token.first_match = token.first_match, None
    while match is not None:
        following = match.next_match
        if match.production is production:
            rete.agenda.unmatch(match, False)
        else:
            match.next_match, token.first_match = token.first_match, match
        match = following


def _cut_off(rete: Rete, token: Token, gone: Node) -> None:
    """Drop a token's children at a node that has been pruned, and its wait for more."""
    for child in children_of(token):
        leads_nowhere = isinstance(child, Gate) and child.join and child.join.target is None
        if child.node is gone or leads_nowhere:
            rete.remove(child, False)
    waiter, token.first_waiter = token.first_waiter, None
    while waiter is not None:
        following, join = waiter.next_of_token, waiter.join
        if join.is_bare() and join.fan is None:
            withdraw(waiter)
        else:
            waiter.next_of_token, token.first_waiter = token.first_waiter, waiter
        waiter = following


def matches_of(rete: Rete, production: Production) -> list[Instantiation]:
    found: list[Instantiation] = []
    for token in _tokens_at(rete, trail(rete.top.node, production)):
        match = token.first_match
        while match is not None:
            if match.production is production:
                found.append(match)
            match = match.next_match
    return found


def _tokens_at(rete: Rete, nodes: list[Node]) -> list[Token]:
    tokens = [rete.top]
    for node in nodes[1:]:
        tokens = _children_at(tokens, node)
    return tokens


def _fill(rete: Rete, nodes: list[Node], production: Production) -> None:
    """Make the tokens that the last of these nodes has come to need, for a new rule."""
    branch = _branch(production, len(nodes) - 2, nodes[-1])
    rete.existing = {(it.parent, it.wme, it.node) for it in _tokens_at(rete, nodes)}
    for token in _tokens_at(rete, nodes[:-1]):
        if token.alive and (subject := rete.subject(token, branch.step)) is not None:
            rete.scan(token, branch, subject)
    rete.existing = None


def _children_at(tokens: list[Token], node: Node) -> list[Token]:
    found = []
    for token in tokens:
        child = token.first_child
        while child is not None:
            passed = child.passed if isinstance(child, Gate) else child
            if passed is not None and passed.node is node:
                found.append(passed)
            child = child.next_sibling
    return found
