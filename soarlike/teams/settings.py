"""The settings of the `team` command."""

from __future__ import annotations

from typing import Final, final

from soarlike.settings import Choice, Count, Settings, Switch

BY_GOAL: Final = 0
BY_THREAD: Final = 1
UNDECOMPOSED: Final = 2

OWN_BEST: Final = 1


@final
class TeamSettings(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.enabled: Final = self.declare(
            Switch("enabled", False, "The agent is the root thread of a team.")
        )
        self.learner: Final = self.declare(
            Choice(
                "learner",
                ["by-goal", "by-thread", "undecomposed"],
                "A choice learns from the next of its goal, of its thread, or of the team.",
            )
        )
        self.coordination: Final = self.declare(
            Switch("coordination", True, "Off: no claims clash, so each thread chooses alone.")
        )
        self.best: Final = self.declare(
            Choice(
                "best",
                ["joint", "own"],
                "Q-learning's next choice: the best for the team, or for each thread itself.",
            )
        )
        self.max_table: Final = self.declare(
            Count("max-table", 1000, "Threads whose elimination needs more take best responses.")
        )
        self.max_threads: Final = self.declare(
            Count("max-threads", 1000, "To spawn more threads than this is an error.")
        )
