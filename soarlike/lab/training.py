"""Trains an agent in a world, and scores its greedy policy."""

from __future__ import annotations

import math
import time
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field

from soarlike.agent import Agent
from soarlike.lab.evaluation import EVALUATION_STEPS
from soarlike.lab.link import Link, World

# The episodes in a learning curve's moving average.
WINDOW = 200


@dataclass
class History:
    """What happened in each episode of training."""

    returns: array[float] = field(default_factory=lambda: array("d"))
    steps: array[int] = field(default_factory=lambda: array("q"))
    temperatures: dict[str, array[float]] = field(default_factory=dict)
    cpu_seconds: float = 0.0

    @property
    def scores(self) -> list[float]:
        """Each episode's reward per step."""
        return [reward / steps for reward, steps in zip(self.returns, self.steps, strict=True)]


def train(
    agent: Agent,
    world: World,
    episodes: int,
    progress: Callable[[History], None] | None = None,
    max_steps: int | None = None,
) -> History:
    """Turn learning on and play so many episodes, calling `progress` after each."""
    agent.command("rl --set learning on")
    link = Link(agent, world)
    history = History(temperatures={name: array("d") for name in agent.temperatures})
    started = time.process_time()
    for _ in range(episodes):
        episode = link.play(max_steps=max_steps)
        history.returns.append(episode.reward)
        history.steps.append(episode.steps)
        for name, temperature in agent.temperatures.items():
            history.temperatures[name].append(temperature)
        if progress:
            progress(history)
    history.cpu_seconds = time.process_time() - started
    return history


def greedy_score(agent: Agent, world: World) -> float:
    """The mean reward per step of one greedy episode from each of the world's starts."""
    link = Link(agent, world)
    with agent.greedy():
        played = [
            link.play(start, EVALUATION_STEPS) for start in world.get_wrapper_attr("starts")()
        ]
    return math.fsum(episode.reward / episode.steps for episode in played) / len(played)
