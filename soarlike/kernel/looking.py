"""Lets a tool look at preferences without changing the run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from soarlike.decide.goals import Goal
from soarlike.kernel.cycle import Kernel
from soarlike.memory.elements import Proposal


@contextmanager
def leaving_no_mark(kernel: Kernel, within: list[Goal] | None = None) -> Iterator[None]:
    """Put back the workings of a decision, which may be under way, after a look at preferences."""
    tables = kernel.tables
    look_up = tables.rules, tables.valued, tables.marks
    workings = [
        (it, (it.kinds, it.used, it.total, it.numbers, it.is_learned, it.weight))
        for goal in within or kernel.stack.goals()
        for it in proposals(goal)
    ]
    tables.rules, tables.valued, tables.marks = [], [], 0
    try:
        yield
    finally:
        tables.rules, tables.valued, tables.marks = look_up
        for it, before in workings:
            it.kinds, it.used, it.total, it.numbers, it.is_learned, it.weight = before


def proposals(goal: Goal) -> list[Proposal]:
    proposals = []
    wme = goal.proposals.first
    while isinstance(wme, Proposal):
        proposals.append(wme)
        wme = wme.next
    return proposals
