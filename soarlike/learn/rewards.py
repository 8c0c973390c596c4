"""Reads reward links, and says which goals a reward with a kind is for."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from mypy_extensions import i64

from soarlike.decide.cooling import INTERNAL, Hierarchy
from soarlike.decide.goals import Goal
from soarlike.errors import report
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol, SymbolTable


@final
class Rewards:
    """A plain reward counts for its own state whenever rewards are collected, as in Soar.

    Once an agent declares goals or kinds, a reward with a `^kind` counts once, when it appears.
    """

    def __init__(self, symbols: SymbolTable, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._reward = symbols.string("reward")
        self._value = symbols.string("value")
        self._kind = symbols.string("kind")
        self.internal = symbols.string(INTERNAL)
        self.warn: Callable[[str], None] | None = None
        self._warned_of: set[str] = set()

    def plain(self, goal: Goal, values: list[Wme] | None) -> float:
        """The sum of a goal's plain rewards. The elements summed are added to `values`."""
        total = 0.0
        link = goal.reward_link.first_element(self._reward)
        while link is not None:
            reward = link.value
            if link.timetag and isinstance(reward, Identifier) and self._kind_of(reward) is None:
                total += self._sum(reward, 0, values)
            link = link.next
        return total

    def new_kinds(self, goal: Goal, since: i64, found: list[tuple[Goal, Wme, float]]) -> None:
        """Add to `found` the rewards on a goal's link that have appeared since a timetag."""
        link = goal.reward_link.first_element(self._reward)
        while link is not None:
            reward = link.value
            if link.timetag and isinstance(reward, Identifier):
                kind = self._kind_of(reward)
                if kind is not None:
                    is_new = link.timetag > since or kind.timetag > since
                    amount = self._sum(reward, 0 if is_new else since, None)
                    if amount != 0.0:
                        found.append((goal, kind, amount))
            link = link.next

    def fresh(self, goal: Goal, since: i64, standing: i64, values: list[Wme]) -> None:
        """Add to `values` those that have appeared since a timetag, but for internal ones.

        Plain ones up to the timetag `standing` count again.
        """
        link = goal.reward_link.first_element(self._reward)
        while link is not None:
            reward = link.value
            if link.timetag and isinstance(reward, Identifier):
                kind = self._kind_of(reward)
                value = reward.first_element(self._value)
                while value is not None and (kind is None or kind.value is not self.internal):
                    age = max(link.timetag, value.timetag)
                    if value.timetag and (age > since or (kind is None and age <= standing)):
                        values.append(value)
                    value = value.next
            link = link.next

    def is_for(self, goal: Goal, kind: Symbol, origin: Goal) -> bool:
        hierarchy = self._hierarchy
        if kind is self.internal:
            return goal is origin and hierarchy.internal_rewards.on
        if not hierarchy.reward_routing.on:
            return True
        if goal.task is None:
            return goal is origin
        for received in goal.task.rewards:
            if received is kind:
                return True
        return False

    def _kind_of(self, reward: Identifier) -> Wme | None:
        return reward.first_element(self._kind) if self._hierarchy.in_use else None

    def _sum(self, reward: Identifier, since: i64, values: list[Wme] | None) -> float:
        total = 0.0
        value = reward.first_element(self._value)
        while value is not None:
            if value.timetag > since:
                total += value.value.number
                if not value.value.is_number():
                    self._doubt(value)
                if values is not None:
                    values.append(value)
            value = value.next
        return total

    def _doubt(self, value: Wme) -> None:
        maker = maker_of(value)
        if self.warn is not None and maker not in self._warned_of:
            self._warned_of.add(maker)
            message = f"{maker} gives the reward {value.value.spelling()}, which counts as 0"
            hint = "It is not a number. With an exponent, a number needs a point, as in 1.0e3."
            self.warn(f"warning: {report(message, value.place(), hint)}")


def maker_of(wme: Wme) -> str:
    rule = None if wme.source is None else wme.source.rule()
    return "the input or a command" if rule is None else rule.name
