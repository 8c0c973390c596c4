"""A puzzle as a Gymnasium world."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction
from numpy.typing import NDArray

from soarlike.worlds import guards
from soarlike.worlds.puzzles.puzzle import Puzzle

DEAD_END_REWARD = -1000


class PuzzleEnv(gymnasium.Env[dict[str, int], int]):
    """The observation has a 0 or 1 for each atom, by a key such as `(on a b)`.

    The reward is minus the action's cost. An action that is not legal costs 1 and does nothing.
    With the chance `slip`, the world takes a legal action at random in place of the one given.
    An episode ends at the goal, or at a heavy loss where no action is legal.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium does not declare it a ClassVar)
        "render_modes": ["ansi"],
        "render_fps": 4,
    }

    def __init__(
        self, puzzle: Puzzle[Any], *, slip: float = 0, render_mode: str | None = None
    ) -> None:
        guards.check_render_mode(render_mode, self.metadata)
        if not 0 <= slip <= 1:
            raise ValueError(f"slip is a chance, from 0 to 1; got {slip!r}")
        atoms, self.action_labels = puzzle.vocabulary()
        if puzzle.is_solved(puzzle.start) or not puzzle.moves(puzzle.start):
            raise ValueError("there is nothing to do at the start, so there can be no episode")
        self.puzzle = puzzle
        self.render_mode = render_mode
        self._slip = slip
        self._blank = {f"({it})": 0 for it in atoms}
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            [(it, spaces.Discrete(2)) for it in self._blank]
        )
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(self.action_labels))
        self._state = puzzle.start
        self._moves: dict[str, tuple[Any, int]] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        """Begin an episode at the puzzle's start."""
        if options:
            raise ValueError(f"unknown option {next(iter(options))!r}: reset() takes none")
        super().reset(seed=seed)
        return self._enter(self.puzzle.start), {}

    def step(self, action: int) -> tuple[dict[str, int], int, bool, bool, dict[str, Any]]:
        if not self._moves:
            raise guards.no_episode("step")
        if not self.action_space.contains(action):
            raise InvalidAction(
                f"the actions are 0 to {len(self.action_labels) - 1}; got {action!r}"
            )
        name = self.action_labels[action]
        if self._slip and self.np_random.random() < self._slip:
            name = sorted(self._moves)[self.np_random.integers(len(self._moves))]
        state, cost = self._moves.get(name, (self._state, 1))
        observation = self._enter(state)
        is_stuck = not (self._moves or self.puzzle.is_solved(state))
        return observation, DEAD_END_REWARD * is_stuck - cost, not self._moves, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        return np.array([it in self._moves for it in self.action_labels])

    def render(self) -> Any:
        """Return the atoms that hold, one to a line."""
        atoms = sorted(self.puzzle.atoms(self._state))
        return None if self.render_mode is None else "".join(f"({it})\n" for it in atoms)

    def _enter(self, state: Any) -> dict[str, int]:
        self._state = state
        self._moves = {} if self.puzzle.is_solved(state) else self.puzzle.moves(state)
        return self._blank | {f"({it})": 1 for it in self.puzzle.atoms(state)}
