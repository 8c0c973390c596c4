"""The values of RL rules, looked up when a decision needs them.

An RL rule changes no element, so nothing but a decision can tell when it fired. Its conditions go
into a tree of joins like any other's, but no tokens are kept there: the tree is walked on demand,
and each constant on the way is one dictionary look-up.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.match.blame import rules_through
from soarlike.match.brake import Brake
from soarlike.match.network import Join, Node, prune, trail
from soarlike.match.production import Production
from soarlike.match.steps import Step
from soarlike.match.tokens import Gate, Token
from soarlike.match.walker import Walker
from soarlike.memory.elements import Identifier, Proposal, Slot, Wme
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import Symbol

_ANY: Final = 1


@final
class ValueTables(Walker):
    def __init__(self, root: Identifier, brake: Brake, like: ValueTables | None) -> None:
        """Tables that are `like` others look the same rules up in another memory."""
        super().__init__(root, brake)
        self.size: i64 = 0 if like is None else like.size
        # Counts the changes that could alter the result of a look-up.
        self.changes: i64 = 0
        # The last look-up's matches: each rule, and the proposal that it values.
        self.rules: list[Production] = []
        self.valued: list[Proposal] = []
        # The bits that a look-up may leave on the identifiers that it reads: all, or none.
        self.marks: i64 = -1
        self._node: Final[Node] = Node() if like is None else like._node
        self._token: Final = Token(None, None, self._node)
        self._proposals = Slot(root, root)
        # While it is a list, each match gets tokens of its own and is put in it.
        self._kept: list[Instantiation] | None = None
        self._attributes = 0
        # Roughly how many elements this look-up has tried.
        self._tried: i64 = 0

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
        self.rules.clear()
        self.valued.clear()
        self.size -= 1
        self.changes += 1

    def follow(self, like: ValueTables) -> None:
        """Hear that the tables that these are like have gained or lost a rule."""
        if like.size < self.size:
            self.rules.clear()
            self.valued.clear()
        self.size = like.size
        self.changes += 1

    def notice(self, wme: Wme) -> None:
        """Hear of an element that has come or gone."""
        if wme.identifier.consulted & (wme.slot.key.consulted | _ANY):
            self.changes += 1

    def look_up(self, listing: Wme, proposals: Slot) -> None:
        """Match the rules for one state, given as the element that lists it on the root."""
        self.rules.clear()
        self.valued.clear()
        self._proposals = proposals
        self._tried = 0
        join = self._node.first_join
        if join is not None:
            self.offer(self._token, join, listing)

    def instantiations(self, listing: Wme, chosen: Proposal) -> list[Instantiation]:
        """The matches that value an operator, as if their rules had fired."""
        kept = self.look_up_and_keep(listing, chosen.slot)
        return [it for it, valued in zip(kept, self.valued, strict=True) if valued is chosen]

    def look_up_and_keep(self, listing: Wme, proposals: Slot) -> list[Instantiation]:
        """Like `look_up`, with an instantiation for each of `rules`."""
        kept: list[Instantiation] = []
        self._kept = kept
        self.look_up(listing, proposals)
        self._kept = None
        return kept

    def matches(self) -> list[object]:
        """The last look-up, in a form that can be kept and compared."""
        return [*self.rules, *self.valued]

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        self._visit(self._scratch(token, wme), node)

    def take_stock(self, token: Token, join: Join) -> bool:
        """A look-up keeps nothing, so one that is too long just raises the brake's cause."""
        brake = self.brake
        if self._tried > brake.most_matches.value:
            brake.refuse_matches(rules_through(self._node, join))
        if self._tried and brake.poll():
            self._kept, self.has_enough = None, False
            brake.release()
        self.credit = brake.stride()
        self._tried += self.credit
        return False

    def may_pass_over(self, identifier: Identifier) -> bool:
        return True

    def passed_over(self, identifier: Identifier, key: Symbol) -> None:
        identifier.consulted |= self.marks & key.consulted

    def _scratch(self, parent: Token, wme: Wme | None) -> Token:
        """One token for each depth serves every match, since the walk is depth first."""
        if self._kept is not None:
            return Token(parent, wme, self._node)
        if parent.first_child is None:
            parent.first_child = Token(parent, wme, self._node)
        parent.first_child.wme = wme
        return parent.first_child

    def _visit(self, token: Token, node: Node) -> None:
        if node.blocks:
            self.has_enough = True
        if node.first_production is not None:
            self._note(token, node.first_production)
        if node.first_join is not None:
            self._follow(token, node.first_join)

    def _note(self, token: Token, production: Production) -> None:
        operator = production.plan.effects[0].value.location
        assert operator is not None
        proposal = self._proposals.find(operator.read(token))
        if isinstance(proposal, Proposal):
            self.rules.append(production)
            self.valued.append(proposal)
            if self._kept is not None:
                self._kept.append(Instantiation(production, token, token.level))
        if production.next_at_node is not None:
            self._note(token, production.next_at_node)

    def _follow(self, token: Token, join: Join) -> None:
        while True:
            step = join.step
            if step.negated is not None:
                self._negate(token, step.negated, join)
            elif (subject := self.subject(token, step)) is not None:
                bit: i64 = _ANY
                if step.key is not None:
                    bit = step.key.consulted
                subject.consulted |= self.marks & bit
                self.scan(token, join, subject)
            if join.next is None:
                return
            join = join.next

    def _negate(self, token: Token, negated: Node, join: Join) -> None:
        is_kept = self._kept is not None
        gate = Gate(token, negated, join.step, None) if is_kept else self._scratch(token, None)
        outer, self.has_enough = self.has_enough, False
        self._visit(gate, negated)
        blocked, self.has_enough = self.has_enough, outer
        if not blocked and join.target is not None:
            self._visit(self._scratch(gate, None), join.target)

    def _consult(self, step: Step) -> None:
        node = step.negated
        if step.key is not None and not step.key.consulted:
            self._attributes += 1
            step.key.consulted = 2 << self._attributes % 60  # a shared bit costs only a look-up
        while node is not None and node.first_join is not None:
            join = node.first_join
            self._consult(join.step)
            node = join.target
