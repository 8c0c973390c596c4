"""soarlike evaluate, and the verdict that soarlike train ends with."""

from __future__ import annotations

import json
import statistics
import sys
from typing import Any, NamedTuple

from soarlike.agent import Agent
from soarlike.cli.loading import load_agent
from soarlike.cli.worlds import open_world
from soarlike.lab.evaluation import Examiner, greedy_limit
from soarlike.lab.link import World, offered
from soarlike.lab.training import evaluate

EPISODES = 100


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
) -> None:
    agent = load_agent(name, seed, sys.stderr.write)
    with open_world(world_name, agent, name) as world:
        verdict = judge(agent, world, episodes, limits)
    results = {**verdict.results, "world": world_name or agent.world}
    print(json.dumps(results) if as_json else verdict.words)


def judge(agent: Agent, world: World, episodes: int | None, limits: Limits) -> Verdict:
    """Play greedily: once from every start that the world lists, unless given `episodes`."""
    best = offered(world, "optimum")
    optimum = best() if best else None
    beside = "" if optimum is None else f" (the optimum is {optimum:.6f})"
    if episodes is None:
        examiner = Examiner(agent, world, 0, limits.max_steps or greedy_limit(world), limits.masks)
        if means := examiner.every_start():
            words = f"Greedy score over all {means['episodes']:,} starts: {means['score']:.6f}"
            return Verdict({**means, "optimum": optimum}, words + beside)
    history = evaluate(agent, world, episodes or EPISODES, copy=False, **limits._asdict())
    returns = history.returns
    results = {
        "episodes": len(returns),
        "score": statistics.fmean(history.scores),
        "return": statistics.fmean(returns),
        "steps": statistics.fmean(history.steps),
        "optimum": optimum,
        "returns": returns,
    }
    words = (
        f"Greedy return over {len(returns):,} episode{'s' * (len(returns) > 1)}: "
        f"{results['return']:.6g} (from {min(returns):.6g} to {max(returns):.6g}), "
        f"in {results['steps']:.4g} steps on average"
    )
    if optimum is not None:
        words += f"\nReward per step: {results['score']:.6f}{beside}"
    return Verdict(results, words)
