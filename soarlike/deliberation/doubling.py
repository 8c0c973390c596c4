"""Makes an algorithm that needs its budget beforehand into one that can be stopped at any time."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from soarlike.deliberation.profiles import finite
from soarlike.errors import CommandError, whole_number

Answer = TypeVar("Answer")


class Doubling(Generic[Answer]):
    """Runs `contract(budget)` with growing budgets, and keeps the last `answer` that it finished.

    The first answer is `contract(0)`. Then come `first`, `first * growth` and so on, each rounded
    and larger than the one before. `budget` is that of the answer, and `time` is all that has been
    spent. After the first, with a whole growth b, `time` stays below b² / (b - 1) times `budget`.
    """

    def __init__(
        self, contract: Callable[[int], Answer], growth: float = 2, first: int = 1
    ) -> None:
        if finite("the growth", growth) <= 1:
            raise CommandError(f"the growth is above 1, not {growth!r}")
        self._contract = contract
        self._growth = growth
        self._next = self._due = whole_number("the first budget", first, 1)
        self.time = self.budget = 0
        self.answer = contract(0)

    def run(self, time: int) -> Answer:
        """Spend so much more time, and return the answer.

        A contract is called once its whole budget has been spent, so no work runs ahead of `time`.
        """
        self.time += whole_number("the time", time)
        while self._due <= self.time:
            self.answer, self.budget = self._contract(self._next), self._next
            self._next = max(self._next + 1, round(self._next * self._growth))
            self._due += self._next
        return self.answer
