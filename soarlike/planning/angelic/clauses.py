"""Sets of states, and how a ground case of a description leads from one to the next."""

from __future__ import annotations

from typing import final

from soarlike.planning.joins import Facts, Index, View
from soarlike.planning.model import Atom
from soarlike.planning.task import Operator, Task, mask, numbers_in, packed


@final
class Clause:
    """The states in which some atoms are true, some are free to be either, and the rest false."""

    def __init__(self, true: int, free: int) -> None:
        self.true = true
        self.free = free


# Clauses, each with a bound on the cost of reaching its states.
Valuation = dict[Clause, int]


@final
class Change:
    """A ground NCSTRIPS case."""

    def __init__(self, needs: int, forbids: int) -> None:
        self.needs = needs
        self.forbids = forbids
        self.adds = self.deletes = self.may_add = self.may_delete = 0
        self.cost = 0

    def is_sure_in(self, clause: Clause) -> bool:
        return not (self.needs & ~clause.true or self.forbids & (clause.true | clause.free))


def change_of(operator: Operator) -> Change:
    change = Change(mask(operator.needs), mask(operator.forbids))
    change.adds, change.deletes = mask(operator.adds), mask(operator.deletes)
    change.cost = operator.cost
    return change


@final
class Clauses:
    """Makes each clause once, so that clauses are compared by identity."""

    def __init__(self, task: Task) -> None:
        # A description may add an atom that no action can, and that gets a number too.
        self.atoms = list(task.atoms)
        self.everything = (1 << len(task.atoms)) - 1
        self._numbers = {atom: number for number, atom in enumerate(task.atoms)}
        self._states: dict[bytes, Clause] = {}
        self._sets: dict[tuple[bytes, bytes], Clause] = {}

    def bit(self, atom: Atom) -> int:
        """0 for an atom that never holds."""
        number = self._numbers.get(atom, -1)
        return 0 if number < 0 else 1 << number

    def new_bit(self, atom: Atom) -> int:
        if atom not in self._numbers:
            self._numbers[atom] = len(self.atoms)
            self.atoms.append(atom)
        return self.bit(atom)

    def clause(self, true: int, free: int = 0) -> Clause:
        key = packed(true)
        found = self._sets.get((key, packed(free))) if free else self._states.get(key)
        if found is None:
            found = Clause(true, free)
            if free:
                self._sets[key, packed(free)] = found
            else:
                self._states[key] = found
        return found

    def after(self, clause: Clause, change: Change) -> Clause | None:
        """Assert the precondition, delete, add, and free what possibly changes."""
        true, free = clause.true, clause.free
        needs, forbids = change.needs, change.forbids
        if needs & (true | free) != needs or forbids & (true | needs):
            return None
        if free:
            free &= ~(needs | forbids | change.adds | change.deletes)
            true |= needs
        true = true & ~change.deletes | change.adds
        if change.may_add or change.may_delete:
            free |= change.may_add & ~true | change.may_delete & true
            true &= ~free
        return self.clause(true, free)


@final
class Within(View):
    """Shows a join the fluent literals that hold in some state of a clause, or else in all."""

    def __init__(self, facts: Facts, clauses: Clauses, clause: Clause, in_all: bool) -> None:
        super().__init__(facts)
        self._clauses = clauses
        some, every = clause.true | clause.free, clause.true
        self._true = every if in_all else some
        self._not_false = some if in_all else every

    def matching(self, index: Index, key: Atom) -> list[Atom]:
        if not index.is_fluent:
            return super().matching(index, key)
        bits = index.masks.get(key, -1)
        if bits < 0:
            bits = 0
            for atom in super().matching(index, key):
                bits |= self._clauses.bit(atom)
            index.masks[key] = bits
        return [self._clauses.atoms[it] for it in numbers_in(bits & self._true)]

    def allows_fluent(self, atom: Atom, holds: bool) -> bool:
        if holds:
            return self._clauses.bit(atom) & self._true != 0
        return self._clauses.bit(atom) & self._not_false == 0
