"""What the commands that take an agent have in common."""

from __future__ import annotations

import sys
from collections.abc import Callable

from soarlike.agent import Agent


def warn(text: str) -> None:
    sys.stdout.flush()
    sys.stderr.write(text)


def load_agent(name: str, seed: int, output: Callable[[str], object]) -> Agent:
    agent = Agent(seed, output, warn)
    if printed := agent.source(name):
        output(printed + "\n")
    if not agent.command("print --all"):
        warn(f"warning: {name} holds no rules\n")
    return agent
