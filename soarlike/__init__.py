"""A Soar-style cognitive architecture with hierarchical reinforcement learning."""

from typing import TYPE_CHECKING

from soarlike import lazy
from soarlike.errors import (
    CommandError,
    InputError,
    LimitError,
    PddlError,
    RuleError,
    RunError,
    SavedAgentError,
    SoarlikeError,
    SoarlikeWarning,
    UnsupportedError,
)

if TYPE_CHECKING:
    from soarlike.agent import Agent
    from soarlike.lab.experiment import Results, run_experiment
    from soarlike.lab.history import History
    from soarlike.lab.planning.world import pddl_world
    from soarlike.lab.training import evaluate, train
    from soarlike.planning.solving import plan
else:
    # The kernel loads on first use, so the worlds and `soarlike --help` do without it.
    __getattr__ = lazy.attributes(
        __name__,
        Agent="agent",
        History="lab.history",
        Results="lab.experiment",
        evaluate="lab.training",
        pddl_world="lab.planning.world",
        plan="planning.solving",
        run_experiment="lab.experiment",
        train="lab.training",
    )


__version__ = "0.1.0"

__all__ = [
    "Agent",
    "CommandError",
    "History",
    "InputError",
    "LimitError",
    "PddlError",
    "Results",
    "RuleError",
    "RunError",
    "SavedAgentError",
    "SoarlikeError",
    "SoarlikeWarning",
    "UnsupportedError",
    "evaluate",
    "pddl_world",
    "plan",
    "run_experiment",
    "train",
]
