"""Soar-RL's temporal-difference update, with eligibility traces."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, NamedTuple, final

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.language.lexer import LARGEST
from soarlike.match.production import Production
from soarlike.memory.symbols import Symbol
from soarlike.settings import NO_EFFECT, Choice, Negated, Real, Settings, Switch, Text

Q_LEARNING: Final = 1
_LEAP: Final = 1e3
_RUNAWAY: Final = 1e9

# The parts of a value: ALisp's Qr, Qc and Qe.
VALUE: Final = "value"
COMPLETION: Final = "completion"
EXTERNAL: Final = "external"
# What a team's root thread earns.
TEAM: Final = "team"


def part_of(rule: Production) -> str:
    if rule.plan.is_team:
        return TEAM
    return VALUE if rule.plan.is_value else EXTERNAL if rule.plan.is_external else COMPLETION


def names_of(goal: Goal) -> tuple[str, str | None]:
    """Its state's name, and that of the declared goal that it is a run of."""
    return goal.state.text(), None if goal.task is None else goal.task.name.text()


class Receipt(NamedTuple):
    """A reward that a goal has received, with the rule and the state that it came from.

    With no rule, it is what that state's choices were expected to earn.
    """

    amount: float
    discount: float
    kind: str
    rule: str
    state: str


class Target(NamedTuple):
    """What moves a group's rules. The error is reward + discount * next value - estimate."""

    state: str
    goal: str | None
    part: str
    reward: float
    discount: float
    next_value: float | None
    error: float
    # The rules behind the choice, the rewards since, and whether nothing was to follow.
    rules: tuple[Production, ...]
    receipts: tuple[Receipt, ...]
    is_last: bool
    # Whether the run had returned, and the external part that the next value leaves out.
    is_after_return: bool
    left_out: float


class Change(NamedTuple):
    """One rule's part in an update, with its expected rewards from before."""

    rule: Production
    target: Target
    learning_rate: float
    eligibility: float
    old_current: float
    old_future: float
    old_value: float


class Routing(NamedTuple):
    """A reward, the goal on whose link it was found, and what each goal that it is for has taken.

    A share is discounted. It is 0 where the reward will come in through a subgoal's value.
    `external` has the shares of `:external` rules, by the name of a state that may have gone.
    """

    origin: Goal
    kind: Symbol | None
    amount: float
    shares: dict[Goal, float]
    external: dict[str, float]


@final
class Record:
    """What the updates have come to, and who is told of each."""

    def __init__(self) -> None:
        self.last_error = 0.0
        self.last_reward = 0.0
        self.all_reward = 0.0
        # The largest error so far, and the last that a reward or a given value accounted for.
        self.largest_error = 0.0
        self.natural_error = 0.0
        self.listeners: dict[str, Callable[[Change], None]] = {}
        self.on_reward: Callable[[Routing], None] | None = None

    def listen(self, who: str, listener: Callable[[Change], None] | None) -> None:
        if listener is None:
            self.listeners.pop(who, None)
        else:
            self.listeners[who] = listener

    def diverges(self, error: float, reward: float) -> bool:
        """Hear of an error that is the largest so far.

        One that leaps up comes from outside the learner. Values that feed on one another grow
        little by little, far past anything that has come in.
        """
        if error > _LEAP * self.largest_error or error < _LEAP * abs(reward):
            self.natural_error = error
        if error > _RUNAWAY * max(self.natural_error, 1.0) or not error < LARGEST:
            return True
        self.largest_error = error
        return False

    def restart(self) -> None:
        self.last_error = self.last_reward = self.all_reward = 0.0


@final
class RlSettings(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.learning = self.declare(Switch("learning", False, "Update the values of RL rules."))
        self.policy = self.declare(
            Choice(
                "learning-policy",
                ["sarsa", "q-learning"],
                "Learn from the chosen or the best.",
                ["on-policy-gq-lambda", "off-policy-gq-lambda"],
            )
        )
        self.learning_rate = self.declare(Real("learning-rate", 0.3, "The step size.", 1.0))
        self.decay_mode = self.declare(
            Choice(
                "decay-mode",
                ["normal", "exp", "log"],
                "A rule's step after n updates: the learning rate, 1/(n+1) or 1/(1+ln(n+1)).",
                ["delta-bar-delta"],
            )
        )
        self.decay_mode.synonyms = {"exponential": "exp", "logarithmic": "log"}
        self.discount_rate = self.declare(Real("discount-rate", 0.9, "The discount.", 1.0))
        self.trace_decay = self.declare(
            Real("eligibility-trace-decay-rate", 0.0, "Lambda; 0 means no traces.", 1.0)
        )
        self.trace_tolerance = self.declare(
            Real("eligibility-trace-tolerance", 0.001, "Smaller traces are dropped.", positive=True)
        )
        self.temporal_extension = self.declare(
            Switch("temporal-extension", True, "Carry credit across operators with no RL rule.")
        )
        self.temporal_discount = self.declare(
            Switch("temporal-discount", True, "Discount for each operator in such a gap.")
        )
        self.hrl_discount = self.declare(
            Switch("hrl-discount", False, "Discount for each selection in a substate.")
        )
        for setting in (
            Choice("chunk-stop", ["on"], "RL rules that differ only in value are one.", ["off"]),
            Choice("meta", ["off"], "A rule's text holds its value, not its updates.", ["on"]),
            Choice("trace", ["off"], "No graph of the choices is kept.", ["on"]),
            Choice("apoptosis", ["none"], "No rule is forgotten.", ["chunks", "rl-chunks"]),
            Text("update-log-path", "", "Use `trace --rl` and `output log` instead.", True),
            Real("step-size-parameter", 1.0, NO_EFFECT, 1.0),
            Real("meta-learning-rate", 0.1, NO_EFFECT, 1.0),
            Real("apoptosis-decay", 0.5, NO_EFFECT, 1.0),
            Negated(Real("apoptosis-thresh", 2.0, NO_EFFECT, positive=True)),
        ):
            self.declare(setting)
        self.record = Record()

    def discount(self, age: i64) -> float:
        if age <= 0:
            return 1.0
        if age == 1:
            return self.discount_rate.value
        return math.pow(self.discount_rate.value, float(age))

    def step_size(self, rule: Production) -> float:
        if self.decay_mode.index == 0:
            return self.learning_rate.value
        count = float(rule.updates) + 1.0
        return 1.0 / count if self.decay_mode.index == 1 else 1.0 / (math.log(count) + 1.0)


@final
class Prospect:
    """What is expected to follow a choice, within its goal's run and then outside it."""

    def __init__(self, reward: float, internal_reward: float, success: float) -> None:
        self.reward = reward
        self.internal_reward = internal_reward
        self.success = success
        self.external = 0.0
        # Whether the parts cover all that is to come.
        self.is_whole = False
        self.is_last = False
        self.is_after_return = False


@final
class Group:
    """RL rules that await an update towards one target, and the rewards gathered for it."""

    def __init__(self, part: str, goal: Goal | None = None) -> None:
        self.part = part
        # A group that may outlive its goal has the goal's names instead.
        self.goal = goal
        self.names: tuple[str, str | None] | None = None
        self.rules: list[Production] = []
        self.reward = 0.0
        self.internal_reward = 0.0
        self.eligibility: dict[Production, float] = {}
        # Kept only while someone listens to updates.
        self.receipts: list[Receipt] | None = None

    def drop(self) -> None:
        self.rules.clear()
        self.reward = self.internal_reward = 0.0
        if self.receipts is not None:
            self.receipts = None

    def note(self, receipt: Receipt) -> None:
        if self.receipts is None:
            self.receipts = []
        self.receipts.append(receipt)

    def owner(self) -> tuple[str, str | None]:
        names = self.names if self.goal is None else names_of(self.goal)
        assert names is not None
        return names

    def forget(self, rule: Production) -> None:
        self.rules = [it for it in self.rules if it is not rule]
        self.eligibility.pop(rule, None)

    def update(self, settings: RlSettings, discount: float, prospect: Prospect | None) -> float:
        """Move the rules towards the rewards plus the discounted prospect. Returns the error.

        With no prospect the future is unknown, and only the expected current reward moves.
        """
        self._decay_traces(settings, discount)
        current = self.reward
        future = internal = success = 0.0
        if prospect is not None:
            future = discount * prospect.reward
            internal = self.internal_reward + discount * prospect.internal_reward
            success = prospect.success
        share = 1.0 / float(len(self.rules))
        for rule in self.rules:
            current -= rule.current_reward
            if prospect is not None:
                future -= rule.future_reward
                internal -= rule.internal_reward
                success -= rule.success
            self.eligibility[rule] = self.eligibility.get(rule, 0.0) + share
        first, record = self.rules[0], settings.record
        size = abs(current) + abs(future) + abs(internal)
        is_record = not size <= record.largest_error
        if (is_record and record.diverges(size, self.reward + self.internal_reward)) or (
            not abs(first.value()) + size < LARGEST
        ):
            self.drop()
            raise RunError(
                f"the value of {first.name} has diverged",
                first.place,
                "Lower the learning rate or the discount rate, or scale the rewards down.",
            )
        error = current + future + internal
        changes = self._changes(settings, discount, prospect, error) if record.listeners else None
        for rule, eligibility in self.eligibility.items():
            step = settings.step_size(rule) * eligibility
            rule.current_reward += step * current
            rule.future_reward += step * future
            rule.internal_reward += step * internal
            rule.success += step * success
            rule.updates += 1
        record.last_error = error
        record.last_reward = self.reward
        record.all_reward += self.reward
        self.drop()
        if changes is not None:
            for change in changes:
                for listener in list(record.listeners.values()):
                    listener(change)
        return error

    def _changes(
        self, settings: RlSettings, discount: float, prospect: Prospect | None, error: float
    ) -> list[Change]:
        reward, next_value = self.reward, None
        if prospect is not None:
            next_value = prospect.reward + prospect.internal_reward
            reward += self.internal_reward
        state, goal = self.owner()
        target = Target(
            state=state,
            goal=goal,
            part=self.part,
            reward=reward,
            discount=discount,
            next_value=next_value,
            error=error,
            rules=tuple(self.rules),
            receipts=tuple(self.receipts or ()),
            is_last=prospect is not None and prospect.is_last,
            is_after_return=prospect is not None and prospect.is_after_return,
            left_out=0.0 if prospect is None else prospect.external,
        )
        changes = []
        for rule, eligibility in self.eligibility.items():
            before = rule.current_reward, rule.future_reward, rule.value()
            changes.append(Change(rule, target, settings.step_size(rule), eligibility, *before))
        return changes

    def _decay_traces(self, settings: RlSettings, discount: float) -> None:
        decay = settings.trace_decay.value * discount
        if decay == 0.0:
            self.eligibility.clear()
            return
        self.eligibility = {
            rule: eligibility * decay
            for rule, eligibility in self.eligibility.items()
            if eligibility * decay >= settings.trace_tolerance.value
        }
