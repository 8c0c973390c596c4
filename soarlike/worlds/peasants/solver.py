"""The exact optimum of the small maps, by value iteration over all joint states and actions.

Peasants move independently, so the expectation is taken one peasant at a time.
"""

import itertools
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soarlike.worlds.peasants import rules
from soarlike.worlds.peasants.rules import ACTIONS, GOLD, MAPS, NOTHING, WOOD, Peasant

_SETTLED = 1e-10
# A peasant's state after a step, with what it delivered in that step.
_Arrival = tuple[Peasant, int]


@cache
def optimal_return(size: str, peasants: int, stochastic: bool) -> float:
    """Return the best expected return from the start, or the mean over the random starts."""
    layout = MAPS[size]
    states, arrivals, chances = _one_peasant(size, stochastic)
    needs = list(itertools.product(range(layout.quota + 1), repeat=2))
    shape = (len(needs), *[len(arrivals)] * peasants)
    rewards, following = np.zeros(shape), np.zeros(shape, dtype=int)
    values = np.zeros((len(needs), *[len(states)] * peasants))
    numbers = np.arange(values.size).reshape(values.shape)
    for at, *members in np.ndindex(shape):
        team = [arrivals[it] for it in members]
        rewards[at, *members], left = _joint_step(needs[at], team, stochastic)
        following[at, *members] = numbers[needs.index(left), *(states[it] for it, _ in team)]
    while True:
        before, worth = values, rewards + values.flat[following]
        for _ in range(peasants):
            worth = np.tensordot(worth, chances, (1, 2))
        values = worth.max(axis=tuple(range(1, 2 * peasants, 2)))
        values[needs.index((0, 0))] = 0
        if np.abs(values - before).max() < _SETTLED:
            break
    cells = itertools.permutations(layout.cells(), peasants)
    starts = cells if stochastic else [layout.starts[:peasants]]
    return float(np.mean([values[-1, *(states[Peasant(it)] for it in each)] for each in starts]))


def _one_peasant(
    size: str, stochastic: bool
) -> tuple[dict[Peasant, int], list[_Arrival], NDArray[Any]]:
    """Its states, its arrivals, and the chance of each arrival by action and state."""
    states = [Peasant(it) for it in MAPS[size].cells()]
    arrivals: dict[_Arrival, int] = {}
    entries = []
    for number, state in enumerate(states):
        for action in range(len(ACTIONS)):
            for chance, after, delivered in rules.outcomes(size, stochastic, state, action):
                if after not in states:
                    states.append(after)
                arrival = arrivals.setdefault((after, delivered), len(arrivals))
                entries.append((action, number, arrival, chance))
    chances = np.zeros((len(ACTIONS), len(states), len(arrivals)))
    for action, number, arrival, chance in entries:
        chances[action, number, arrival] += chance
    return {it: number for number, it in enumerate(states)}, list(arrivals), chances


def _joint_step(
    need: tuple[int, ...], team: list[_Arrival], stochastic: bool
) -> tuple[int, tuple[int, ...]]:
    loads = [load for _, load in team if load != NOTHING]
    left = max(need[0] - loads.count(WOOD), 0), max(need[1] - loads.count(GOLD), 0)
    pairs = sum(one[0].cell == other[0].cell for one, other in itertools.combinations(team, 2))
    paid = rules.delivery_reward(stochastic) * (sum(need) - sum(left))
    return rules.STEP_REWARD + paid + rules.COLLISION_REWARD * pairs, left
