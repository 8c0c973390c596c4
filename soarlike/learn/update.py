"""Soar-RL's temporal-difference update, with eligibility traces."""

from __future__ import annotations

from typing import Final, final

from soarlike.decide.goals import Goal
from soarlike.errors import RunError
from soarlike.language.lexer import LARGEST
from soarlike.learn.news import Change, Receipt, Target
from soarlike.learn.settings import RlSettings
from soarlike.match.production import Production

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
