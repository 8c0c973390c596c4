"""The players that the Tetris experiment compares. All have the same search and the same pieces."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import Any, NamedTuple

import gymnasium

from soarlike.agent import Agent
from soarlike.lab.training import evaluate
from soarlike.worlds.tetris import TimedTetrisEnv
from soarlike.worlds.tetris.env import Observation
from soarlike.worlds.tetris.timed import NO_MOVE


class Game(NamedTuple):
    lines: float
    time: float
    looks: float


class Habit(NamedTuple):
    """Look to `depth` with this `chance`, if the favourite leaves no more free rows than `room`.

    Where there is no time for a look, it goes on without.
    """

    depth: int = 2
    chance: float = 1.0
    room: int | None = None

    def games(self, limit: int, seeds: Iterable[int]) -> list[Game]:
        world = _Recorded(limit, seeds)
        game = world.game
        for seed in world.seeds:
            coin, (seen, _), is_over = random.Random(seed), world.reset(), False
            while not is_over:
                if self._wants_more(seen, coin) and game.action_masks()[game.look]:
                    action = game.look
                else:
                    best = max(seen["shortlist"], key=_score)
                    action = game.action_labels.index(best["move"])
                seen, _, is_over, _, _ = world.step(action)
        return world.games

    def _wants_more(self, seen: Observation, coin: random.Random) -> bool:
        is_cramped = self.room is None or seen["shortlist"][0]["room"] <= self.room
        return bool(seen["depth"] < self.depth and is_cramped and coin.random() < self.chance)


def _score(entry: dict[str, Any]) -> tuple[bool, float]:
    return entry["move"] != NO_MOVE, float(entry["score"])


def agent_games(agent: Agent, limit: int, seeds: Iterable[int]) -> list[Game]:
    """Play greedily, with learning off."""
    world = _Recorded(limit, seeds)
    evaluate(agent, world, len(world.seeds), max_steps=limit)
    return world.games


class _Recorded(gymnasium.Wrapper[Observation, int, Observation, int]):
    """Deals the pieces of the given seeds in turn, and keeps an account of each game."""

    def __init__(self, limit: int, seeds: Iterable[int]) -> None:
        self.game = TimedTetrisEnv(time=limit)
        super().__init__(self.game)
        self.seeds = list(seeds)
        self.games: list[Game] = []
        self._limit = limit
        self._lines = self._looks = 0

    def reset(self, **_: Any) -> tuple[Observation, dict[str, Any]]:
        self._lines = self._looks = 0
        return self.game.reset(seed=self.seeds[len(self.games)])

    def step(self, action: int) -> tuple[Observation, int, bool, bool, dict[str, Any]]:
        seen, lines, is_over, _, _ = answer = self.game.step(action)
        self._lines += lines
        self._looks += action == self.game.look
        if is_over:
            self.games.append(Game(self._lines, self._limit - seen["time"], self._looks))
        return answer
