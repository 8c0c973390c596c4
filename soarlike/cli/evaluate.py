"""soarlike evaluate, and the verdict that soarlike train ends with."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from soarlike.agent import Agent
from soarlike.cli.loading import keeping_output_for, load_for_many_episodes
from soarlike.cli.worlds import open_world
from soarlike.lab.evaluation import Examiner, aside, greedy_limit, means_of
from soarlike.lab.link import MAX_STEPS, Episode, World, offered
from soarlike.lab.teams import link_for

EPISODES = 100
# A policy that loops takes long to score, and more of its loops would say little more.
MOST_LOOPS = 5


class Limits(NamedTuple):
    """How episodes are played."""

    max_steps: int | None
    masks: bool


class Verdict(NamedTuple):
    results: dict[str, Any]
    words: str


def evaluate_agent(
    name: str,
    world_name: str | None,
    episodes: int | None,
    seed: int | None,
    limits: Limits,
    as_json: bool,
    trace: int | None,
) -> None:
    agent = load_for_many_episodes(name, seed)
    if trace is not None:
        agent.command(f"trace {trace}")
    with keeping_output_for(as_json), open_world(world_name, agent, name) as world:
        verdict = judge(agent, world, episodes, limits)
    results = {**verdict.results, "world": world_name or agent.world}
    print(json.dumps(results) if as_json else verdict.words)


def judge(
    agent: Agent, world: World, episodes: int | None, limits: Limits, most: int = EPISODES
) -> Verdict:
    """Play greedily: `episodes` if given, or from every start that the world lists, or `most`."""
    best = offered(world, "optimum")
    optimum = best() if best else None
    beside = "" if optimum is None else f" (the optimum is {optimum:.6f})"
    if episodes is None:
        examiner = Examiner(agent, world, 0, limits.max_steps or greedy_limit(world), limits.masks)
        if means := examiner.every_start():
            words = f"Greedy score over all {means['episodes']:,} starts: {means['score']:.6f}"
            return Verdict({**means, "optimum": optimum}, words + beside)
    played, loops = _play(agent, world, episodes, limits, most)
    returns = [it.reward for it in played]
    results: dict[str, Any] = {**(means_of(played) or {}), "optimum": optimum, "returns": returns}
    words = (
        f"Greedy return over {len(returns):,} episode{'s' * (len(returns) > 1)}: "
        f"{results['return']:.6g} (from {min(returns):.6g} to {max(returns):.6g}), "
        f"in {results['steps']:.4g} steps on average"
    )
    if optimum is not None:
        words += f"\nReward per step: {results['score']:.6f}{beside}"
    if loops:
        words += f"\n{loops:,} of them had not ended after {MAX_STEPS:,} steps"
        words += ", so no more were played." if len(played) < (episodes or most) else "."
    return Verdict(results, words)


def _play(
    agent: Agent, world: World, episodes: int | None, limits: Limits, most: int
) -> tuple[list[Episode], int]:
    """Also counts the episodes that were cut short where no one had set a limit."""
    link = link_for(agent, world, limits.masks)
    is_endless = limits.max_steps is None and not (world.spec and world.spec.max_episode_steps)
    played: list[Episode] = []
    loops = 0
    with aside(agent):
        while len(played) < (episodes or most) and (episodes or loops < MOST_LOOPS):
            played.append(link.play(max_steps=limits.max_steps))
            loops += is_endless and played[-1].steps == MAX_STEPS
    return played, loops
