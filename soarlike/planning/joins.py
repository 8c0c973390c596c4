"""Finds the values of variables that satisfy a conjunction of literals."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from soarlike.planning.limits import Limits
from soarlike.planning.model import EQUALS, Atom, Literal, Parameter, Problem, is_variable

# A value for each slot of a scope.
Values = list[str]

_NO_ATOMS: Final[list[Atom]] = []
_STEPS_BETWEEN_CHECKS: Final = 512


@final
class Index:
    """The atoms of one predicate, by their arguments at some positions."""

    def __init__(self, positions: list[int], is_fluent: bool) -> None:
        self.positions = positions
        self.is_fluent = is_fluent
        self.atoms: dict[Atom, list[Atom]] = {}
        # For a view to keep the same lists as sets of bits.
        self.masks: dict[Atom, int] = {}

    def add(self, atom: Atom) -> None:
        self.atoms.setdefault(tuple([atom[it] for it in self.positions]), []).append(atom)


@final
class Facts:
    """The static atoms that hold, and the fluent ones that ever may."""

    def __init__(self, problem: Problem, limits: Limits) -> None:
        self.problem = problem
        self.limits = limits
        self.fluents = problem.fluents()
        self.known: set[Atom] = set()
        self._by_predicate: dict[str, list[Atom]] = {}
        self._indexes: dict[str, list[Index]] = {}
        self._members: dict[tuple[str, ...], dict[str, None]] = {}

    def add(self, atom: Atom) -> None:
        self.known.add(atom)
        self._by_predicate.setdefault(atom[0], []).append(atom)
        for index in self._indexes.setdefault(atom[0], []):
            index.add(atom)

    def index(self, predicate: str, positions: list[int]) -> Index:
        indexes = self._indexes.setdefault(predicate, [])
        for index in indexes:
            if index.positions == positions:
                return index
        index = Index(positions, predicate in self.fluents)
        for atom in self._by_predicate.get(predicate, _NO_ATOMS):
            index.add(atom)
        indexes.append(index)
        return index

    def members(self, types: tuple[str, ...]) -> dict[str, None]:
        if types not in self._members:
            self._members[types] = dict.fromkeys(self.problem.objects(types))
        return self._members[types]


class View:
    """Which facts a join sees. This one lets any fluent atom that is known be true or false."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def matching(self, index: Index, key: Atom) -> list[Atom]:
        return index.atoms.get(key, _NO_ATOMS)

    def allows_fluent(self, atom: Atom, holds: bool) -> bool:
        return not holds or atom in self.facts.known


@final
class Pattern:
    """A literal whose predicate and arguments are slots."""

    def __init__(self, slots: list[int], holds: bool, is_fluent: bool, is_equality: bool) -> None:
        self.slots = slots
        self.holds = holds
        self.is_fluent = is_fluent
        self.is_equality = is_equality

    def fill(self, values: Values) -> Atom:
        return tuple([values[it] for it in self.slots])

    def is_allowed(self, values: Values, view: View) -> bool:
        if self.is_equality:
            return (values[self.slots[1]] == values[self.slots[2]]) == self.holds
        if self.is_fluent:
            return view.allows_fluent(self.fill(values), self.holds)
        return (self.fill(values) in view.facts.known) == self.holds


@final
class Scope:
    """Gives a slot to each variable and constant. The first parameters get the first slots."""

    def __init__(self, facts: Facts, parameters: Sequence[Parameter]) -> None:
        self.facts = facts
        # The constants in their slots, ready for the variables' values.
        self.blank: Values = []
        self.ranges: dict[int, dict[str, None]] = {}
        self._slots: dict[str, int] = {}
        self.declare(parameters)

    def declare(self, parameters: Sequence[Parameter]) -> list[int]:
        """A name that is declared again has a new slot in the patterns that follow."""
        slots = []
        for name, types in parameters:
            self._slots[name] = slot = len(self.blank)
            self.ranges[slot] = self.facts.members(types)
            self.blank.append("")
            slots.append(slot)
        return slots

    def pattern(self, atom: Atom, holds: bool = True) -> Pattern:
        for term in atom:
            if term not in self._slots:
                assert not is_variable(term)
                self._slots[term] = len(self.blank)
                self.blank.append(term)
        slots = [self._slots[it] for it in atom]
        return Pattern(slots, holds, atom[0] in self.facts.fluents, atom[0] == EQUALS)

    def patterns(self, literals: Sequence[Literal]) -> list[Pattern]:
        return [self.pattern(atom, holds) for atom, holds in literals]


@final
class Stage:
    """Binds some variables to the arguments of one atom, and checks what then can be checked."""

    def __init__(self, scope: Scope, slots: list[int], unbound: list[int], index: Index) -> None:
        self.index = index
        self.key = [slots[it] for it in index.positions]
        self.checks: list[Pattern] = []
        self._binds = [(slots.index(it), it, scope.ranges[it]) for it in unbound if it in slots]
        self._repeats = [
            (at, it) for at, it in enumerate(slots) if it in unbound and slots.index(it) < at
        ]

    def binds(self, atom: Atom, values: Values, view: View) -> bool:
        for position, slot, members in self._binds:
            value = atom[position]
            if value not in members:
                return False
            values[slot] = value
        for position, slot in self._repeats:
            if atom[position] != values[slot]:
                return False
        for check in self.checks:
            if not check.is_allowed(values, view):
                return False
        return True


@final
class Join:
    """With a `seed`, the join begins from an atom that is given for that pattern.

    `in_a_state` says that views will show only the few fluent atoms of one state.
    """

    def __init__(
        self,
        scope: Scope,
        variables: list[int],
        patterns: list[Pattern],
        in_a_state: bool,
        seed: Pattern | None = None,
    ) -> None:
        self._scope = scope
        self._in_a_state = in_a_state
        self._steps = 0
        unbound = list(variables)
        self._checks = [it for it in patterns if _is_bound(it, unbound)]
        self._stages: list[Stage] = []
        waiting = [it for it in patterns if not _is_bound(it, unbound)]
        while unbound:
            pattern = seed if seed is not None and not self._stages else None
            pattern = pattern or self._narrowest(waiting, unbound)
            slots = [-1, unbound[0]] if pattern is None else pattern.slots
            index = self._range(unbound[0]) if pattern is None else self._index(pattern, unbound)
            stage = Stage(scope, slots, unbound, index)
            unbound = [it for it in unbound if it not in slots]
            stage.checks = [it for it in waiting if it is not pattern and _is_bound(it, unbound)]
            waiting = [it for it in waiting if not _is_bound(it, unbound)]
            self._stages.append(stage)

    def _range(self, slot: int) -> Index:
        index = Index([], False)
        for name in self._scope.ranges[slot]:
            index.add(("", name))
        return index

    def _index(self, pattern: Pattern, unbound: list[int]) -> Index:
        positions = [at for at, it in enumerate(pattern.slots) if at and it not in unbound]
        return self._scope.facts.index(self._scope.blank[pattern.slots[0]], positions)

    def _narrowest(self, patterns: list[Pattern], unbound: list[int]) -> Pattern | None:
        best: Pattern | None = None
        fewest = 0.0
        for it in patterns:
            if it.holds and not it.is_equality:
                matches = self._matches(it, unbound)
                if best is None or matches < fewest:
                    best, fewest = it, matches
        return best

    def _matches(self, pattern: Pattern, unbound: list[int]) -> float:
        """How many atoms a pattern may be expected to match."""
        if not pattern.is_fluent:
            groups = self._index(pattern, unbound).atoms
            return sum([len(it) for it in groups.values()]) / max(1, len(groups))
        matches = 1.0
        for slot in pattern.slots:
            if slot in unbound:
                matches *= 1.5 if self._in_a_state else float(len(self._scope.ranges[slot]))
        return matches

    def solve(self, values: Values, view: View, seed: Atom | None = None) -> list[Values]:
        """Every way to complete `values`, which is written over in the search."""
        found: list[Values] = []
        for check in self._checks:
            if not check.is_allowed(values, view):
                return found
        if seed is None:
            self._extend(0, values, view, found)
            return found
        first = self._stages[0]
        if [seed[it] for it in first.index.positions] == [values[it] for it in first.key]:
            if first.binds(seed, values, view):
                self._extend(1, values, view, found)
        return found

    def _extend(self, depth: int, values: Values, view: View, found: list[Values]) -> None:
        if depth == len(self._stages):
            found.append(values.copy())
            return
        stage = self._stages[depth]
        for atom in view.matching(stage.index, tuple([values[it] for it in stage.key])):
            self._steps += 1
            if self._steps % _STEPS_BETWEEN_CHECKS == 0:
                view.facts.limits.check()
            if stage.binds(atom, values, view):
                self._extend(depth + 1, values, view, found)


def _is_bound(pattern: Pattern, unbound: list[int]) -> bool:
    for slot in pattern.slots:
        if slot in unbound:
            return False
    return True
