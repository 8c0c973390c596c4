"""Maximises a sum of factors on one or two variables, by variable elimination."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64


@final
class Problem:
    """Variables and their values are numbered from 0."""

    def __init__(self, own: list[list[float]]) -> None:
        self.own: Final = own
        # For each variable, a table for each neighbour, with a row for each of its own values.
        self.pairs: Final[list[dict[int, list[float]]]] = [{} for _ in own]

    def add(self, one: int, its_value: int, other: int, others_value: int, worth: float) -> None:
        size, others_size = len(self.own[one]), len(self.own[other])
        if other not in self.pairs[one]:
            self.pairs[one][other] = [0.0] * (size * others_size)
            self.pairs[other][one] = [0.0] * (size * others_size)
        self.pairs[one][other][its_value * others_size + others_value] += worth
        self.pairs[other][one][others_value * size + its_value] += worth

    def replies(self, variable: int, values: list[int]) -> list[float]:
        """What each of its values is worth, with those of its neighbours that are not -1."""
        worths = list(self.own[variable])
        for other, table in self.pairs[variable].items():
            if values[other] >= 0:
                size = len(self.own[other])
                for value in range(len(worths)):
                    worths[value] += table[value * size + values[other]]
        return worths

    def neighbours(self, variable: int, values: list[int]) -> list[int]:
        return [it for it in self.pairs[variable] if values[it] < 0]


@final
class Factor:
    """A table over some variables, in which the last varies fastest."""

    def __init__(self, scope: list[int], table: list[float]) -> None:
        self.scope: Final = scope
        self.table: Final = table


def maximise(problem: Problem, values: list[int], most_entries: i64) -> list[int]:
    """Give the best values to the variables whose value is -1.

    Connected variables that would need a larger table take best responses instead, which may stop
    short of the best. Returns those.
    """
    for variable, own in enumerate(problem.own):
        if len(own) == 1:
            values[variable] = 0
    inexact: list[int] = []
    for variable in range(len(values)):
        if values[variable] < 0:
            members = _component(problem, variable, values)
            order = _order(problem, members, values, most_entries)
            if order is None:
                _respond(problem, members, values)
                inexact += members
            else:
                _eliminate(problem, order, values)
    return inexact


def _component(problem: Problem, first: int, values: list[int]) -> list[int]:
    members, met = [first], {first}
    for member in members:
        for other in problem.neighbours(member, values):
            if other not in met:
                met.add(other)
                members.append(other)
    return members


def _order(
    problem: Problem, members: list[int], values: list[int], most_entries: i64
) -> list[int] | None:
    """Next is always the variable that adds the fewest edges, of those whose table fits."""
    if len(members) == 1:
        return members
    graph = {it: set(problem.neighbours(it, values)) for it in members}
    order: list[int] = []
    while graph:
        best, fewest = -1, -1
        for variable, around in graph.items():
            entries = len(problem.own[variable])
            for other in around:
                entries *= len(problem.own[other])
            if entries <= int(most_entries):
                missing = 0
                for other in around:
                    missing += len(around - graph[other]) - 1
                if best < 0 or missing < fewest:
                    best, fewest = variable, missing
                if missing == 0:
                    break
        if best < 0:
            return None
        order.append(best)
        around = graph.pop(best)
        for other in around:
            graph[other] = (graph[other] | around) - {other, best}
    return order


def _eliminate(problem: Problem, order: list[int], values: list[int]) -> None:
    """Each factor waits with the first of its variables to go."""
    rank = {variable: at for at, variable in enumerate(order)}
    waiting = [[Factor([it], problem.replies(it, values))] for it in order]
    for at, variable in enumerate(order):
        for other, table in problem.pairs[variable].items():
            if values[other] < 0 and rank[other] > at:
                waiting[at].append(Factor([variable, other], table))
    scopes: list[list[int]] = []
    best_replies: list[list[int]] = []
    for at, variable in enumerate(order):
        ranks = {rank[it] for factor in waiting[at] for it in factor.scope if it != variable}
        scope = [order[it] for it in sorted(ranks)]
        sums = _summed(problem, waiting[at], [*scope, variable])
        size = len(problem.own[variable])
        replies = [_highest(sums, first, size) for first in range(0, len(sums), size)]
        if scope:
            table = [sums[row * size + reply] for row, reply in enumerate(replies)]
            waiting[rank[scope[0]]].append(Factor(scope, table))
        scopes.append(scope)
        best_replies.append(replies)
    for at in range(len(order) - 1, -1, -1):
        row = 0
        for other in scopes[at]:
            row = row * len(problem.own[other]) + values[other]
        values[order[at]] = best_replies[at][row]


def _summed(problem: Problem, factors: list[Factor], scope: list[int]) -> list[float]:
    sums: list[float] = []
    for factor in factors:
        places = [0]
        for variable in scope:
            stride = 0
            for other in factor.scope:
                stride = 1 if other == variable else stride * len(problem.own[other])
            size = len(problem.own[variable])
            places = [place + value * stride for place in places for value in range(size)]
        if not sums:
            sums = [0.0] * len(places)
        for at, place in enumerate(places):
            sums[at] += factor.table[place]
    return sums


def _highest(worths: list[float], first: int, count: int) -> int:
    best = 0
    for at in range(1, count):
        if worths[first + at] > worths[first + best]:
            best = at
    return best


# A response must gain more than rounding can, so that the search ends.
_LEAST_GAIN: Final = 1e-7


def _respond(problem: Problem, members: list[int], values: list[int]) -> None:
    """Iterated best response, by neighbours two at a time, so that they can trade places."""
    edges = [(it, to) for it in members for to in problem.neighbours(it, values) if to > it]
    for member in members:
        worths = problem.replies(member, values)
        values[member] = _highest(worths, 0, len(worths))
    has_gained = True
    while has_gained:
        has_gained = False
        for one, other in edges:
            size = len(problem.own[other])
            now = values[one] * size + values[other]
            values[one] = values[other] = -1
            mine, theirs = problem.replies(one, values), problem.replies(other, values)
            table = problem.pairs[one][other]
            worths = [it + mine[at // size] + theirs[at % size] for at, it in enumerate(table)]
            best = _highest(worths, 0, len(worths))
            if worths[best] - worths[now] > _LEAST_GAIN * (1.0 + abs(worths[now])):
                now, has_gained = best, True
            values[one], values[other] = now // size, now % size
