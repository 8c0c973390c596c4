"""A Soar-style cognitive architecture with hierarchical reinforcement learning."""

from importlib import import_module
from typing import TYPE_CHECKING

from soarlike.errors import (
    CommandError,
    InputError,
    RuleError,
    RunError,
    SavedAgentError,
    SoarlikeError,
)

if TYPE_CHECKING:
    from soarlike.agent import Agent
    from soarlike.lab.experiment import run_experiment
    from soarlike.lab.history import History
    from soarlike.lab.training import evaluate, train
else:

    def __getattr__(name):
        # The kernel loads on first use, so the worlds and `soarlike --help` do without it.
        homes = {
            "Agent": "soarlike.agent",
            "run_experiment": "soarlike.lab.experiment",
            "History": "soarlike.lab.history",
            "evaluate": "soarlike.lab.training",
            "train": "soarlike.lab.training",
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
    "RuleError",
    "RunError",
    "SavedAgentError",
    "SoarlikeError",
    "evaluate",
    "run_experiment",
    "train",
]
