"""The instantiations that are ready to fire or to retract, by the state that they belong to."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from soarlike.match.production import BY_MATCH, O_SUPPORT, Production
from soarlike.match.tokens import Token
from soarlike.memory.elements import Identifier, Wme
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


@final
class Pending:
    """What waits in one state."""

    def __init__(self) -> None:
        self.elaborations = Queue()
        self.applications = Queue()
        self.retractions = Queue()

    def firings(self, o_supported: bool) -> Queue:
        return self.applications if o_supported else self.elaborations


@final
class Agenda:
    def __init__(self, memory: WorkingMemory) -> None:
        self._operator = memory.operator
        self._state_key = memory.state_key
        self._levels = [Pending()]
        # A rule flagged :interrupt that has just matched.
        self.interrupter: Production | None = None

    def at(self, level: i64) -> Pending:
        while len(self._levels) <= level:
            self._levels.append(Pending())
        return self._levels[level]

    def match(self, production: Production, token: Token) -> None:
        instantiation: Instantiation | None = None
        if production.revivable is not None:
            instantiation = production.revivable.pop(tuple(token.matched()), None)
        if instantiation is not None and instantiation.status == UNMATCHED:
            instantiation.status = FIRED
            instantiation.token = token
            self.at(instantiation.level).retractions.count_out()
        else:
            instantiation = self._instantiate(production, token)
            self.at(instantiation.level).firings(instantiation.o_supported).add(instantiation)
        instantiation.next_match = token.first_match
        token.first_match = instantiation

    def unmatch(self, instantiation: Instantiation, by_negation: bool) -> None:
        pending = self.at(instantiation.level)
        if instantiation.status == MATCHED:
            instantiation.status = GONE
            pending.firings(instantiation.o_supported).count_out()
        elif instantiation.status == FIRED:
            instantiation.status = UNMATCHED
            pending.retractions.add(instantiation)
            production = instantiation.production
            if by_negation and production is not None:
                if production.revivable is None:
                    production.revivable = {}
                production.revivable[tuple(instantiation.token.matched())] = instantiation

    def _instantiate(self, production: Production, token: Token) -> Instantiation:
        plan = production.plan
        state = self.lowest_state(token)
        instantiation = Instantiation(production, token, 1 if state is None else state.level)
        if plan.interrupts:
            self.interrupter = production
        if plan.support != BY_MATCH:
            instantiation.o_supported = plan.support == O_SUPPORT
        elif plan.written and (operator := self.tested_operator(token, state)) is not None:
            instantiation.o_supported = applies(
                operator,
                [location.read(token) for location in plan.written],
                [location.read(token) for location in plan.proposes],
            )
        return instantiation

    def lowest_state(self, last: Token) -> Identifier | None:
        lowest: Identifier | None = None
        token: Token | None = last
        while token is not None:
            wme = token.wme
            if wme is not None:
                state = wme.value if wme.attribute is self._state_key else wme.identifier
                if isinstance(state, Identifier) and state.is_state:
                    if lowest is None or state.level > lowest.level:
                        lowest = state
            token = token.parent
        return lowest

    def tested_operator(self, last: Token, state: Identifier | None) -> Symbol | None:
        """The selected operator of a state, if a match tests it."""
        token: Token | None = last
        while token is not None:
            wme: Wme | None = token.wme
            if wme is not None and wme.identifier is state and wme.slot.key is self._operator:
                return wme.value
            token = token.parent
        return None


def applies(operator: Symbol, written: list[Symbol], proposing: list[Symbol]) -> bool:
    """Whether actions that follow from a selected operator get o-support.

    They do unless they propose an operator, or add to the selected one.
    """
    for subject in proposing:
        if isinstance(subject, Identifier) and subject.is_state:
            return False
    for subject in written:
        if subject is operator:
            return False
    return True
