"""Snapshots of a team's threads."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.teams.team import Team
from soarlike.teams.threads import STATUSES
from soarlike.views.decisions import Goal, read_goals
from soarlike.views.rows import Rows


class Thread(NamedTuple):
    """A thread of a team.

    Attributes:
        name: Its name. The first is `"root"`.
        parent: The thread that spawned it, or else its nearest ancestor that has not ended.
        status: `"running"`, `"choosing"` or `"waiting"`.
        effectors: Those that it holds.
        neighbours: The threads that it shared a pair factor with, in the team's last joint choice.
        goals: Its goal stack.
    """

    name: str
    parent: str | None
    status: str
    effectors: tuple[str, ...]
    neighbours: tuple[str, ...]
    goals: tuple[Goal, ...]


def read_threads(team: Team) -> Rows[Thread]:
    edges = team.scheduler.coordinator.edges
    return Rows(
        Thread(
            name=it.name,
            parent=it.parent,
            status=STATUSES[it.status],
            effectors=tuple(it.effectors),
            neighbours=tuple(b if a == it.name else a for a, b in edges if it.name in (a, b)),
            goals=tuple(read_goals(it.kernel)),
        )
        for it in team.roster.threads
        if team.is_on()
    )
