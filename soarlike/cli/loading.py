"""What the commands that take an agent have in common."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path

from soarlike.agent import Agent, inside
from soarlike.commands.loading import SAVED_SUFFIX, is_saved_agent


def warn(text: str) -> None:
    sys.stdout.flush()
    sys.stderr.write(text)


def is_saved(name: str) -> bool:
    """The suffix counts too, so that a damaged file is not read as rules."""
    return is_saved_agent(name) or Path(name).suffix == SAVED_SUFFIX


def load_for_many_episodes(name: str, seed: int | None) -> Agent:
    """Soar's files often say `watch 1`, which is its default and no wish for a million lines."""
    # Standard error is looked up each time, since a progress bar takes its place.
    agent = load_agent(name, seed, lambda text: sys.stderr.write(text))
    tracer = inside(agent).session.tracer
    tracer.is_asked &= tracer.level > 1
    return agent


def keeping_output_for(as_json: bool) -> AbstractContextManager[object]:
    """What a world prints must not get into the JSON."""
    return redirect_stdout(sys.stderr) if as_json else nullcontext()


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
    if not inside(agent).kernel.rules.by_name:
        warn(f"warning: {name} holds no rules\n")
    return agent
