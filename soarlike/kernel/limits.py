"""The settings of the `soar` command."""

from __future__ import annotations

from typing import Final, final

from soarlike.settings import Choice, Count, Settings, Switch

PHASES: Final = ("input", "propose", "decision", "apply", "output")
INPUT: Final = 0
PROPOSE: Final = 1
DECISION: Final = 2
APPLY: Final = 3
OUTPUT: Final = 4


@final
class Limits(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.max_elaborations = self.declare(
            Count("max-elaborations", 100, "The most waves of firing in one phase.")
        )
        self.max_goal_depth = self.declare(
            Count("max-goal-depth", 100, "A run stops when the goal stack grows deeper.")
        )
        self.max_gp = self.declare(Count("max-gp", 20_000, "The most rules that one `gp` makes."))
        self.wait_snc = self.declare(
            Switch("wait-snc", False, "Wait instead of making a state no-change impasse.")
        )
        self.stop_phase = self.declare(
            Choice("stop-phase", list(PHASES), "The phase before which `run` stops.")
        )
        self.stop_phase.index = APPLY
