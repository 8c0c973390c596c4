"""Joins an agent to a world: observations become its input, and its commands become actions."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
from gymnasium import spaces

from soarlike.agent import Agent, Choice
from soarlike.errors import CommandError, RunError, did_you_mean
from soarlike.lab.observations import observation_reader
from soarlike.worlds import BUNDLED

World = gymnasium.Env[Any, Any]
WorldFactory = Callable[[], World]

# The length of an episode in a world that sets no limit of its own.
MAX_STEPS = 1000


def make_world(name: str) -> World:
    if name not in BUNDLED:
        raise CommandError(f"there is no world called {name}", hint=did_you_mean(name, BUNDLED))
    return BUNDLED[name]()


def offered(world: World, name: str) -> Any:
    """One of the things that a world may offer beyond Gymnasium's interface, or else None."""
    try:
        return world.get_wrapper_attr(name)
    except AttributeError:
        return None


class Episode(NamedTuple):
    reward: float
    steps: int
    decisions: int


class Link:
    """The input is the world's observation in its own words, with `step` and `reward` added.

    `step` counts the inputs and is never reset, so a rule that tests it matches anew each time.
    It is the agent's count, so that it also differs where one link takes over from another.
    """

    def __init__(self, agent: Agent, world: World) -> None:
        if not isinstance(world, gymnasium.Env):
            raise CommandError(f"a world is a gymnasium.Env, not a {type(world).__name__}")
        space = world.action_space
        if not isinstance(space, spaces.Discrete):
            raise CommandError(f"a world's actions must be Discrete, not {type(space).__name__}")
        self._agent = agent
        self._world = world
        self._read = observation_reader(world.observation_space)
        labels: Mapping[str, Sequence[str]] = offered(world, "observation_labels") or {}
        self._labels = list(labels.items())
        numbers = range(int(space.start), int(space.start + space.n))
        names: Sequence[str | int] = offered(world, "action_labels") or numbers
        self._actions = dict(zip(names, numbers, strict=True))
        self._max_steps = (world.spec and world.spec.max_episode_steps) or MAX_STEPS

    def play(
        self, start: object = None, max_steps: int | None = None, max_decisions: int | None = None
    ) -> Episode:
        """Play one episode. It is cut short after `max_steps`, or once past `max_decisions`."""
        agent, world = self._agent, self._world
        max_steps = max_steps or self._max_steps
        inputs = self._begin(start)
        total, steps, first = 0.0, 0, agent.decisions
        while True:
            action = self._action(agent.step(inputs))
            observation, reward, terminated, truncated, _ = world.step(action)
            inputs = self._inputs(observation, reward)
            total += float(reward)
            steps += 1
            is_late = max_decisions is not None and agent.decisions - first >= max_decisions
            if terminated or truncated or steps == max_steps or is_late:
                episode = Episode(total, steps, agent.decisions - first)
                agent.end_episode(inputs, truncated=not terminated)
                return episode

    def probe(self, start: object) -> tuple[str, list[Choice]]:
        """Play one step from a start. Returns the action's name, and the choices that led to it."""
        commands = self._agent.step(self._begin(start))
        choices = self._agent.choices
        observation, reward, terminated, _, _ = self._world.step(self._action(commands))
        self._agent.end_episode(self._inputs(observation, reward), truncated=not terminated)
        return str(commands["action"]["name"]), choices

    def _begin(self, start: object) -> dict[str, Any]:
        options = None if start is None else {"start": start}
        seed = self._agent.random.getrandbits(32)
        return self._inputs(self._world.reset(seed=seed, options=options)[0], 0)

    def _inputs(self, observation: Any, reward: object) -> dict[str, Any]:
        if self._read:
            observation = self._read(observation)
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
        action, names = commands.get("action"), [str(name) for name in self._actions]
        if isinstance(action, dict) and isinstance(name := action.get("name"), str | int):
            hint = did_you_mean(str(name), names)
            return RunError(f"the world has no action {name}", hint=hint)
        hint = f"It takes one ^action with one ^name: {', '.join(names)}."
        return RunError(f"the world cannot act on the command {reprlib.repr(commands)}", hint=hint)
