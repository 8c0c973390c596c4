"""Joins an agent to a world: observations become its input, and its commands become actions."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces

from soarlike.agent import Agent, inside
from soarlike.errors import CommandError, InputError, RunError, did_you_mean
from soarlike.lab.actions import MASK, Actions
from soarlike.lab.observations import (
    feature_reader,
    labels_by_value,
    observation_reader,
    read_reward,
)
from soarlike.lab.parallel import Parallel, make_registered, registered
from soarlike.lab.tape import Tape
from soarlike.memory.symbols import SMALL
from soarlike.views.inspector import Choice
from soarlike.worlds import BUNDLED, peasants
from soarlike.worlds.coding import TileSpace

World = gymnasium.Env[Any, Any]
WorldFactory = Callable[[], World]
# The input that a world's answer makes, `terminated` and `truncated`.
Heard = tuple[dict[str, Any], bool, bool]

# The length of an episode in a world that sets no limit of its own.
MAX_STEPS = 1000
# How many seconds an episode has to end by itself after Ctrl-C.
_PATIENCE = 0.3
_STEP = "observation, reward, terminated, truncated, info"


def make_world(name: str) -> World:
    """A bundled or registered world. The name may come from a file, so it imports no module."""
    if name in BUNDLED:
        return BUNDLED[name]()
    if name in peasants.NAMED:
        return Parallel(peasants.NAMED[name]())
    if name not in gymnasium.registry:
        if name in registered():
            return make_registered(registered()[name])
        hint = did_you_mean(name, [*BUNDLED, *peasants.NAMED, *registered(), *gymnasium.registry])
        raise CommandError(f"there is no world called {name}", hint=hint)
    try:
        return gymnasium.make(gymnasium.registry[name])
    except (gymnasium.error.Error, ImportError) as error:
        raise CommandError(f"Gymnasium cannot make {name}: {error}") from None


def offered(world: World, name: str) -> Any:
    """One of the things that a world may offer beyond Gymnasium's interface, or else None."""
    try:
        return world.get_wrapper_attr(name)
    except AttributeError:
        return None


def actions_of(world: World) -> Actions:
    if not isinstance(world, gymnasium.Env):
        raise CommandError(f"a world is a gymnasium.Env, not a {type(world).__name__}")
    return Actions(world.action_space, offered(world, "action_labels"))


class Episode(NamedTuple):
    reward: float
    steps: int
    decisions: int


class Link:
    """The input is the world's observation in its own words, with `step`, `reward` and `legal`.

    `step` counts the inputs and is never reset, so a rule that tests it matches anew each time.
    It is the agent's count, so that it also differs where one link takes over from another.
    Features take time to work out, so only an agent whose rules name them is given them.
    """

    tape: Tape | None = None
    _deadline = 0.0

    def __init__(self, agent: Agent, world: World, masks: bool = True) -> None:
        self._agent = agent
        self._world = world
        self._actions = actions_of(world)
        space = world.observation_space
        self._read = observation_reader(space)
        wants_features = isinstance(space, TileSpace) or mentions(agent, "feature")
        self._features = feature_reader(space) if wants_features else None
        self._labels = labels_by_value(space, offered(world, "observation_labels") or {})
        self._mask = _mask_finder(world) if masks else lambda _, __: None
        self.max_steps = _time_limit(world) or MAX_STEPS
        # What the world was last reset with.
        self.seed = 0

    def hurry(self) -> None:
        """Hear of Ctrl-C."""
        self._deadline = time.monotonic() + _PATIENCE
        inside(self._agent).kernel.brake.press()

    def play(
        self, start: object = None, max_steps: int | None = None, max_decisions: int | None = None
    ) -> Episode:
        """Play one episode. It is cut short after `max_steps`, or once past `max_decisions`."""
        agent, choose, ask = self._agent, self._choose, self.taped(self.ask)
        max_steps = max_steps or self.max_steps
        inputs = self.begin(start)
        total, steps, first, clock = 0.0, 0, agent.decisions, inputs["step"]
        while True:
            steps += 1
            inputs, terminated, truncated = ask(clock + steps, choose(inputs)[1])
            total += inputs["reward"]
            is_late = max_decisions is not None and agent.decisions - first >= max_decisions
            if self._deadline and time.monotonic() > self._deadline:
                truncated = True
            if terminated or truncated or steps == max_steps or is_late:
                episode = Episode(total, steps, agent.decisions - first)
                self.end(inputs, terminated)
                return episode

    def probe(self, start: object) -> tuple[str, list[Choice]]:
        """Play one step from a start. Returns the action's name, and the choices that led to it."""
        agent = self._agent
        name, action = self._choose(self.begin(start))
        choices = agent.choices
        inputs, terminated, _ = self.ask(agent.steps, action)
        self.end(inputs, terminated)
        return str(name), choices

    def begin(self, start: object = None) -> dict[str, Any]:
        """Reset the world, and return the first input."""
        agent = self._agent
        if self._is_under_way():
            # An episode was broken off. Its last action must not learn from this one's start.
            with agent.greedy():
                agent.end_episode({}, truncated=True)
        options = None if start is None else {"start": start}
        self.seed = agent.random.getrandbits(32)
        return self.taped(self._reset)(agent.steps, self.seed, options)[0]

    def taped(self, ask: Callable[..., Heard]) -> Callable[..., Heard]:
        return ask if self.tape is None else partial(self.tape.through, ask)

    def ask(self, step: int, action: Any) -> Heard:
        return self.hear(step, self._world.step(action))

    def _reset(self, step: int, seed: int, options: dict[str, Any] | None) -> Heard:
        answer = self._world.reset(seed=seed, options=options)
        if not (isinstance(answer, tuple) and len(answer) == 2):
            raise _misfit("reset", "observation, info", answer)
        observation, info = answer
        return self.hear(step, (observation, 0, False, False, info))

    def _is_under_way(self) -> bool:
        top = inside(self._agent).kernel.stack.top
        return top.selection is not None or top.child is not None

    def end(self, inputs: dict[str, Any], terminated: bool) -> None:
        if terminated:
            inputs["legal"] = ()
        self._agent.end_episode(inputs, truncated=not terminated)

    def hear(self, step: int, answer: Any) -> Heard:
        try:
            observation, reward, terminated, truncated, info = answer
        except (TypeError, ValueError):
            raise _misfit("step", _STEP, answer) from None
        try:
            inputs: dict[str, Any] = self._read(observation)
            if self._features:
                inputs["feature"] = self._features(observation)
            for key, words in self._labels:
                inputs[key] = words[int(inputs[key])]
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            message = f"the world's observation {observation!r:.200} does not fit its space"
            raise InputError(message, hint=f"That is {self._world.observation_space}.") from error
        mask = self._mask(observation, info)
        inputs["legal"] = self._actions.names if mask is None else self._actions.allowed_by(mask)
        inputs["step"] = step
        is_plain = type(reward) is float or (type(reward) is int and abs(reward) < SMALL)
        inputs["reward"] = reward if is_plain else read_reward(reward)
        return inputs, terminated, truncated

    def _choose(self, inputs: dict[str, Any]) -> tuple[object, Any]:
        legal = inputs["legal"]
        if not legal:
            raise RunError("the world's mask allows no action, though its episode is not over")
        return self.action_for(self._agent.step(inputs), legal)

    def act(self, commands: dict[str, Any], inputs: dict[str, Any]) -> tuple[object, Any]:
        """Like `action_for`, given the whole input that the commands answer."""
        return self.action_for(commands, inputs["legal"])

    def action_for(self, commands: dict[str, Any], legal: tuple[Any, ...]) -> tuple[object, Any]:
        """The name of the agent's action, and the action as the world takes it."""
        try:
            name = commands["action"]["name"]
        except (KeyError, TypeError):
            name = None
        if name not in legal:
            raise self._actions.refusal(commands, legal)
        action = self._actions.by_name[name]
        # A world may change the array that it is given.
        return name, action.copy() if type(action) is np.ndarray else action


def _misfit(method: str, parts: str, answer: object) -> InputError:
    hint = f"Gymnasium's {method} returns ({parts}). The older Gym's had fewer parts."
    return InputError(f"the world's {method} returned {answer!r:.200}", hint=hint)


def mentions(agent: Agent, word: str) -> bool:
    return inside(agent).kernel.memory.symbols.has_string(word)


def _mask_finder(world: World) -> Callable[[Any, Any], Any]:
    """Worlds give a mask in the observation, by a method, or in the info."""
    space = world.observation_space
    if isinstance(space, spaces.Dict) and MASK in space.spaces:
        return lambda observation, _: observation[MASK]
    if callable(method := offered(world, "action_masks")):
        return lambda _, __: method()
    return lambda _, info: info.get(MASK) if info else None


def _time_limit(world: World) -> int | None:
    """A TimeLimit around a world that was never registered has no spec to say so."""
    limit: int | None = offered(world, "_max_episode_steps")
    return limit or (world.spec.max_episode_steps if world.spec else None)
