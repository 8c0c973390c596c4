"""Any PDDL problem as a Gymnasium world."""

from __future__ import annotations

from soarlike.errors import CommandError
from soarlike.planning.limits import Limits
from soarlike.planning.loading import Model
from soarlike.planning.model import written
from soarlike.planning.reading.files import Given
from soarlike.planning.task import Task
from soarlike.worlds.puzzles.env import PuzzleEnv
from soarlike.worlds.puzzles.puzzle import Puzzle


class TaskPuzzle(Puzzle[int]):
    def __init__(self, task: Task) -> None:
        self._task = task
        self.start = task.start

    def __deepcopy__(self, _memo: object) -> TaskPuzzle:
        return self  # nothing in it changes

    def moves(self, state: int) -> dict[str, tuple[int, int]]:
        return {written(it.call): (it.apply(state), it.cost) for it in self._task.applicable(state)}

    def is_solved(self, state: int) -> bool:
        return self._task.is_goal(state)

    def atoms(self, state: int) -> list[str]:
        return [" ".join(it) for it in self._task.holding(state)]

    def vocabulary(self) -> tuple[list[str], list[str]]:
        actions = {written(it.call) for it in self._task.operators}
        return sorted(" ".join(it) for it in self._task.atoms), sorted(actions)


def pddl_world(domain: Given, problem: Given, *, slip: float = 0) -> PuzzleEnv:
    """A world whose observations are the problem's atoms, and whose actions are its actions.

    With the chance `slip`, it takes a legal action at random in place of the one given.
    """
    return world_of(Model(domain, problem, None, Limits()), slip)


def world_of(model: Model, slip: float = 0) -> PuzzleEnv:
    try:
        return PuzzleEnv(TaskPuzzle(model.task), slip=slip, render_mode="ansi")
    except ValueError as error:
        raise CommandError(f"{model.problem.name} makes no world: {error}") from None
