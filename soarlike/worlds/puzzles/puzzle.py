"""A deterministic world that speaks in PDDL's atoms and actions, and runs without a planner."""

import heapq
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

State = TypeVar("State", bound=Hashable)


class Puzzle(ABC, Generic[State]):
    start: State

    @abstractmethod
    def moves(self, state: State) -> dict[str, tuple[State, int]]:
        """The next state and the cost of each legal action, by a name such as `(stack a b)`."""

    @abstractmethod
    def is_solved(self, state: State) -> bool: ...

    @abstractmethod
    def atoms(self, state: State) -> list[str]:
        """The atoms that hold, such as `on a b`, leaving out those that never change."""

    def vocabulary(self) -> tuple[list[str], list[str]]:
        """Every atom that can hold, and every action that can be legal."""
        states = self.distances()
        atoms = {atom for state in states for atom in self.atoms(state)}
        return sorted(atoms), sorted({move for state in states for move in self.moves(state)})

    def distances(self) -> dict[State, int]:
        """The least cost of reaching each state."""
        found: dict[State, int] = {}
        states, queue = [self.start], [(0, 0)]
        while queue:
            distance, number = heapq.heappop(queue)
            if states[number] not in found:
                found[states[number]] = distance
                for after, cost in self.moves(states[number]).values():
                    heapq.heappush(queue, (distance + cost, len(states)))
                    states.append(after)
        return found

    def replay(self, plan: Iterable[str]) -> int:
        """The cost of a plan. Raises `ValueError` unless it is legal and solves the puzzle."""
        state, total = self.start, 0
        for number, action in enumerate(plan, 1):
            if action not in (moves := self.moves(state)):
                raise ValueError(f"action {number}, {action}, is not legal")
            state, cost = moves[action]
            total += cost
        if not self.is_solved(state):
            raise ValueError("the plan does not reach the goal")
        return total


class PddlPuzzle(Puzzle[State]):
    """A puzzle that one of the bundled domains describes."""

    domain: str
    has_costs = False

    @abstractmethod
    def objects(self) -> dict[str, Sequence[str]]:
        """The objects of each type."""

    @abstractmethod
    def goal(self) -> list[str]: ...

    def constant_facts(self) -> list[str]:
        return []

    def problem(self, name: str = "puzzle") -> str:
        """The puzzle as a PDDL problem."""
        objects = [f"{' '.join(names)} - {kind}" for kind, names in self.objects().items()]
        facts = [f"({it})" for it in self.atoms(self.start) + self.constant_facts()]
        sections = [
            f"(:domain {self.domain})",
            "(:objects\n" + textwrap.indent("\n".join(objects), "  ") + ")",
            "(:init\n" + textwrap.indent("\n".join(facts), "  ") + ")",
            f"(:goal (and {' '.join(f'({it})' for it in self.goal())}))",
            *["(:metric minimize (total-cost))"] * self.has_costs,
        ]
        return f"(define (problem {name})\n" + textwrap.indent("\n".join(sections), "  ") + ")\n"
