"""What the commands that take an agent have in common."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from soarlike.agent import Agent
from soarlike.saving import is_saved_agent

SAVED_SUFFIX = ".agent"


def warn(text: str) -> None:
    sys.stdout.flush()
    sys.stderr.write(text)


def is_saved(name: str) -> bool:
    """The suffix counts too, so that a damaged file is not read as rules."""
    return is_saved_agent(name) or Path(name).suffix == SAVED_SUFFIX


def load_agent(name: str, seed: int | None, output: Callable[[str], object]) -> Agent:
    """Without a seed, a saved agent goes on with its own generator, and a new one has seed 0."""
    if is_saved(name):
        agent = Agent.load(name, output, warn)
        if seed is not None:
            agent.random.seed(seed)
        return agent
    agent = Agent(seed or 0, output, warn)
    if printed := agent.source(name):
        output(printed + "\n")
    if not agent.command("print --all"):
        warn(f"warning: {name} holds no rules\n")
    return agent
