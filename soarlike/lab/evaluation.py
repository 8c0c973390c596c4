"""Measures an agent's greedy policy, without touching its learning or its random draws.

Each greedy episode has a seed of its own. So every arm meets the same starts, and an episode goes
the same way whichever others were played before it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from soarlike.agent import Agent
from soarlike.lab.link import Episode, World, offered
from soarlike.lab.teams import link_for


@dataclass(frozen=True)
class Evaluation:
    """How a run is judged. Without `max_steps`, the world or the length of training says."""

    episodes: int = 1000
    every_start: bool = True
    max_steps: int | None = None
    check_every: int | None = None
    maps: bool = True


class Examiner:
    def __init__(
        self, agent: Agent, world: World, seed: int, max_steps: int | None, masks: bool = True
    ) -> None:
        self._agent = agent
        self._world = world
        self._link = link_for(agent, world, masks)
        self._seed = seed
        self._max_steps = max_steps
        starts = offered(world, "starts")
        self._starts: Sequence[object] = list(starts()) if starts else []
        self._optimum_from = offered(world, "optimum_from")
        self._hardest_first = list(range(len(self._starts)))

    def random_starts(self, episodes: int) -> dict[str, float] | None:
        with aside(self._agent):
            return means_of([self._play(number, None) for number in range(episodes)])

    def every_start(self) -> dict[str, float] | None:
        with aside(self._agent):
            played = [self._play(number, start) for number, start in enumerate(self._starts)]
        means = means_of(played)
        if means and self._optimum_from:
            means["optimal_share"] = fmean(map(self._is_best, self._starts, played))
        return means

    def is_optimal(self) -> bool:
        """Whether every start is played optimally. Those that failed before are tried first."""
        with aside(self._agent):
            for position, number in enumerate(self._hardest_first):
                start = self._starts[number]
                if not self._is_best(start, self._play(number, start)):
                    self._hardest_first.insert(0, self._hardest_first.pop(position))
                    return False
        return True

    def maps(self) -> list[dict[str, Any]]:
        """The first action and the choices behind it, in each cell of each of the world's maps."""
        atlas = offered(self._world, "atlas")
        with aside(self._agent):
            return [
                {"title": title, "cells": [self._probe(*pair) for pair in starts.items()]}
                for title, starts in (atlas().views.items() if atlas else ())
            ]

    def _probe(self, cell: tuple[int, int], start: object) -> dict[str, Any]:
        self._agent.random.seed(self._seed)
        action, choices = self._link.probe(start)
        return {"x": cell[0], "y": cell[1], "action": action, "choices": list(map(list, choices))}

    def _play(self, number: int, start: object) -> Episode:
        self._agent.random.seed(f"{self._seed} {number} {start is None}")
        return self._link.play(start, self._max_steps)

    def _is_best(self, start: object, episode: Episode) -> bool:
        score, best = episode.reward / episode.steps, self._optimum_from(start)
        return bool(score >= best or math.isclose(score, best, abs_tol=1e-12))


def greedy_limit(world: World) -> int | None:
    """A greedy policy can loop, so a world may say how many steps are more than enough."""
    limit: int | None = offered(world, "greedy_steps")
    return limit


@contextmanager
def aside(agent: Agent) -> Iterator[None]:
    """Within this block the agent is greedy, and its random draws do not count."""
    state = agent.random.getstate()
    try:
        with agent.greedy():
            yield
    finally:
        agent.random.setstate(state)


def means_of(played: Sequence[Episode]) -> dict[str, float] | None:
    if not played:
        return None
    return {
        "episodes": len(played),
        "score": fmean(episode.reward / episode.steps for episode in played),
        "return": fmean(episode.reward for episode in played),
        "steps": fmean(episode.steps for episode in played),
    }
