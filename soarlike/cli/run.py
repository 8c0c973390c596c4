"""soarlike run."""

from __future__ import annotations

import itertools
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from soarlike.agent import Agent, inside
from soarlike.cli.loading import load_agent, warn
from soarlike.errors import RunError

if TYPE_CHECKING:
    from soarlike.lab.link import Link, World
    from soarlike.lab.tape import Tape


def run_agent(
    name: str,
    world: str | None,
    decisions: int | None,
    episodes: int | None,
    seed: int | None,
    trace: int | None,
    max_steps: int | None,
    masks: bool,
    record: Path | None,
) -> None:
    agent = load_agent(name, seed, sys.stdout.write)
    if trace is not None:
        agent.command(f"trace {trace}")

    is_in_world = world is not None or agent.world or episodes or max_steps
    episodes = episodes or (None if decisions else 1)

    def recorded(opened: World | None) -> Tape | None:
        if record is None:
            return None
        from soarlike.cli.debug import write_replay

        return write_replay(record, agent, name, opened, decisions, episodes, max_steps, masks)

    if is_in_world:
        from soarlike.cli.worlds import open_world
        from soarlike.lab.teams import link_for

        with open_world(world, agent, name) as opened:
            link = link_for(agent, opened, masks)
            link.tape = recorded(opened)
            _play(agent, link, decisions, episodes, max_steps)
        return
    recorded(None)
    if (reason := agent.run(decisions)) and not agent.halted:
        warn(reason + "\n")
        if len(agent.goals) > inside(agent).session.kernel.limits.max_goal_depth.value:
            warn(f"  {_remedy(agent)}\n")


def _remedy(agent: Agent) -> str:
    """For an agent whose impasses went on without end."""
    if agent.command("production find (<io> ^input-link <in>)") != "No matches.":
        return "Its rules read the input link, and it has no world. Give one with --world."
    return "If its work is done, let a rule (halt). If not, run it in the shell and ask `why`."


def _play(
    agent: Agent, link: Link, decisions: int | None, episodes: int | None, max_steps: int | None
) -> None:
    for number in itertools.count(1):
        try:
            episode = link.play(max_steps=max_steps, max_decisions=decisions)
        except RunError as error:
            if agent.halted and error.place is None:
                return
            raise
        finally:
            agent.command("")  # ends the line that the agent was writing
        decisions = decisions and decisions - episode.decisions
        warn(f"episode {number}: return {episode.reward:g} in {episode.steps} steps\n")
        if number == episodes or (decisions is not None and decisions <= 0):
            return
