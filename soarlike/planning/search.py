"""Forward search through states."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import final

from soarlike.planning.heuristics import INFINITE, Heuristic
from soarlike.planning.limits import Limits
from soarlike.planning.task import Operator, Task, packed


@final
class Effort:
    """Counts of work, which outlast a search that meets a limit."""

    def __init__(self) -> None:
        self.expanded = 0
        self.evaluated = 0


@final
class _Node:
    def __init__(self, key: bytes, parent: _Node | None, via: Operator | None, cost: int) -> None:
        self.key = key
        self.parent = parent
        self.via = via
        self.cost = cost
        self.estimate = 0

    def state(self) -> int:
        return int.from_bytes(self.key, "little")

    def path(self) -> list[Operator]:
        operators = []
        node: _Node | None = self
        while node is not None and node.via is not None:
            operators.append(node.via)
            node = node.parent
        return operators[::-1]


def breadth_first(task: Task, limits: Limits, effort: Effort) -> list[Operator] | None:
    """A plan with the fewest actions."""
    if task.is_goal(task.start):
        return []
    layer = [_Node(packed(task.start), None, None, 0)]
    seen = {layer[0].key}
    while layer and task.goals:
        deeper = []
        for node in layer:
            limits.check()
            effort.expanded += 1
            state = node.state()
            for operator in task.applicable(state):
                after = operator.apply(state)
                key = packed(after)
                if key not in seen:
                    seen.add(key)
                    effort.evaluated += 1
                    child = _Node(key, node, operator, 0)
                    if task.is_goal(after):
                        return child.path()
                    deeper.append(child)
        layer = deeper
    return None


def best_first(
    task: Task,
    heuristic: Heuristic,
    is_greedy: bool,
    limits: Limits,
    effort: Effort,
    start: int,
    openings: list[Operator] | None = None,
) -> list[Operator] | None:
    """A*, or greedy search by the estimate alone. A plan begins with one of any `openings`.

    A* opens a state again if it finds a cheaper way there, since LM-cut is not consistent.
    """
    root = _Node(packed(start), None, None, 0)
    root.estimate = heuristic.estimate(start)
    effort.evaluated += 1
    best = {root.key: root}
    queue = [(0, 0, 0, root)] if root.estimate < INFINITE and task.goals else []
    serial = 0
    while queue:
        node = heappop(queue)[3]
        if best[node.key] is not node:
            continue
        state = node.state()
        if task.is_goal(state):
            return node.path()
        effort.expanded += 1
        for operator in openings if openings and node is root else task.applicable(state):
            after, cost = operator.apply(state), node.cost + operator.cost
            key = packed(after)
            rival = best.get(key)
            if rival is not None and (is_greedy or rival.cost <= cost):
                continue
            best[key] = child = _Node(key, node, operator, cost)
            if rival is None:
                limits.check()
                effort.evaluated += 1
                child.estimate = heuristic.estimate(after)
            else:
                child.estimate = rival.estimate
            if child.estimate < INFINITE:
                serial += 1
                priority = child.estimate if is_greedy else cost + child.estimate
                heappush(queue, (priority, child.estimate, serial, child))
    return None
