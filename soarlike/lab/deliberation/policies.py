"""Policies for the selection problem, in the form that its world can evaluate exactly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from soarlike.agent import Agent
from soarlike.deliberation.gains import mean, sampling_gain
from soarlike.lab.link import Link
from soarlike.views.decisions import Decision
from soarlike.worlds.selection import Counts, Policy, SelectionEnv


def _choice(counts: Counts) -> int:
    """The action that chooses the favourite. Which of two equal ones makes no difference."""
    means = [mean(*it) for it in counts]
    return len(counts) + means.index(max(means))


def by_value(world: SelectionEnv, horizon: int) -> Policy:
    """Take the sample of the highest value of computation while that is positive.

    A horizon of 1 is myopic, and one of all the samples blinkered. Ties go to the first option.
    """

    def policy(counts: Counts) -> dict[int, float]:
        means, ahead = [mean(*it) for it in counts], min(horizon, world.left(counts))
        gains = [
            sampling_gain(*it, max(means[:at] + means[at + 1 :]), world.cost, ahead)
            for at, it in enumerate(counts)
        ]
        return {gains.index(max(gains)) if max(gains) > world.cost else _choice(counts): 1.0}

    return policy


@contextmanager
def followed_by(agent: Agent, world: SelectionEnv) -> Iterator[Policy]:
    """The greedy policy of an agent that deliberates, found by showing a copy of it each state."""
    agent = deepcopy(agent)
    link, made = Link(agent, world), list[Decision]()

    def policy(counts: Counts) -> dict[int, float]:
        made.clear()
        link.probe(counts)
        first = next(it for it in made if it.level == 2)
        actions = {name: at for at, name in enumerate(world.action_labels)}
        actions["stop"] = _choice(counts)
        return {actions[it.name]: it.probability for it in first.candidates}

    with agent.greedy(), agent.on("decision", made.append):
        yield policy
