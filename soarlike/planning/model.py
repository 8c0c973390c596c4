"""A PDDL domain and problem as they were written, with their variables."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.errors import Place

# A predicate, function or action, and then its arguments. A variable begins with ?.
Atom = tuple[str, ...]

OBJECT = "object"
EQUALS = "="


class Literal(NamedTuple):
    atom: Atom
    holds: bool = True


class Parameter(NamedTuple):
    name: str
    # It ranges over the objects that have any of these types.
    types: tuple[str, ...]


class Action(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    precondition: tuple[Literal, ...]
    effect: tuple[Literal, ...]
    # The cost is a number, and the values of these functions.
    fixed_cost: int
    costs: tuple[Atom, ...]


class Domain(NamedTuple):
    name: str
    supertypes: dict[str, list[str]]
    constants: list[Parameter]
    predicates: dict[str, tuple[Parameter, ...]]
    functions: dict[str, tuple[Parameter, ...]]
    actions: list[Action]
    # Objects that the actions name, and that are left for the problem to declare.
    awaited: dict[str, Place]


class Problem(NamedTuple):
    name: str
    domain: Domain
    # The objects of each type, those of its subtypes included.
    members: dict[str, list[str]]
    facts: list[Atom]
    numbers: dict[Atom, int]
    goal_parameters: tuple[Parameter, ...]
    goal: tuple[Literal, ...]
    # Without a metric, every action costs 1.
    has_costs: bool
    # Predicates that the world may change of its own accord.
    changing: tuple[str, ...] = ()

    def fluents(self) -> set[str]:
        """The predicates whose atoms may change. All others are static."""
        changed = {it.atom[0] for action in self.domain.actions for it in action.effect}
        return changed.union(self.changing)

    def objects(self, types: tuple[str, ...]) -> list[str]:
        return list(dict.fromkeys(it for kind in types for it in self.members[kind]))


def is_variable(term: str) -> bool:
    return term.startswith("?")


def written(atom: Atom) -> str:
    return f"({' '.join(atom)})"
