"""Trains an agent in a world, and scores its greedy policy."""

from __future__ import annotations

import time
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field

from soarlike.agent import Agent
from soarlike.errors import CommandError
from soarlike.lab.evaluation import EVALUATION_STEPS, Examiner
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


Progress = Callable[[History], None]


def train(agent: Agent, world: World, episodes: int, progress: Progress | None = None) -> History:
    """Turn learning on and play so many episodes, calling `progress` after each."""
    agent.configure("learning", True)
    return practise(agent, world, episodes, progress)


def practise(
    agent: Agent,
    world: World,
    episodes: int,
    progress: Progress | None = None,
    max_steps: int | None = None,
) -> History:
    """Play so many episodes with the agent's settings as they are."""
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
    means = Examiner(agent, world, 0, EVALUATION_STEPS).every_start()
    if means is None:
        raise CommandError("the world does not list its starts")
    return means["score"]
