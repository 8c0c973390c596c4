"""Joins an agent to a world: observations become its input, and its commands become actions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium

from soarlike.agent import Agent
from soarlike.errors import CommandError, RunError, did_you_mean
from soarlike.worlds import BUNDLED

World = gymnasium.Env[Any, Any]


def make_world(name: str) -> World:
    if name not in BUNDLED:
        raise CommandError(f"there is no world called {name}", hint=did_you_mean(name, BUNDLED))
    return BUNDLED[name]()


class Episode(NamedTuple):
    reward: float
    steps: int


class Link:
    """The input is the world's observation in its own words, with `step` and `reward` added.

    `step` counts the inputs and is never reset, so a rule that tests it matches anew each time.
    It is the agent's count, so that it also differs where one link takes over from another.
    """

    def __init__(self, agent: Agent, world: World) -> None:
        self._agent = agent
        self._world = world
        labels: Mapping[str, Sequence[str]] = world.get_wrapper_attr("observation_labels")
        self._labels = list(labels.items())
        self._actions = {
            name: at for at, name in enumerate(world.get_wrapper_attr("action_labels"))
        }

    def play(
        self, start: object = None, max_steps: int | None = None, last_decision: int | None = None
    ) -> Episode:
        """Play one episode. It is cut short after `max_steps`, or once past `last_decision`."""
        agent, world = self._agent, self._world
        options = None if start is None else {"start": start}
        observation, _ = world.reset(seed=agent.random.getrandbits(32), options=options)
        inputs = self._inputs(observation, 0)
        total, steps = 0.0, 0
        while True:
            action = self._action(agent.step(inputs))
            observation, reward, terminated, truncated, _ = world.step(action)
            inputs = self._inputs(observation, reward)
            total += float(reward)
            steps += 1
            is_late = last_decision is not None and agent.decisions >= last_decision
            if terminated or truncated or steps == max_steps or is_late:
                agent.end_episode(inputs, truncated=not terminated)
                return Episode(total, steps)

    def _inputs(self, observation: Mapping[str, Any], reward: object) -> dict[str, Any]:
        inputs = {"step": self._agent.steps, **observation, "reward": reward}
        for key, words in self._labels:
            inputs[key] = words[inputs[key]]
        return inputs

    def _action(self, commands: dict[str, Any]) -> int:
        try:
            return self._actions[commands["action"]["name"]]
        except (KeyError, TypeError):
            raise self._refusal(commands) from None

    def _refusal(self, commands: dict[str, Any]) -> RunError:
        action = commands.get("action")
        if isinstance(action, dict) and isinstance(name := action.get("name"), str):
            hint = did_you_mean(name, self._actions)
            return RunError(f"the world has no action {name}", hint=hint)
        hint = f"It takes one ^action with one ^name: {', '.join(self._actions)}."
        return RunError(f"the world cannot act on the command {commands}", hint=hint)
