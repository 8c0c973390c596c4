"""A Soar-style cognitive architecture with hierarchical reinforcement learning."""

from typing import TYPE_CHECKING

from soarlike.errors import CommandError, InputError, RuleError, RunError, SoarlikeError

if TYPE_CHECKING:
    from soarlike.agent import Agent
else:

    def __getattr__(name):
        # The kernel loads on first use, so the worlds and `soarlike --help` do without it.
        if name != "Agent":
            raise AttributeError(f"module 'soarlike' has no attribute {name!r}")
        from soarlike.agent import Agent

        return Agent


__version__ = "0.1.0"

__all__ = ["Agent", "CommandError", "InputError", "RuleError", "RunError", "SoarlikeError"]
