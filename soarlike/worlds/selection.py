"""The selection problem: pay to sample options with unknown success rates, then choose one."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import cache
from string import ascii_lowercase
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from soarlike.worlds import guards

# Each option's successes and failures so far.
Counts = tuple[tuple[int, int], ...]
# The chance of each action. As in the world, action i samples option i, and k + i chooses it.
Policy = Callable[[Counts], Mapping[int, float]]


def _rate(successes: int, failures: int) -> float:
    """The expected rate, since rates are uniform on 0 to 1."""
    return (successes + 1) / (successes + failures + 2)


def _after(counts: Counts, option: int, is_success: bool) -> Counts:
    successes, failures = counts[option]
    new = (successes + is_success, failures + (not is_success))
    return (*counts[:option], new, *counts[option + 1 :])


class SelectionEnv(gymnasium.Env[dict[str, Any], Any]):
    """Options `a`, `b` and so on. `sample-a` costs `cost`, and `a` ends with a's true rate.

    At most `samples` may be taken. An episode may `start` from any counts.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium does not declare it a ClassVar)
        "render_modes": ["ansi"],
        "render_fps": 4,
    }

    def __init__(
        self,
        options: int = 2,
        cost: float = 0.001,
        samples: int = 20,
        render_mode: str | None = None,
    ) -> None:
        if not (2 <= options <= len(ascii_lowercase) and 0 <= cost < math.inf and samples >= 0):
            raise ValueError("there must be 2 to 26 options, and no negative cost or samples")
        guards.check_render_mode(render_mode, self.metadata)
        self.cost, self.samples, self.render_mode = float(cost), samples, render_mode
        self._names = ascii_lowercase[:options]
        self.action_labels = (*(f"sample-{it}" for it in self._names), *self._names)
        self.action_space = spaces.Discrete(2 * options)
        counts: dict[str, spaces.Space[Any]] = {
            name: spaces.Dict(
                {it: spaces.Discrete(samples + 1) for it in ("successes", "failures")}
            )
            for name in self._names
        }
        self.observation_space = spaces.Dict(
            options=spaces.Dict(counts),
            left=spaces.Discrete(samples + 1),
            cost=spaces.Box(0, cost + 1, (), np.float64),
        )
        self._fresh: Counts = ((0, 0),) * options
        self._counts = self._fresh
        self._rates = [0.0] * options

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        counts = tuple((options or {}).get("start", self._fresh))
        if len(counts) != len(self._names) or min(map(min, counts)) < 0 or self.left(counts) < 0:
            raise ValueError(f"no episode can start from the counts {counts}")
        self._counts = counts
        self._rates = [self.np_random.beta(won + 1, lost + 1) for won, lost in counts]
        return self._observe(), {}

    def step(self, action: int) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if not (0 <= action < len(self.action_labels) and self.action_masks()[action]):
            raise ValueError(f"the action {action} is not allowed now")
        is_choice, option = divmod(int(action), len(self._names))
        if is_choice:
            return self._observe(), self._rates[option], True, False, {}
        self._counts = _after(self._counts, option, self.np_random.random() < self._rates[option])
        return self._observe(), -self.cost, False, False, {}

    def action_masks(self) -> list[bool]:
        return [self.left(self._counts) > 0] * len(self._names) + [True] * len(self._names)

    def render(self) -> str:
        rows = zip(self._names, self._counts, strict=True)
        lines = [f"{name}: {won} of {won + lost}" for name, (won, lost) in rows]
        return "\n".join([*lines, f"samples left: {self.left(self._counts)}", ""])

    def left(self, counts: Counts) -> int:
        return self.samples - sum(map(sum, counts))

    def _observe(self) -> dict[str, Any]:
        rows = zip(self._names, self._counts, strict=True)
        return {
            "options": {name: {"successes": won, "failures": lost} for name, (won, lost) in rows},
            "left": self.left(self._counts),
            "cost": np.array(self.cost),
        }

    def optimal_value(self) -> float:
        """The highest expected return of any policy."""

        @cache
        def best(counts: Counts) -> float:
            allowed = [action for action in range(2 * len(counts)) if self._allows(counts, action)]
            # The options' order makes no difference, so only sorted counts are solved.
            return max(self._worth(counts, it, lambda c: best(tuple(sorted(c)))) for it in allowed)

        return best(self._fresh)

    def policy_value(self, policy: Policy) -> float:
        """A policy's exact expected return. It is asked once about each state that it can reach."""

        @cache
        def value(counts: Counts) -> float:
            chances = {action: it for action, it in policy(counts).items() if it > 0}
            if not all(self._allows(counts, it) for it in chances):
                raise ValueError(f"the policy takes an action that is not allowed at {counts}")
            return sum(it * self._worth(counts, action, value) for action, it in chances.items())

        return value(self._fresh)

    def _allows(self, counts: Counts, action: int) -> bool:
        return action >= len(counts) or self.left(counts) > 0

    def _worth(self, counts: Counts, action: int, value: Callable[[Counts], float]) -> float:
        is_choice, option = divmod(action, len(counts))
        rate = _rate(*counts[option])
        if is_choice:
            return rate
        won, lost = (value(_after(counts, option, it)) for it in (True, False))
        return rate * won + (1 - rate) * lost - self.cost
