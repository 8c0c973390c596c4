"""The values of RL rules, looked up when a decision needs them.

An RL rule changes no element, so nothing but a decision can tell when it fired. Its conditions go
into a tree of joins like any other's, but no tokens are kept there: the tree is walked on demand,
and each constant on the way is one dictionary look-up.
"""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.match.network import Join, Node, Walker, prune, trail
from soarlike.match.production import Production
from soarlike.match.steps import Step
from soarlike.match.tokens import Token
from soarlike.memory.elements import Identifier, Proposal, Slot, Wme


@final
class ValueTables(Walker):
    def __init__(self, root: Identifier) -> None:
        super().__init__(root)
        self.size: i64 = 0
        # Counts the changes that could alter the result of a look-up.
        self.changes: i64 = 0
        # The last look-up's matches: each rule, and the proposal that it values.
        self.rules: list[Production] = []
        self.valued: list[Proposal] = []
        self._node = Node()
        self._token = Token(None, None, self._node)
        self._proposals = Slot(root, root)
        self._blocked = False
        self._any_attribute = False

    def add(self, production: Production) -> Production | None:
        """Add a rule. If it has a twin, return that and change nothing."""
        node = self._node
        for index, step in enumerate(production.plan.steps):
            constant = production.constant_at(index)
            join = node.find(step)
            if join is None:
                join = Join(step)
                node.add(join)
                self._consult(step)
            following = join.leads_to(constant)
            if following is None:
                following = Node()
                join.connect(constant, following)
            node = following
        twin = production.twin_at(node)
        if twin is None:
            production.enter(node)
            self.size += 1
            self.changes += 1
        return twin

    def remove(self, production: Production) -> None:
        prune(trail(self._node, production), production)
        self.size -= 1
        self.changes += 1

    def notice(self, wme: Wme) -> None:
        """Hear of an element that has come or gone."""
        if wme.identifier.consulted and (wme.slot.key.consulted or self._any_attribute):
            self.changes += 1

    def look_up(self, listing: Wme, proposals: Slot) -> None:
        """Match the rules for one state, given as the element that lists it on the root."""
        self.rules.clear()
        self.valued.clear()
        self._proposals = proposals
        join = self._node.first_join
        if join is not None:
            self.offer(self._token, join, listing)

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        self._visit(self._scratch(token, wme), node)

    def _scratch(self, parent: Token, wme: Wme | None) -> Token:
        """One token for each depth serves every match, since the walk is depth first."""
        token = parent.first_child
        if token is None:
            token = parent.first_child = Token(parent, wme, self._node)
        token.wme = wme
        return token

    def _visit(self, token: Token, node: Node) -> None:
        if node.blocks:
            self._blocked = True
        production = node.first_production
        while production is not None:
            operator = production.plan.effects[0].value.location
            assert operator is not None
            proposal = self._proposals.find(operator.read(token))
            if isinstance(proposal, Proposal):
                self.rules.append(production)
                self.valued.append(proposal)
            production = production.next_at_node
        join = node.first_join
        while join is not None:
            negated = join.step.negated
            if negated is not None:
                self._negate(token, negated, join)
            elif (subject := self.subject(token, join.step)) is not None:
                subject.consulted = True
                self.scan(token, join, subject)
            join = join.next

    def _negate(self, token: Token, negated: Node, join: Join) -> None:
        gate = self._scratch(token, None)
        outer, self._blocked = self._blocked, False
        self._visit(gate, negated)
        blocked, self._blocked = self._blocked, outer
        if not blocked and join.target is not None:
            self._visit(self._scratch(gate, None), join.target)

    def _consult(self, step: Step) -> None:
        node = step.negated
        if node is None and step.key is None:
            self._any_attribute = True
        elif step.key is not None:
            step.key.consulted = True
        while node is not None and node.first_join is not None:
            join = node.first_join
            self._consult(join.step)
            node = join.target if join.targets is None else next(iter(join.targets.values()))
