"""Estimates of the cost to the goal, from the task in which nothing is ever deleted."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final, final

from soarlike.planning.limits import Limits
from soarlike.planning.task import Operator, Task, numbers_in

INFINITE: Final = 1 << 61


class Heuristic:
    """This one is blind. Any other says INFINITE only where the goal cannot be reached."""

    def estimate(self, state: int) -> int:
        return 0


@final
class _Fact:
    """That an atom is true, or that it is false."""

    def __init__(self) -> None:
        self.users: list[_Rule] = []
        self.achievers: list[_Rule] = []
        self.cost = INFINITE
        self.cheapest: _Rule | None = None
        # The last walk over the graph that came here.
        self.mark = 0


@final
class _Rule:
    """An operator without its deletes."""

    def __init__(self, needs: list[_Fact], gives: list[_Fact], price: int) -> None:
        self.needs = needs
        self.gives = gives
        self.full_price = self.price = price
        self.waiting = 0
        # What its needs cost, and the dearest of them.
        self.base = 0
        self.supporter: _Fact | None = None
        self.mark = 0
        for it in needs:
            it.users.append(self)
        for it in gives:
            it.achievers.append(self)


class _Relaxation(Heuristic):
    def __init__(self, task: Task, limits: Limits, has_unit_costs: bool) -> None:
        self._limits = limits
        self._true = [_Fact() for _ in task.atoms]
        self._false = {
            it: _Fact() for operator in task.operators + task.goals for it in operator.forbids
        }
        self._always, self._goal = _Fact(), _Fact()
        self._facts = [*self._true, *self._false.values(), self._always, self._goal]
        self._rules = [_Rule(self._needs(it), [self._goal], 0) for it in task.goals]
        for operator in task.operators:
            limits.check()
            gives = [self._true[it] for it in operator.adds]
            gives += [self._false[it] for it in operator.deletes if it in self._false]
            price = 1 if has_unit_costs else operator.cost
            self._rules.append(_Rule(self._needs(operator), gives, price))
        self._mark = 0
        # The queue: facts by their cost, and a heap of those costs.
        self._buckets: dict[int, list[_Fact]] = {}
        self._levels: list[int] = []

    def _needs(self, operator: Operator) -> list[_Fact]:
        needs = [self._true[it] for it in operator.needs]
        return needs + [self._false[it] for it in operator.forbids] or [self._always]

    def _begin(self, state: int) -> list[_Fact]:
        """Queue the facts of a state, and return them."""
        for fact in self._facts:
            fact.cost = INFINITE
        for rule in self._rules:
            rule.waiting = len(rule.needs)
            rule.price = rule.full_price
            rule.base = 0
            rule.supporter = None
        first = [self._true[it] for it in numbers_in(state)]
        first += [fact for number, fact in self._false.items() if not state >> number & 1]
        first.append(self._always)
        for fact in first:
            fact.cost = 0
            fact.cheapest = None
        self._buckets = {0: first.copy()}
        self._levels = [0]
        return first

    def _offer(self, rule: _Rule) -> None:
        cost = rule.base + rule.price
        for fact in rule.gives:
            if cost < fact.cost:
                fact.cost = cost
                fact.cheapest = rule
                bucket = self._buckets.get(cost)
                if bucket is None:
                    self._buckets[cost] = [fact]
                    heappush(self._levels, cost)
                else:
                    bucket.append(fact)

    def _explore(self, adds_up: bool, stops_at_goal: bool) -> None:
        """Dijkstra's algorithm, in which a rule waits for all of its needs."""
        while self._levels:
            cost = heappop(self._levels)
            if stops_at_goal and self._goal.cost <= cost:
                return
            for fact in self._buckets.pop(cost):
                if fact.cost == cost:
                    for rule in fact.users:
                        if adds_up:
                            rule.base += cost
                        else:
                            rule.base = cost
                        rule.waiting -= 1
                        if not rule.waiting:
                            rule.supporter = fact
                            self._offer(rule)


@final
class HMax(_Relaxation):
    """The cost of the dearest fact that the goal needs."""

    def __init__(self, task: Task, limits: Limits) -> None:
        super().__init__(task, limits, False)

    def estimate(self, state: int) -> int:
        self._begin(state)
        self._explore(False, True)
        return self._goal.cost


@final
class FF(_Relaxation):
    """The length of a relaxed plan. It ignores costs, since free actions would give no guidance."""

    def __init__(self, task: Task, limits: Limits) -> None:
        super().__init__(task, limits, True)

    def estimate(self, state: int) -> int:
        self._begin(state)
        self._explore(True, True)
        if self._goal.cost == INFINITE:
            return INFINITE
        self._mark += 1
        length = 0
        wanted = [self._goal]
        while wanted:
            rule = wanted.pop().cheapest
            if rule is not None and rule.mark != self._mark:
                rule.mark = self._mark
                length += rule.price
                wanted += rule.needs
        return length


@final
class LMCut(_Relaxation):
    """Helmert and Domshlak's landmark cut.

    A cut is a set of rules of which every relaxed plan has one. Its least price is added to the
    estimate and taken off all of them, until the goal costs nothing by h-max.
    """

    def __init__(self, task: Task, limits: Limits) -> None:
        super().__init__(task, limits, False)

    def estimate(self, state: int) -> int:
        first = self._begin(state)
        self._explore(False, False)
        if self._goal.cost == INFINITE:
            return INFINITE
        total = 0
        while self._goal.cost:
            self._mark += 2
            if self._mark % 64 == 0:
                self._limits.check()
            self._mark_goal_zone(self._mark)
            cut = self._cut(first, self._mark, self._mark + 1)
            least = INFINITE
            for rule in cut:
                least = min(least, rule.price)
            total += least
            for rule in cut:
                rule.price -= least
                self._offer(rule)
            self._pass_on_savings()
        return total

    def _mark_goal_zone(self, zone: int) -> None:
        """Mark the facts from which the goal is free."""
        self._goal.mark = zone
        waiting = [self._goal]
        while waiting:
            for rule in waiting.pop().achievers:
                if not rule.price:
                    fact = rule.supporter
                    if fact is not None and fact.mark != zone:
                        fact.mark = zone
                        waiting.append(fact)

    def _cut(self, first: list[_Fact], zone: int, seen: int) -> list[_Rule]:
        """The rules by which a path from the state first enters the goal zone."""
        cut = []
        for fact in first:
            fact.mark = seen
        waiting = first.copy()
        while waiting:
            fact = waiting.pop()
            for rule in fact.users:
                if rule.supporter is fact:
                    for given in rule.gives:
                        if given.mark == zone:
                            cut.append(rule)
                            break
                    else:
                        for given in rule.gives:
                            if given.mark != seen:
                                given.mark = seen
                                waiting.append(given)
        return cut

    def _pass_on_savings(self) -> None:
        """Bring h-max up to date. Only a rule whose supporter is cheaper now can be so itself."""
        while self._levels:
            cost = heappop(self._levels)
            for fact in self._buckets.pop(cost):
                if fact.cost == cost:
                    for rule in fact.users:
                        if rule.supporter is fact:
                            dearest = fact
                            for need in rule.needs:
                                if need.cost > dearest.cost:
                                    dearest = need
                            rule.supporter = dearest
                            if dearest.cost < rule.base:
                                rule.base = dearest.cost
                                self._offer(rule)
