"""Trains an agent in a world, and evaluates its greedy policy.

All that lasts from one call to the next is in the agent, so training can stop and go on anywhere.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy

import gymnasium

from soarlike.agent import Agent, inside
from soarlike.commands.consulting import OWN_WORLD
from soarlike.commands.interrupts import DeferredCtrlC
from soarlike.errors import CommandError, whole_number
from soarlike.lab.evaluation import aside
from soarlike.lab.history import History
from soarlike.lab.link import Link, World, WorldFactory, make_world
from soarlike.lab.parallel import as_world
from soarlike.lab.teams import link_for


def train(
    agent: Agent,
    env: World | WorldFactory | str,
    episodes: int,
    progress: Callable[[History], object] | None = None,
    *,
    max_steps: int | None = None,
    masks: bool = True,
) -> History:
    """Turn learning on and play so many episodes, calling `progress` with the history after each.

    `env` is a Gymnasium environment with discrete actions, its name, or a class or function that
    makes it. For a team it is a PettingZoo parallel environment, whose agents' rewards add up to
    the return. An episode is cut short after `max_steps`: by default the world's own time limit, or
    1,000 if it has none. With `masks` false, the world's action masks are ignored. Ctrl-C gives the
    episode a moment to end, and then cuts it short.
    """
    _check(agent, episodes, max_steps)
    with _opened(env, agent) as world:
        link = link_for(agent, world, masks)
        with DeferredCtrlC(link.hurry) as heed_ctrl_c:

            def after_episode(history: History) -> None:
                if progress:
                    progress(history)
                heed_ctrl_c()

            agent.configure("learning", True)
            return _play(agent, link, episodes, after_episode, max_steps)


def evaluate(
    agent: Agent,
    env: World | WorldFactory | str,
    episodes: int = 100,
    progress: Callable[[History], object] | None = None,
    *,
    max_steps: int | None = None,
    masks: bool = True,
    seed: int | None = None,
    copy: bool = True,
) -> History:
    """Play so many episodes greedily, with learning off. The arguments are those of `train`.

    A copy of the agent plays, so nothing about the agent changes. Its generator seeds the episodes,
    unless `seed` is given. With `copy` false the agent itself plays, and its output and listeners
    see that. Its values and generator still stay as they were, but its working memory does not.
    """
    _check(agent, episodes, max_steps)
    if copy:
        agent = deepcopy(agent)
    with _opened(env, agent) as world, aside(agent):
        if seed is not None:
            agent.random.seed(whole_number("seed", seed, 0))
        return _play(agent, link_for(agent, world, masks), episodes, progress, max_steps)


def practise(
    agent: Agent,
    world: World,
    episodes: int,
    progress: Callable[[History], object] | None = None,
    max_steps: int | None = None,
) -> History:
    """Play so many episodes with the agent's settings as they are."""
    return _play(agent, link_for(agent, world), episodes, progress, max_steps)


def _play(
    agent: Agent,
    link: Link,
    episodes: int,
    progress: Callable[[History], object] | None,
    max_steps: int | None,
) -> History:
    history = History(temperatures={name: [] for name in agent.temperatures})
    started = time.process_time()
    for _ in range(episodes):
        episode = link.play(max_steps=max_steps)
        history.returns.append(episode.reward)
        history.steps.append(episode.steps)
        if history.temperatures:
            temperatures = agent.temperatures
            for name, series in history.temperatures.items():
                series.append(temperatures[name])
        if progress:
            progress(history)
    history.cpu_seconds = time.process_time() - started
    return history


def planning_world(agent: Agent) -> World:
    """The world of the problem that the agent's `pddl` command has read."""
    from soarlike.lab.planning.world import world_of

    return world_of(inside(agent).session.consultant.advisor().model)


def _opened(env: World | WorldFactory | str, agent: Agent) -> AbstractContextManager[World]:
    """A world that is made here is closed here. The caller's own stays open."""
    if not isinstance(env, str):
        given = as_world(env)
        if isinstance(given, gymnasium.Env) or not callable(given):
            return nullcontext(given)
        made = as_world(given())
        return made if isinstance(made, gymnasium.Env) else nullcontext(made)
    if ":" in env:
        hint = "A name here imports nothing. Import it, and give the class or its id."
        raise CommandError(f"there is no world called {env}", hint=hint)
    return planning_world(agent) if env == OWN_WORLD else make_world(env)


def _check(agent: object, episodes: object, max_steps: object) -> None:
    if not isinstance(agent, Agent):
        raise CommandError(f"the first argument is an Agent, not a {type(agent).__name__}")
    whole_number("episodes", episodes, 0)
    if max_steps is not None:
        whole_number("max_steps", max_steps, 1)
