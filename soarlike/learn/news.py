"""What is told of each update, and what the updates have come to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple, final

from soarlike.decide.goals import Goal
from soarlike.language.lexer import LARGEST
from soarlike.match.production import Production
from soarlike.memory.symbols import Symbol

_LEAP: Final = 1e3
_RUNAWAY: Final = 1e9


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
