"""A Soar-style cognitive architecture with hierarchical reinforcement learning."""

from importlib import import_module
from typing import TYPE_CHECKING

from soarlike.errors import (
    CommandError,
    InputError,
    PddlError,
    RuleError,
    RunError,
    SavedAgentError,
    SoarlikeError,
    UnsupportedError,
)

if TYPE_CHECKING:
    from soarlike.agent import Agent
    from soarlike.lab.experiment import run_experiment
    from soarlike.lab.history import History
    from soarlike.lab.planning.world import pddl_world
    from soarlike.lab.training import evaluate, train
    from soarlike.planning.solving import plan
else:

    def __getattr__(name):
        # The kernel loads on first use, so the worlds and `soarlike --help` do without it.
        homes = {
            "Agent": "soarlike.agent",
            "run_experiment": "soarlike.lab.experiment",
            "History": "soarlike.lab.history",
            "evaluate": "soarlike.lab.training",
            "train": "soarlike.lab.training",
            "plan": "soarlike.planning.solving",
            "pddl_world": "soarlike.lab.planning.world",
        }
        if name not in homes:
            raise AttributeError(f"module 'soarlike' has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)


__version__ = "0.1.0"

__all__ = [
    "Agent",
    "CommandError",
    "History",
    "InputError",
    "PddlError",
    "RuleError",
    "RunError",
    "SavedAgentError",
    "SoarlikeError",
    "UnsupportedError",
    "evaluate",
    "pddl_world",
    "plan",
    "run_experiment",
    "train",
]
