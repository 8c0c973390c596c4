"""Dietterich's fickle taxi: moves slip, and the passenger may change their mind. Fuel is free."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from types import MappingProxyType
from typing import Any, ClassVar, Final

from soarlike.worlds.solving import best_values
from soarlike.worlds.taxi import rules
from soarlike.worlds.taxi.env import BaseTaxi, Observation
from soarlike.worlds.taxi.rules import ABOARD, EAST, NORTH, RUNNING, SOUTH, WEST, Fields

SLIP: Final = 0.1
CHANGE_OF_MIND: Final = 0.3
_SIDEWAYS: Final = {
    NORTH: (WEST, EAST),
    SOUTH: (EAST, WEST),
    EAST: (NORTH, SOUTH),
    WEST: (SOUTH, NORTH),
}

Situation = tuple[Fields, bool]
"""A state, and whether the passenger has boarded but has yet to leave the stop."""


@cache
def outcomes(situation: Situation, action: int) -> list[tuple[float, Situation, int, bool]]:
    """Return all that an action can lead to: its chance, the situation, the reward and the end."""
    state, is_undecided = situation
    slips = [(SLIP, it) for it in _SIDEWAYS.get(action, ())]
    found = []
    for chance, done in [(1 - SLIP * len(slips), action), *slips]:
        after, reward, status = rules.transition(state, done, finite_fuel=False)
        x, y, passenger, destination, fuel = after
        if is_undecided and (x, y) != state[:2]:
            others = len(rules.DESTINATIONS) - 1
            for stop in rules.DESTINATIONS:
                share = 1 - CHANGE_OF_MIND if stop == destination else CHANGE_OF_MIND / others
                found.append(
                    (chance * share, ((x, y, passenger, stop, fuel), False), reward, False)
                )
        else:
            boards = passenger == ABOARD and state[2] != ABOARD
            found.append((chance, (after, is_undecided or boards), reward, status != RUNNING))
    return found


@cache
def solve() -> Mapping[Situation, float]:
    """Return the best expected return from each situation."""
    situations: list[Situation] = [(it, False) for it in rules.states(finite_fuel=False)]
    situations += [(it, True) for it, _ in situations if it[2] == ABOARD]
    actions = range(len(rules.ACTIONS))
    table = {it: {action: outcomes(it, action) for action in actions} for it in situations}
    return best_values(table, rules.STEP_LIMIT)


class FickleTaxiEnv(BaseTaxi):
    """The taxi with a full tank, in which a move goes to either side one time in ten.

    As the taxi leaves the stop where they boarded, three passengers in ten name another
    destination. Until then the observation's ``mind`` is "open".
    """

    observation_labels: ClassVar[Mapping[str, Sequence[str]]] = MappingProxyType(
        {**BaseTaxi.observation_labels, "mind": ("settled", "open")}
    )

    def __init__(self, *, render_mode: str | None = None) -> None:
        super().__init__("soarlike/TaxiFickle", False, {"render_mode": render_mode})
        self._is_undecided = False

    def optimal_return(self) -> float:
        """Return the best expected return of an episode."""
        return fmean(solve()[start, False] for start in self.starts())

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode. A passenger who starts aboard has made up their mind."""
        observation, info = super().reset(seed=seed, options=options)
        self._is_undecided = False
        return observation | {"mind": 0}, info

    def step(self, action: int) -> tuple[Observation, int, bool, bool, dict[str, Any]]:
        """Carry out one action. Delivery terminates; the step limit truncates."""
        answer = super().step(action)
        answer[0]["mind"] = int(self._is_undecided)
        return answer

    def _transition(self, state: Fields, action: int, finite_fuel: bool) -> tuple[Fields, int, int]:
        left = self.np_random.random()
        for outcome in outcomes((state, self._is_undecided), action):
            left -= outcome[0]
            if left < 0:
                break
        _, (state, self._is_undecided), reward, ends = outcome
        return state, reward, rules.DELIVERED if ends else RUNNING
