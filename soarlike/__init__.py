"""A Soar-style cognitive architecture with hierarchical reinforcement learning."""

from soarlike.agent import Agent
from soarlike.errors import CommandError, InputError, RuleError, RunError, SoarlikeError

__all__ = ["Agent", "CommandError", "InputError", "RuleError", "RunError", "SoarlikeError"]
