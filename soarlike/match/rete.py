"""Incremental matching: tokens wait on the slots of working memory for elements that extend them.

Every join starts from an identifier that is already bound, so the slot of that identifier is the
join's index, and a join on a bound value is indexed by that value too. The cost of a change
therefore depends on the partial matches that it touches, and on nothing else in memory.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.match.agenda import Agenda
from soarlike.match.blame import fullest, rules_through
from soarlike.match.brake import Brake
from soarlike.match.lists import children_of, link, stop_waiting, tokens_on, unlink, wait
from soarlike.match.network import Join, Node
from soarlike.match.tokens import Gate, Token, Untried, Waiter
from soarlike.match.walker import Walker
from soarlike.memory.elements import SHORT, Identifier, Wme
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import Symbol

# An identifier that keeps changing is no longer passed over.
_MOST_CATCHING_UP: Final = 4


@final
class Rete(Walker):
    def __init__(
        self, root: Identifier, agenda: Agenda, brake: Brake, network: Node | None
    ) -> None:
        """A network holds no tokens, so one that exists can serve another memory too."""
        super().__init__(root, brake)
        self.agenda: Final = agenda
        self.top = Token(None, None, Node() if network is None else network)
        self._nowhere: Final = Node()
        # The gate whose blockers are being searched for.
        self._searching: Gate | None = None
        # While tokens that were passed over are being made, those that were not.
        self.existing: set[tuple[Token | None, Wme | None, Node]] | None = None
        # How many of its tokens have an element.
        self._size: i64 = 0
        # What the brake has left half done: the scans of tokens, and the offers of elements.
        self._unfinished: dict[Token | Wme, None] = {}
        self._activate(self.top)

    # Changes to working memory

    def add_wme(self, wme: Wme) -> None:
        self._offer_to_waiters(wme)
        if wme.identifier.wanted & wme.slot.key.bit:
            self._catch_up(wme.identifier)

    def _offer_to_waiters(self, wme: Wme) -> None:
        # Tokens made on the way find the element themselves, and join these lists at the front.
        if wme.slot.seekers is not None or wme.identifier.first_waiter is not None:
            slot = wme.slot
            seeker = None if slot.seekers is None else slot.seekers.get(wme.value)
            general = wme.identifier.first_waiter
            self._offer_to_all(slot.first_waiter, wme)
            self._offer_to_all(seeker, wme)
            self._offer_to_general(general, wme)
        elif wme.slot.first_waiter is not None:
            self._offer_to_all(wme.slot.first_waiter, wme)

    def remove_wme(self, wme: Wme) -> None:
        while wme.first_token is not None:
            self.remove(wme.first_token, False)

    def _offer_to_general(self, waiter: Waiter | None, wme: Wme) -> None:
        while waiter is not None:
            fan = waiter.join.fan
            if fan is None:
                if waiter.token is not None and not wme.slot.holds_proposals:
                    self.offer(waiter.token, waiter.join, wme)
            elif (members := fan.get(wme.slot.key)) is not None:
                for join in members:
                    if waiter.token is not None:
                        self.offer(waiter.token, join, wme)
            if waiter.next is None or self._stops_offering(wme):
                return
            waiter = waiter.next

    def _offer_to_all(self, waiter: Waiter | None, wme: Wme) -> None:
        while waiter is not None:
            token = waiter.token
            if isinstance(token, Gate) and token.blockers and wme.slot.size > SHORT:
                _put_off(token, waiter.join, wme)
            elif token is not None:
                self.offer(token, waiter.join, wme)
            if waiter.next is None or self._stops_offering(wme):
                return
            waiter = waiter.next

    # Breaking off

    def take_stock(self, token: Token, join: Join) -> bool:
        return self._puts_aside(token)

    def _stops_offering(self, wme: Wme) -> bool:
        self.credit -= 1
        return self.credit < 0 and self._puts_aside(wme)

    def _puts_aside(self, work: Token | Wme) -> bool:
        brake = self.brake
        if not brake.poll() and self._size > brake.most_matches.value:
            brake.refuse_matches(rules_through(self.top.node, fullest(self.top)))
        if brake.is_on:
            self._unfinished[work] = None
        else:
            self.credit = brake.stride()
        return brake.is_on

    def finish(self) -> None:
        """Make the tokens that the brake has held back. It may hold some back again."""
        if self._unfinished:
            unfinished, self._unfinished = self._unfinished, {}
            for work in unfinished:
                if isinstance(work, Token):
                    self._scan_again(work)
                elif work.timetag:
                    self._offer_again(work)

    def _scan_again(self, token: Token) -> None:
        self.existing = {(token, it.wme, it.node) for it in children_of(token)}
        waiter = token.first_waiter
        while waiter is not None and token.alive:
            self.scan(token, waiter.join, waiter.subject)
            waiter = waiter.next_of_token
        self.existing = None

    def _offer_again(self, wme: Wme) -> None:
        self.existing = {(it.parent, wme, it.node) for it in tokens_on(wme)}
        self._offer_to_waiters(wme)
        self.existing = None

    # Growing tokens

    def extend(self, token: Token, wme: Wme, node: Node) -> None:
        if self.existing is not None and (token, wme, node) in self.existing:
            return
        child = Token(token, wme, node)
        self._size += 1
        link(child)
        self._activate(child)

    def _activate(self, token: Token) -> None:
        if token.node.first_production is not None:
            production = token.node.first_production
            self.agenda.match(production, token)
            while production.next_at_node is not None:
                production = production.next_at_node
                self.agenda.match(production, token)
        if token.node.first_join is not None:
            join = token.node.first_join
            self.start(token, join)
            while join.next is not None:
                join = join.next
                self.start(token, join)
        if token.node.blocks:
            self._block(token)

    def start(self, token: Token, join: Join) -> None:
        if join.step.negated is not None:
            gate = Gate(token, join.step.negated, join.step, join)
            link(gate)
            self._search(gate, True)
            return
        subject = self.subject(token, join.step)
        if subject is None:
            return
        key = self.key(token, join.step)
        if key is None:
            wait(Waiter(token, join, subject, None))
            self.scan(token, join, subject)
        else:
            slot = subject.slot(key)
            wait(Waiter(token, join, subject, slot))
            self.scan_slot(token, join, slot)

    # Values that are passed over

    def may_pass_over(self, identifier: Identifier) -> bool:
        return identifier.caught_up < _MOST_CATCHING_UP

    def passed_over(self, identifier: Identifier, key: Symbol) -> None:
        identifier.wanted |= key.bit

    def _catch_up(self, identifier: Identifier) -> None:
        """Make the tokens that an identifier was denied, since it may now pass their tests."""
        identifier.wanted = 0
        identifier.caught_up += 1
        link = identifier.first_link
        while link is not None:
            if link.timetag and link.identifier.level > 0:
                self._offer_again(link)
            link = link.next_link

    # Negations

    def _search(self, gate: Gate, is_new: bool) -> None:
        """Try a negation's conditions, or go on with that, as far as the next blocker."""
        gate.blockers = 1  # held shut meanwhile
        outer = self._searching
        self._searching = gate
        had_enough, self.has_enough = self.has_enough, False
        if is_new:
            self._activate(gate)
        while gate.untried is not None and not self.has_enough:
            untried = gate.untried
            wme = untried.take()
            if wme is None:
                gate.untried = untried.earlier
            else:
                self.offer(untried.token, untried.join, wme)
        self._searching, self.has_enough = outer, had_enough
        self._unblock(gate)

    def leave_off(self, token: Token, join: Join, first: Wme) -> None:
        gate = self._searching
        assert gate is not None
        gate.untried = Untried(token, join, gate.untried)
        gate.untried.add_from(first)

    def _block(self, token: Token) -> None:
        gate = token.ancestor(token.node.blocks)
        assert isinstance(gate, Gate)
        gate.blockers += 1
        if gate is self._searching:
            self.has_enough = True
        if gate.passed is not None:
            passed, gate.passed = gate.passed, None
            self.remove(passed, True)

    def _unblock(self, gate: Gate) -> None:
        gate.blockers -= 1
        if gate.blockers == 0 and gate.untried is not None:
            self._search(gate, False)
        elif gate.blockers == 0 and gate.join is not None and gate.join.target is not None:
            gate.passed = passed = Token(gate, None, gate.join.target)
            link(passed)
            self._activate(passed)

    # Removing tokens

    def remove(self, top: Token, by_negation: bool) -> None:
        """Remove a token and all below it, deepest first and without recursion."""
        if not top.alive:
            return
        token = top
        while True:
            token.alive = False
            if token.first_child is not None:
                token = token.first_child
                continue
            self._release(token, by_negation)
            if token is top or token.parent is None:
                return
            token = token.parent

    def _release(self, token: Token, by_negation: bool) -> None:
        unlink(token)
        stop_waiting(token)
        if token.wme is not None and token.node is not self._nowhere:
            self._size -= 1
        while token.first_match is not None:
            match = token.first_match
            token.first_match = match.next_match
            self.agenda.unmatch(match, by_negation)
        if isinstance(token, Gate):
            token.passed = None
            if token.untried is not None:
                token.untried = None
        elif token.node.blocks:
            gate = token.ancestor(token.node.blocks)
            if isinstance(gate, Gate) and gate.alive:
                self._unblock(gate)

    # Justifications

    def chain(self, wmes: list[Wme]) -> Token:
        """A match of these very elements, which the network knows nothing of."""
        token = Token(None, None, self._nowhere)
        for wme in wmes:
            token = Token(token, wme, self._nowhere)
        return token

    def watch(self, justification: Instantiation) -> None:
        """Unmatch a justification when one of its elements goes or a negation fails."""
        justification.token.first_match = justification
        top = justification.token
        intact = True
        while top.parent is not None:
            intact = intact and top.wme is not None and top.wme.timetag != 0
            link(top)
            top = top.parent
        if not intact:
            self.remove(top, False)
        elif justification.negations is not None:
            for gate in justification.negations:
                gate.passed = top
                self._activate(gate)

    def unwatch(self, justification: Instantiation) -> None:
        top = justification.token
        while top.parent is not None:
            top = top.parent
        self.remove(top, False)
        if justification.negations is not None:
            for gate in justification.negations:
                self.remove(gate, False)


def _put_off(gate: Gate, join: Join, wme: Wme) -> None:
    untried = gate.untried
    while untried is not None and untried.token is not gate:
        untried = untried.earlier
    if untried is None:
        gate.untried = untried = Untried(gate, join, gate.untried)
    untried.add(wme)


def copy_gate(gate: Gate) -> Gate:
    """A gate for the same negation and bindings, which does not depend on the old match."""

    return Gate(gate.parent, gate.node, gate.step, None)
