"""The settings of the `soar` command."""

from __future__ import annotations

from typing import Final, final

from soarlike.settings import NO_EFFECT, Choice, Count, Settings, Switch

PHASES: Final = ("input", "propose", "decision", "apply", "output")
INPUT: Final = 0
PROPOSE: Final = 1
DECISION: Final = 2
APPLY: Final = 3
OUTPUT: Final = 4

# What the length of a run is counted in.
DECISIONS: Final = 0
SINGLE_PHASES: Final = 1
WAVES: Final = 2
OUTPUTS: Final = 3
GOALS: Final = 4
CYCLES: Final = 5


@final
class Limits(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.max_elaborations: Final = self.declare(
            Count("max-elaborations", 100, "The most waves of firing in one phase.")
        )
        self.max_goal_depth: Final = self.declare(
            Count("max-goal-depth", 100, "A run stops when the goal stack grows deeper.")
        )
        self.max_gp: Final = self.declare(
            Count("max-gp", 20_000, "The most rules that one `gp` makes.")
        )
        self.max_elements: Final = self.declare(
            Count("max-wmes", 1_000_000, "A run stops when working memory grows larger.")
        )
        self.max_matches: Final = self.declare(
            Count(
                "max-partial-matches", 2_000_000, "A run stops when there are more partial matches."
            )
        )
        self.wait_snc: Final = self.declare(
            Switch("wait-snc", False, "Wait instead of making a state no-change impasse.")
        )
        self.stop_phase: Final = self.declare(
            Choice("stop-phase", list(PHASES), "The phase before which `run` stops.")
        )
        self.stop_phase.index = APPLY
        self.stop_phase.synonyms = {"proposal": "propose", "decide": "decision"}
        self.max_nil_output_cycles: Final = self.declare(
            Count("max-nil-output-cycles", 15, "`run --output` waits so many decisions at most.")
        )
        self.max_dc_time: Final = self.declare(
            Count("max-dc-time", 0, "Unless 0, a run stops after a cycle of more microseconds.", 0)
        )
        self.declare(Choice("tcl", ["off"], "There is no Tcl interpreter.", ["on"]))
        self.declare(Switch("timers", True, NO_EFFECT))
        self.declare(Switch("keep-all-top-oprefs", False, NO_EFFECT))
        self.declare(Count("max-memory-usage", 100_000_000, NO_EFFECT))
