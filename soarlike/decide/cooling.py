"""Declared goals, each with its own temperature and its own kinds of reward.

A `Task` is the declaration, which lasts. A state that has its name as `^goal` is one run of it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, NamedTuple, final

from mypy_extensions import i64

from soarlike.errors import Place, RunError
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import Symbol, SymbolTable
from soarlike.settings import Choice, Real, Settings, Switch

# How a run ends.
CUT_OFF: Final = 0
SUCCESS: Final = 1
FAILURE: Final = 2

INTERNAL: Final = "internal"
BY_STEPS: Final = 1

# The schedules that are built in. Those from Python follow them.
SCHEDULES: Final = ("cooling", "success-average", "hottest-option", "success-backup")
COOLING: Final = 0
HOTTEST_OPTION: Final = 2
SUCCESS_BACKUP: Final = 3


class GoalRun(NamedTuple):
    """What a schedule is told when a run of a goal ends. The counts include this run."""

    goal: str
    temperature: float
    succeeded: bool
    error: float
    runs: int
    successes: int


@final
class Task(Settings):
    def __init__(self, name: Symbol, place: Place | None, schedules: list[str]) -> None:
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
        self.schedule = self.declare(Choice("schedule", schedules, "How its temperature changes."))
        self.averaging_rate = self.declare(
            Real("averaging-rate", 0.1, "The last run's weight in its average of success.", 1.0)
        )
        self.show_values = self.declare(
            Switch("show-values", False, "Put each proposal's value by :value rules on it.")
        )
        # Its chance of success, as the schedules other than cooling estimate it.
        self.confidence = 0.0
        self.rewards: list[Symbol] = []
        self.runs: i64 = 0
        self.successes: i64 = 0

    def temperature_or(self, default: float) -> float:
        start = default if math.isnan(self.temperature.value) else self.temperature.value
        if self.schedule.index == COOLING or self.schedule.index > SUCCESS_BACKUP:
            return start
        if start <= self.floor.value:
            return start
        return start * math.pow(self.floor.value / start, min(max(self.confidence, 0.0), 1.0))


@final
class Hierarchy(Settings):
    def __init__(self, default_temperature: Real, symbols: SymbolTable) -> None:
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
        self.gate = self.declare(
            Switch("gate", False, "On: a parent learns only from runs of subgoals that settled.")
        )
        self.discount_by = self.declare(
            Choice("discount-by", ["decisions", "steps"], "What the discount rate applies to.")
        )
        self.tasks: dict[Symbol, Task] = {}
        self.top: Task | None = None
        self.kinds: list[Symbol] = []
        self.in_use = False
        self.schedules = list(SCHEDULES)
        self.own_schedules: dict[str, Callable[[GoalRun], float]] = {}
        self._default = default_temperature
        self._name = symbols.string("name")

    def add_schedule(self, name: str, function: Callable[[GoalRun], float]) -> None:
        if name not in self.schedules:
            self.schedules.append(name)
        self.own_schedules[name] = function

    def begun_by(self, operator: Symbol) -> Task | None:
        """The goal that has an operator's name."""
        name = operator.first_element(self._name) if isinstance(operator, Identifier) else None
        return None if name is None else self.tasks.get(name.value)

    def owner(self, task: Task | None) -> Task | None:
        """The goal whose temperature this one has."""
        return task if self.goal_temperatures.on else self.top

    def temperature(self, task: Task | None) -> float:
        owner = self.owner(task)
        return self._default.value if owner is None else owner.temperature_or(self._default.value)

    def counts_as(self, ending: i64) -> i64:
        return ending if self.failure_test.on else SUCCESS

    def conclude(self, task: Task, ending: i64, mean_error: float) -> None:
        """Count a run of a goal, and cool the goal if the run shows that it has learned."""
        task.runs += 1
        task.successes += ending == SUCCESS
        if not self.cooling.on or self.owner(task) is not task:
            return
        succeeded = self.counts_as(ending) == SUCCESS
        now = self.temperature(task)
        schedule = task.schedule.index
        if schedule == COOLING:
            has_learned = mean_error < task.threshold.value or not self.bellman_test.on
            if succeeded and has_learned and task.cooling_rate.value < 1.0:
                cooled = max(now * task.cooling_rate.value, task.floor.value)
                task.temperature.value = min(now, cooled)
        elif schedule < SUCCESS_BACKUP:
            task.confidence += task.averaging_rate.value * (float(succeeded) - task.confidence)
        elif schedule > SUCCESS_BACKUP:
            run = GoalRun(task.name.text(), now, succeeded, mean_error, task.runs, task.successes)
            task.temperature.value = self._ask(task.schedule.show(), run)

    def _ask(self, schedule: str, run: GoalRun) -> float:
        function: Callable[[GoalRun], object] = self.own_schedules[schedule]
        answer = function(run)
        if not isinstance(answer, (int, float)) or not 0 <= answer < math.inf:
            raise RunError(f"the schedule {schedule} gave {answer!r}, which is no temperature")
        return float(answer)
