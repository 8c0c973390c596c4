"""The exact optimum of a world whose moves can be listed, by value iteration with no discount."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

import gymnasium
import numpy as np

S = TypeVar("S", bound=Hashable)

# Each action's outcomes, as Gymnasium's toy-text worlds list them: chance, state, reward, the end.
Moves = Mapping[int, Iterable[tuple[float, S, float, bool]]]

_SETTLED = 1e-12


def best_values(table: Mapping[S, Moves[S]], horizon: int) -> dict[S, float]:
    """Return the highest expected return from each state, within so many steps."""
    numbers = {state: number for number, state in enumerate(table)}
    actions = [(numbers[state], it) for state, moves in table.items() for it in moves.values()]
    rows = [
        (action, chance, reward, 0.0 if ends else chance, 0 if ends else numbers[following])
        for action, (_, outcomes) in enumerate(actions)
        for chance, following, reward, ends in outcomes
    ]
    action, chance, reward, going_on, following = map(np.array, zip(*rows, strict=True))
    paid = np.bincount(action, chance * reward)
    firsts = np.searchsorted([state for state, _ in actions], range(len(table)))
    values = np.zeros(len(table))
    for _ in range(horizon):
        before = values
        values = np.maximum.reduceat(
            paid + np.bincount(action, going_on * values[following]), firsts
        )
        if np.abs(values - before).max() < _SETTLED:
            break
    return dict(zip(table, values.tolist(), strict=True))


def toy_text_optimum(env: gymnasium.Env[Any, Any], horizon: int) -> float | None:
    """Return the best expected return of one of Gymnasium's own worlds that lists its moves."""
    core: Any = env.unwrapped
    is_listed = type(core).__module__.startswith("gymnasium.envs.toy_text") and hasattr(core, "P")
    # A wrapper may change the rewards, and Taxi's table leaves out a passenger's change of mind.
    is_plain = env is core or (env.spec is not None and not env.spec.additional_wrappers)
    if not is_listed or not is_plain or getattr(core, "fickle_passenger", False):
        return None
    values = best_values(core.P, (env.spec and env.spec.max_episode_steps) or horizon)
    return float(sum(core.initial_state_distrib[state] * it for state, it in values.items()))
