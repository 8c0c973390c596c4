"""Metalevel RL: the three rewards for the choices that a deliberation makes."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from soarlike.decide.goals import Goal
from soarlike.kernel.cycle import Kernel
from soarlike.learn.chain import Chain
from soarlike.learn.news import Receipt
from soarlike.learn.rewards import Rewards
from soarlike.learn.update import COMPLETION, Group, Prospect, names_of
from soarlike.match.production import Production
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol


class Step:
    """A computation or a stop, as it was chosen."""

    def __init__(self) -> None:
        self.rules: list[Production] = []
        # What the step before learns from, unless no RL rule has a say in that.
        self.target: float | None = None
        self.is_best = True
        self.cost = 0.0
        # The option that led at the time, with its estimate then.
        self.favourite: Symbol | None = None
        self.estimate = 0.0


def on_stopping(steps: list[Step]) -> list[float]:
    """Each computation earns nothing, and the stop what the favourite is worth."""
    return [0.0] * (len(steps) - 1) + [steps[-1].estimate]


def post_hoc(steps: list[Step], final: Callable[[Step], float]) -> list[float]:
    """Each computation earns what its change of favourite is worth by the final estimates."""
    return [after - before for before, after in pairwise(map(final, steps))] + [0.0]


class Hindsight:
    """Keeps each deliberation's steps until it stops, and then learns from them in order."""

    def __init__(self, kernel: Kernel) -> None:
        self._settings = kernel.learner.settings
        # By state, since a computation may hold a deliberation of its own.
        self.steps: dict[Identifier, list[Step]] = {}

    def keep(self, goal: Goal, step: Step) -> list[Step]:
        if goal.state not in self.steps:
            self.steps = {state: it for state, it in self.steps.items() if state.is_state}
        steps = self.steps.setdefault(goal.state, [])
        steps.append(step)
        return steps

    def learn(self, goal: Goal, earnings: list[float], source: str) -> None:
        """Time is paid for by the costs, so nothing is discounted."""
        settings, group = self._settings, Group(COMPLETION, goal)
        for step, earned in zip(self.steps.pop(goal.state), earnings, strict=True):
            if step.target is not None:
                if group.rules:
                    group.update(settings, 1.0, Prospect(step.target, 0.0, 0.0))
                if not step.is_best:
                    group.eligibility.clear()
                group.rules.extend(step.rules)
            if group.rules:
                group.reward += earned - step.cost
                if settings.record.listeners:
                    _note(group, earned, f"the {source} reward")
                    _note(group, -step.cost, "a computation's cost")
        if group.rules:
            nothing = Prospect(0.0, 0.0, 0.0)
            nothing.is_last = True
            group.update(settings, 1.0, nothing)


def _note(group: Group, amount: float, source: str) -> None:
    if amount:
        group.note(Receipt(amount, 1.0, "", source, ""))


class Ledger:
    """Makes one chain of all an episode's metalevel choices, which the world's rewards pay."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._rewards: Rewards | None = None
        self.chain = Chain(kernel.learner.settings)
        # The timetag and the world's step at which the reward links were last read.
        self.read_to = 0
        self.read_at = 0

    def read(self) -> None:
        """A reward counts when it appears, and a plain one again after each input."""
        kernel = self._kernel
        since, step = self.read_to, kernel.learner.steps
        if self.chain.group.rules:
            self._rewards = self._rewards or Rewards(kernel.memory.symbols, kernel.hierarchy)
            for goal in kernel.stack.goals():
                values: list[Wme] = []
                self._rewards.fresh(goal, since, since if step > self.read_at else 0, values)
                for value in values:
                    self.chain.receive(value, goal, step)
        self.read_to, self.read_at = kernel.memory.timetags, step

    def keep(self, goal: Goal, step: Step) -> None:
        if step.target is not None:
            self.chain.go_on(step.rules, step.target, step.is_best, self._kernel.learner.steps)
            if step.rules:
                self.chain.group.names = names_of(goal)

    def finish(self, is_over: bool) -> None:
        if is_over:
            self.read()
            self.chain.finish(self._kernel.learner.steps)
        self.chain.drop()
