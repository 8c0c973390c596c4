"""soarlike run."""

from __future__ import annotations

import sys

from soarlike.agent import Agent
from soarlike.cli.loading import load_agent, warn
from soarlike.errors import RunError


def run_agent(
    name: str, world: str | None, decisions: int | None, seed: int, trace: int | None
) -> None:
    agent = load_agent(name, seed, sys.stdout.write)
    if trace is not None:
        agent.command(f"trace {trace}")
    world = world or agent.world
    if world is not None:
        _play(agent, world, decisions)
    elif (reason := agent.run(decisions)) and not agent.halted:
        warn(reason + "\n")


def _play(agent: Agent, world: str, decisions: int | None) -> None:
    from soarlike.lab.link import Link, make_world

    link = Link(agent, make_world(world))
    number = 0
    while number == 0 or (decisions is not None and decisions > 0):
        number += 1
        try:
            episode = link.play(max_decisions=decisions)
        except RunError as error:
            if agent.halted and error.place is None:
                return
            raise
        finally:
            agent.command("")  # ends the line that the agent was writing
        decisions = decisions and decisions - episode.decisions
        warn(f"episode {number}: reward {episode.reward:g} in {episode.steps} steps\n")
