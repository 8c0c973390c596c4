"""The exact optimum of the score: the mean over starts of episode reward / episode steps.

Shortest paths maximise it. The world is deterministic, so each start is a problem of its own.
A delivery in n legal steps earns 20 - n and so scores 20/n - 1, which falls as n grows and stays
above -1. An illegal step changes nothing, so it only lengthens the episode and lowers its reward.
An episode that strands or times out earns at most -1 on every step, so any shortest delivery
beats it.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean

from soarlike.worlds.taxi import rules
from soarlike.worlds.taxi.rules import Fields, State


@dataclass(frozen=True)
class Solution:
    """Optimal play: its figures over all starts, and what it does in any state."""

    finite_fuel: bool
    score: float
    mean_return: float
    mean_steps: float
    longest: int
    _distances: Mapping[Fields, int] = field(repr=False, compare=False)

    def steps_to_go(self, state: State) -> int | None:
        """Return the fewest steps to a delivery, or None if the fuel allows no delivery."""
        return self._distances.get(rules.checked(state, self.finite_fuel))

    def score_from(self, state: State) -> float | None:
        """Return the best reward per step of an episode from here, if it can deliver at all."""
        steps = self.steps_to_go(state)
        return None if steps is None else _delivery_reward(steps) / steps

    def best_actions(self, state: State) -> tuple[int, ...]:
        """Return every action that begins a shortest delivery: none, if there is no delivery."""
        steps = self.steps_to_go(state)
        if steps is None:
            return ()
        actions = range(len(rules.ACTIONS))
        return tuple(action for action in actions if self._steps_after(state, action) == steps - 1)

    def _steps_after(self, state: State, action: int) -> int | None:
        following, _, status = rules.transition(state, action, self.finite_fuel)
        if status == rules.RUNNING:
            return self._distances.get(following)
        return 0 if status == rules.DELIVERED else None


def solve(finite_fuel: bool = True) -> Solution:
    """Solve the taxi exactly. Each of the two tasks is solved once in a process."""
    # The cache would tell a default, a positional and a keyword argument apart.
    return _solve(finite_fuel)


@cache
def _solve(finite_fuel: bool) -> Solution:
    distances = _distances_to_delivery(finite_fuel)
    lengths = [distances[start] for start in rules.starts(finite_fuel)]
    return Solution(
        finite_fuel=finite_fuel,
        score=fmean(_delivery_reward(steps) / steps for steps in lengths),
        mean_return=fmean(map(_delivery_reward, lengths)),
        mean_steps=fmean(lengths),
        longest=max(lengths),
        _distances=distances,
    )


def _delivery_reward(steps: int) -> int:
    return (steps - 1) * rules.LEGAL_REWARD + rules.DELIVERY_REWARD


def _distances_to_delivery(finite_fuel: bool) -> dict[Fields, int]:
    """Search breadth first, backwards from the states that are one step from delivering."""
    distances: dict[Fields, int] = {}
    predecessors: defaultdict[Fields, list[Fields]] = defaultdict(list)
    for state in rules.states(finite_fuel):
        for action in range(len(rules.ACTIONS)):
            following, _, status = rules.transition(state, action, finite_fuel)
            if status == rules.DELIVERED:
                distances[state] = 1
            elif status == rules.RUNNING:
                predecessors[following].append(state)

    frontier = deque(distances)
    while frontier:
        reached = frontier.popleft()
        for earlier in predecessors[reached]:
            if earlier not in distances:
                distances[earlier] = distances[reached] + 1
                frontier.append(earlier)
    return distances
