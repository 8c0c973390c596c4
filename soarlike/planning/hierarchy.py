"""High-level actions as they were written: their refinements, and their descriptions."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.errors import Place
from soarlike.planning.model import Atom, Literal, Parameter, Problem, is_variable

# What the goal asks for is static, under predicates that begin with this.
GOAL = "goal*"


def goal_facts(problem: Problem) -> list[Atom]:
    """The static atoms that (:goal ATOM) tests: one for each ground atom that the goal asks for."""
    asked = [atom for atom, holds in problem.goal if holds and not any(map(is_variable, atom))]
    return [(GOAL + atom[0], *atom[1:]) for atom in dict.fromkeys(asked)]


class Forall(NamedTuple):
    """Literals for all the values of some variables that meet a static condition."""

    parameters: tuple[Parameter, ...]
    condition: tuple[Literal, ...]
    literals: tuple[Literal, ...]


class Formula(NamedTuple):
    literals: tuple[Literal, ...] = ()
    foralls: tuple[Forall, ...] = ()
    # Whether the problem's goal must hold too.
    wants_goal: bool = False

    def and_also(self, other: Formula) -> Formula:
        wants_goal = self.wants_goal or other.wants_goal
        return Formula(self.literals + other.literals, self.foralls + other.foralls, wants_goal)


class Cost(NamedTuple):
    """A number, a function's value, arithmetic on operands, or a sum of its operand."""

    operation: str
    place: Place | None = None
    number: int = 0
    function: Atom = ()
    operands: tuple[Cost, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    condition: tuple[Literal, ...] = ()

    def has_sums(self) -> bool:
        return self.operation == "sum" or any(it.has_sums() for it in self.operands)


class Case(NamedTuple):
    """One case of an NCSTRIPS description. Its precondition includes its action's."""

    place: Place
    parameters: tuple[Parameter, ...]
    precondition: Formula
    effect: Formula = Formula()
    possibly: Formula = Formula()
    changes_anything: bool = False
    cost: Cost = Cost("number")


class Refinement(NamedTuple):
    """Its precondition includes its action's."""

    name: str
    parameters: tuple[Parameter, ...]
    precondition: Formula
    steps: tuple[Atom, ...]
    # What the steps' own preconditions ask of the state in which the first begins.
    implied: tuple[Literal, ...]


class Hla(NamedTuple):
    name: str
    place: Place
    parameters: tuple[Parameter, ...]
    precondition: Formula
    refinements: tuple[Refinement, ...] = ()
    optimistic: tuple[Case, ...] = ()
    pessimistic: tuple[Case, ...] = ()

    def is_exact(self) -> bool:
        """Whether its two descriptions agree on every set of states, which a sum does not."""
        has_sums = any(it.cost.has_sums() for it in self.optimistic)
        return self.optimistic == self.pessimistic and not has_sums

    def vacuous(self) -> tuple[Case, ...]:
        """The optimistic description that says nothing: any state may follow, at no cost."""
        return (Case(self.place, (), self.precondition, changes_anything=True),)


class Hierarchy(NamedTuple):
    top: Atom
    hlas: dict[str, Hla]

    def without_descriptions(self) -> Hierarchy:
        bare = [it._replace(optimistic=it.vacuous(), pessimistic=()) for it in self.hlas.values()]
        return Hierarchy(self.top, {it.name: it for it in bare})
