"""A problem without variables. Atoms are numbered, and a state has a bit for each."""

from __future__ import annotations

from typing import final

from soarlike.planning.model import Atom


def mask(numbers: list[int]) -> int:
    bits = 0
    for it in numbers:
        bits |= 1 << it
    return bits


def numbers_in(bits: int) -> list[int]:
    numbers = []
    while bits:
        highest = bits.bit_length() - 1
        numbers.append(highest)
        bits ^= 1 << highest
    return numbers


def packed(bits: int) -> bytes:
    """A key for a dictionary. An int's hash folds its bits every 61, and would often collide."""
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


@final
class Operator:
    """A ground action. One way to meet the goal is an operator too, with no effects."""

    def __init__(
        self,
        call: Atom,
        needs: list[int],
        forbids: list[int],
        adds: list[int],
        deletes: list[int],
        cost: int,
    ) -> None:
        self.call = call
        self.needs = needs
        self.forbids = forbids
        self.adds = adds
        self.deletes = [it for it in deletes if it not in adds]
        self.cost = cost
        # The masks are as long as a state, so only an operator that is tried gets them.
        self._has_masks = False
        self._tested = self._wanted = self._kept = self._added = 0

    def is_applicable(self, state: int) -> bool:
        if not self._has_masks:
            self._make_masks()
        return state & self._tested == self._wanted

    def apply(self, state: int) -> int:
        if not self._has_masks:
            self._make_masks()
        return state & self._kept | self._added

    def _make_masks(self) -> None:
        self._has_masks = True
        self._wanted = mask(self.needs)
        self._tested = self._wanted | mask(self.forbids)
        self._kept = ~mask(self.deletes)
        self._added = mask(self.adds)


@final
class Task:
    """No operator both needs and forbids an atom."""

    def __init__(
        self, atoms: list[Atom], start: int, operators: list[Operator], goals: list[Operator]
    ) -> None:
        self.atoms = atoms
        self.start = start
        self.operators = operators
        self.goals = goals
        # Each operator is filed under the one of its needs that the fewest others share.
        self._filed: list[list[Operator]] = [[] for _ in atoms]
        self._needless = [it for it in operators if not it.needs]
        sharers = [0] * len(atoms)
        for operator in operators:
            for it in operator.needs:
                sharers[it] += 1
        for operator in operators:
            if operator.needs:
                rarest = min([(sharers[it], it) for it in operator.needs])[1]
                self._filed[rarest].append(operator)

    def applicable(self, state: int) -> list[Operator]:
        found = [it for it in self._needless if it.is_applicable(state)]
        for number in numbers_in(state):
            for operator in self._filed[number]:
                if operator.is_applicable(state):
                    found.append(operator)
        return found

    def is_goal(self, state: int) -> bool:
        for goal in self.goals:
            if goal.is_applicable(state):
                return True
        return False

    def holding(self, state: int) -> list[Atom]:
        return sorted([self.atoms[it] for it in numbers_in(state)])


def relevant_part(task: Task) -> Task:
    """The task without the atoms and operators that cannot help towards the goal."""
    # An atom's being true has its number here, and its being false the complement of that.
    achievers: dict[int, list[Operator]] = {}
    for operator in task.operators:
        for it in operator.adds + [~it for it in operator.deletes]:
            achievers.setdefault(it, []).append(operator)
    useful: set[Operator] = set()
    numbers: dict[int, int] = {}
    waiting = list(task.goals)
    while waiting:
        operator = waiting.pop()
        for it in operator.needs + [~it for it in operator.forbids]:
            numbers.setdefault(max(it, ~it), len(numbers))
            for achiever in achievers.pop(it, []):
                if achiever not in useful:
                    useful.add(achiever)
                    waiting.append(achiever)
    start = mask(_among(numbers_in(task.start), numbers))
    operators = [_renumbered(it, numbers) for it in task.operators if it in useful]
    goals = [_renumbered(it, numbers) for it in task.goals]
    return Task([task.atoms[it] for it in numbers], start, operators, goals)


def _among(old: list[int], numbers: dict[int, int]) -> list[int]:
    return [numbers[it] for it in old if it in numbers]


def _renumbered(it: Operator, numbers: dict[int, int]) -> Operator:
    needs, forbids = _among(it.needs, numbers), _among(it.forbids, numbers)
    adds, deletes = _among(it.adds, numbers), _among(it.deletes, numbers)
    return Operator(it.call, needs, forbids, adds, deletes, it.cost)
