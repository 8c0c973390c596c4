"""Declared goals, each with its own temperature and its own kinds of reward.

A `Task` is the declaration, which lasts. A state that has its name as `^goal` is one run of it.
"""

from __future__ import annotations

import math
from typing import Final, final

from mypy_extensions import i64

from soarlike.errors import Place
from soarlike.memory.symbols import Symbol
from soarlike.settings import Choice, Real, Settings, Switch

# How a run ends.
CUT_OFF: Final = 0
SUCCESS: Final = 1
FAILURE: Final = 2

INTERNAL: Final = "internal"


@final
class Task(Settings):
    def __init__(self, name: Symbol, place: Place | None) -> None:
        super().__init__()
        self.name = name
        self.place = place
        self.temperature = self.declare(
            Real("temperature", math.nan, "Its temperature, if not the agent's.", positive=True)
        )
        self.cooling_rate = self.declare(
            Real("cooling-rate", 1.0, "The factor on its temperature when it cools.", 1.0, True)
        )
        self.floor = self.declare(
            Real("floor", 0.01, "The temperature below which it does not cool.", positive=True)
        )
        self.threshold = self.declare(
            Real("threshold", math.inf, "It cools only if its mean absolute error is below this.")
        )
        self.rewards: list[Symbol] = []
        self.runs: i64 = 0
        self.successes: i64 = 0

    def temperature_or(self, default: float) -> float:
        return default if math.isnan(self.temperature.value) else self.temperature.value


@final
class Hierarchy(Settings):
    def __init__(self, default_temperature: Real) -> None:
        super().__init__()
        self.goal_temperatures = self.declare(
            Switch("goal-temperatures", True, "Off: every goal has the top goal's temperature.")
        )
        self.cooling = self.declare(Switch("cooling", True, "Off: no goal cools."))
        self.bellman_test = self.declare(
            Switch("bellman-test", True, "Off: a goal cools whatever its error.")
        )
        self.failure_test = self.declare(
            Switch("failure-test", True, "Off: every end of a run counts as a success.")
        )
        self.reward_routing = self.declare(
            Switch("reward-routing", True, "Off: every goal receives every kind of reward.")
        )
        self.internal_rewards = self.declare(
            Switch("internal-rewards", True, "Off: rewards of the kind `internal` are ignored.")
        )
        self.discount_by = self.declare(
            Choice("discount-by", ["decisions", "steps"], "What the discount rate applies to.")
        )
        self.tasks: dict[Symbol, Task] = {}
        self.top: Task | None = None
        self.kinds: list[Symbol] = []
        self.in_use = False
        self._default = default_temperature

    def temperature(self, task: Task | None) -> float:
        owner = task if self.goal_temperatures.on else self.top
        return self._default.value if owner is None else owner.temperature_or(self._default.value)

    def counts_as(self, ending: i64) -> i64:
        return ending if self.failure_test.on else SUCCESS

    def conclude(self, task: Task, ending: i64, mean_error: float) -> None:
        """Count a run of a goal, and cool the goal if the run shows that it has learned."""
        task.runs += 1
        task.successes += ending == SUCCESS
        if not self.cooling.on or self.counts_as(ending) != SUCCESS:
            return
        if self.bellman_test.on and mean_error >= task.threshold.value:
            return
        now = self.temperature(task)
        if (self.goal_temperatures.on or task is self.top) and task.cooling_rate.value < 1.0:
            task.temperature.value = min(now, max(now * task.cooling_rate.value, task.floor.value))
