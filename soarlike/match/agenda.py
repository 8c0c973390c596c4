"""The instantiations that are ready to fire or to retract, by the state that they belong to."""

from __future__ import annotations

from functools import cmp_to_key
from typing import Final, final

from mypy_extensions import i64

from soarlike.match.production import BY_MATCH, O_SUPPORT, Production
from soarlike.match.tokens import Token
from soarlike.memory.elements import Identifier
from soarlike.memory.preferences import FIRED, GONE, MATCHED, UNMATCHED, Instantiation
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory


@final
class Queue:
    """Members that stop waiting are only counted out, and skipped when the queue is taken."""

    def __init__(self) -> None:
        self.members: list[Instantiation] = []
        self.waiting: i64 = 0

    def add(self, instantiation: Instantiation) -> None:
        self.members.append(instantiation)
        self.waiting += 1

    def count_out(self) -> None:
        self.waiting -= 1
        if self.waiting == 0:
            self.members.clear()

    def take(self) -> list[Instantiation]:
        members = self.members
        self.members = []
        self.waiting = 0
        return members

    def take_in_order(self) -> list[Instantiation]:
        """The matches, oldest first, in an order that depends only on memory and the rules.

        The order in which the network finds them depends on its past, which is not saved.
        """
        matches = self.take()
        if len(matches) > _FEW:
            return sorted([it for it in matches if it.status == MATCHED], key=_SORT_KEY)
        count: i64 = 0
        for match in matches:
            if match.status == MATCHED:
                at = count
                while at > 0 and _compare(match, matches[at - 1]) < 0:
                    matches[at] = matches[at - 1]
                    at -= 1
                matches[at] = match
                count += 1
        while len(matches) > count:
            matches.pop()
        return matches


def _compare(one: Instantiation, other: Instantiation) -> i64:
    """By the newest element, then by rule, then by the first element that differs."""
    if one.token.recency != other.token.recency:
        return one.token.recency - other.token.recency
    if one.production is not other.production and one.production and other.production:
        return one.production.serial - other.production.serial
    order: i64 = 0
    mine: Token | None = one.token
    theirs: Token | None = other.token
    while mine is not None and theirs is not None and mine is not theirs:
        if mine.wme is not None and theirs.wme is not None and mine.wme is not theirs.wme:
            order = theirs.wme.timetag - mine.wme.timetag
        mine, theirs = mine.parent, theirs.parent
    return order


# Up to so many, an insertion sort is quicker.
_FEW: Final = 32
_SORT_KEY: Final = cmp_to_key(_compare)


@final
class Pending:
    """What waits in one state."""

    def __init__(self) -> None:
        self.elaborations: Final = Queue()
        self.applications: Final = Queue()
        self.retractions: Final = Queue()

    def firings(self, o_supported: bool) -> Queue:
        return self.applications if o_supported else self.elaborations


@final
class Agenda:
    def __init__(self, memory: WorkingMemory) -> None:
        self._operator: Final = memory.operator
        self._levels: Final = [Pending()]
        # A rule flagged :interrupt that has just matched.
        self.interrupter: Production | None = None

    def at(self, level: i64) -> Pending:
        while len(self._levels) <= level:
            self._levels.append(Pending())
        return self._levels[level]

    def match(self, production: Production, token: Token) -> None:
        instantiation = self._revive(production, token) if production.revivables else None
        if instantiation is None:
            instantiation = self._instantiate(production, token)
            self.at(instantiation.level).firings(instantiation.o_supported).add(instantiation)
        instantiation.next_match = token.first_match
        token.first_match = instantiation

    def _revive(self, production: Production, token: Token) -> Instantiation | None:
        """A firing of the same elements that a negation has unmatched, and that is still there.

        Most are retracted before their rule matches again, so they are indexed only now.
        """
        index = production.revivable_index = production.revivable_index or {}
        while (waiting := production.first_revivable) is not None:
            production.first_revivable = waiting.next_match
            if waiting.is_revivable:
                index[tuple(waiting.token.matched())] = waiting
        instantiation = index.pop(tuple(token.matched()), None)
        if instantiation is None or not instantiation.is_revivable:
            return None
        production.forget_revivable(instantiation)
        instantiation.status = FIRED
        instantiation.token = token
        self.at(instantiation.level).retractions.count_out()
        return instantiation

    def inhibit(self, instantiation: Instantiation) -> None:
        """Count a new match as one that has fired."""
        instantiation.status = FIRED
        self.at(instantiation.level).firings(instantiation.o_supported).count_out()

    def unmatch(self, instantiation: Instantiation, by_negation: bool) -> None:
        pending = self.at(instantiation.level)
        if instantiation.status == MATCHED:
            instantiation.status = GONE
            pending.firings(instantiation.o_supported).count_out()
        elif instantiation.status == FIRED:
            instantiation.status = UNMATCHED
            pending.retractions.add(instantiation)
            if by_negation and instantiation.production is not None:
                instantiation.production.keep_revivable(instantiation)

    def _instantiate(self, production: Production, token: Token) -> Instantiation:
        plan = production.plan
        instantiation = Instantiation(production, token, max(token.level, 1))
        if plan.interrupts:
            self.interrupter = production
        if plan.support != BY_MATCH:
            instantiation.o_supported = plan.support == O_SUPPORT
        elif (operator := self.tested_operator(token)) is not None:
            for location, proposes in plan.written:
                instantiation.o_supported = applies(operator, location.read(token), proposes)
                if not instantiation.o_supported:
                    break
        return instantiation

    def tested_operator(self, last: Token) -> Symbol | None:
        """The selected operator of the lowest state that a match tests, if it tests that too."""
        token = last
        while token.level == last.level and token.parent is not None:
            if token.wme is not None and token.wme.slot.key is self._operator:
                if token.wme.identifier.is_state and token.wme.identifier.level == last.level:
                    return token.wme.value
            token = token.parent
        return None


def applies(operator: Symbol, subject: Symbol, proposes: bool) -> bool:
    """Whether an action that follows from a selected operator applies it.

    One that proposes an operator, or adds to the selected one, does not. A match gets o-support
    if all of its actions do.
    """
    if proposes and isinstance(subject, Identifier) and subject.is_state:
        return False
    return subject is not operator
