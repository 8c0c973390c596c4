"""Agents that are shown a position and a deadline, and whose one move a simulator judges."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from random import Random
from typing import Any, Generic, TypeVar

from soarlike.agent import Agent
from soarlike.worlds import puzzles

State = TypeVar("State", bound=Hashable)

_CELLS = (11, 12, 13, 21, 22, 23, 31, 32, 33)
_HOME = ("1", "2", "3", "4", "5", "6", "7", "8", "blank")
_NEAREST, _FURTHEST = 4, 12
_TILE_RULES = """
source eight-puzzle
source look-ahead-anytime
chunk never

sp {eight-puzzle*problem
   (state <s> ^io.input-link <in>)
   (<in> ^board <start> ^wanted <problem>)
-->
   (<s> ^start <start> ^problem <problem>)}

sp {eight-puzzle*apply*send
   (state <s> ^operator.move <move> ^io.output-link <out>)
-->
   (<out> ^action.name <move>)}
"""


class Mover(ABC, Generic[State]):
    """The agent forgets everything before each position, so all that it knows is from this turn."""

    def __init__(self, rules: str) -> None:
        self.agent = Agent(seed=0)
        self.agent.command(rules)

    @abstractmethod
    def positions(self) -> list[State]: ...

    @abstractmethod
    def shown(self, position: State) -> dict[str, Any]: ...

    @abstractmethod
    def is_optimal(self, position: State, move: str) -> bool:
        """Raises `KeyError` for a move that is not legal."""

    def sample(self, count: int, seed: int) -> list[State]:
        return Random(seed).choices(self.positions(), k=count)

    def move(self, position: State, deadline: int) -> str:
        self.agent.command("soar init")
        return str(self.agent.step(self.shown(position) | {"deadline": deadline})["action"]["name"])

    def quality(self, position: State, deadline: int) -> float:
        return float(self.is_optimal(position, self.move(position, deadline)))


class Tiles(Mover[tuple[str, ...]]):
    """Look-ahead, on boards of the eight puzzle that are 4 to 12 moves from home."""

    def __init__(self) -> None:
        super().__init__(_TILE_RULES)
        self._distances: dict[tuple[str, ...], int] = {_HOME: 0}
        for distance in range(1, _FURTHEST + 1):
            for board in [it for it, far in self._distances.items() if far == distance - 1]:
                for after in _slides(board).values():
                    self._distances.setdefault(after, distance)

    def positions(self) -> list[tuple[str, ...]]:
        return [it for it, distance in self._distances.items() if distance >= _NEAREST]

    def shown(self, position: tuple[str, ...]) -> dict[str, Any]:
        return {"board": _by_cell(position), "wanted": _by_cell(_HOME)}

    def is_optimal(self, position: tuple[str, ...], move: str) -> bool:
        return self._distances.get(_slides(position)[move]) == self._distances[position] - 1


def _by_cell(board: tuple[str, ...]) -> dict[int, int | str]:
    return {at: int(it) if it.isdigit() else it for at, it in zip(_CELLS, board, strict=True)}


def _slides(board: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    blank = _CELLS[board.index("blank")]
    beside = [it for at, it in zip(_CELLS, board, strict=True) if abs(at - blank) in (1, 10)]
    return {
        f"Slide {tile}.": tuple({tile: "blank", "blank": tile}.get(it, it) for it in board)
        for tile in beside
    }


class Planner(Mover[Hashable]):
    """Online search, from any state of a bundled problem that has a way to the goal."""

    def __init__(self, problem: str) -> None:
        puzzle = puzzles.named(problem)
        assert puzzle is not None
        super().__init__(f"pddl {puzzle.domain} {problem} {puzzle.domain} --online")
        self._puzzle = puzzle

    @cached_property
    def _to_goal(self) -> dict[Hashable, float]:
        from scipy.sparse import dok_array
        from scipy.sparse.csgraph import dijkstra

        numbers = {state: at for at, state in enumerate(self._puzzle.distances())}
        backwards = dok_array((len(numbers), len(numbers)))
        for state, at in numbers.items():
            for after, cost in self._puzzle.moves(state).values():
                backwards[numbers[after], at] = cost
        goals = [at for state, at in numbers.items() if self._puzzle.is_solved(state)]
        costs = dijkstra(backwards.tocsr(), indices=goals, min_only=True)
        return dict(zip(numbers, costs.tolist(), strict=True))

    def positions(self) -> list[Hashable]:
        return [it for it, cost in self._to_goal.items() if 0 < cost < float("inf")]

    def shown(self, position: Hashable) -> dict[str, Any]:
        return {"step": 0} | {f"({it})": 1 for it in self._puzzle.atoms(position)}

    def is_optimal(self, position: Hashable, move: str) -> bool:
        after, cost = self._puzzle.moves(position)[move]
        return bool(cost + self._to_goal[after] == self._to_goal[position])
