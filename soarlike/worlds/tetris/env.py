"""Tetris as a Gymnasium world, in which one action places one piece."""

from collections.abc import Sequence
from typing import Any, ClassVar, Final

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import InvalidAction
from numpy.typing import NDArray

from soarlike.worlds import guards
from soarlike.worlds.tetris import drawing, solver
from soarlike.worlds.tetris.board import FEATURES, PIECES, Placement, Well

Observation = dict[str, Any]

_TURNS: Final = 4
# Every piece must have room on the empty board, or a game could end before its first step.
_SHORTEST_SIDE: Final = 4


class TetrisEnv(gymnasium.Env[Observation, int]):
    """The action `turn-1-column-3` turns the piece clockwise once, and drops it in column 3.

    The reward is the lines cleared. The game ends when a piece has no room, or at an action that
    the mask forbids. The observation has the features of each placement, by its action's name.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium does not declare it a ClassVar)
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 4,
    }
    observation_labels: ClassVar[dict[str, Sequence[str]]] = {"piece": tuple(PIECES)}

    def __init__(
        self, width: int = 10, height: int = 20, *, render_mode: str | None = None
    ) -> None:
        guards.check_render_mode(render_mode, self.metadata)
        self.render_mode = render_mode
        self.well = Well(
            whole("width", width, _SHORTEST_SIDE), whole("height", height, _SHORTEST_SIDE)
        )
        self.action_labels = self._labels()
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(self.action_labels))
        self.observation_space: spaces.Space[Any] = self._space()
        self.spec = EnvSpec(
            f"soarlike/{type(self).__name__.removesuffix('Env')}",
            f"{type(self).__module__}:{type(self).__name__}",
            kwargs={"width": width, "height": height, "render_mode": render_mode},
        )
        self._board = self._lines = self._placed = 0
        self._piece: int | None = None
        # By action. It is empty when no game is under way.
        self._placements: dict[int, Placement] = {}

    def optimal_return(self) -> float | None:
        """Return the most lines that can be expected, if the board is small enough to solve."""
        width, height = self.well.width, self.well.height
        return solver.solve(width, height)[0] if width * height <= solver.MOST_CELLS else None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin on an empty board. The seed alone decides the pieces, however they are played."""
        if options:
            raise ValueError(f"unknown option {next(iter(options))!r}: reset() takes none")
        super().reset(seed=seed)
        self._board = self._lines = self._placed = 0
        self._draw_piece()
        return self._observe(), {}

    def step(self, action: int) -> tuple[Observation, int, bool, bool, dict[str, Any]]:
        """Take an action, and return the lines that it clears as the reward."""
        if not self._placements:
            raise guards.no_episode("step")
        count = len(self.action_labels)
        if not (0 <= action < count if type(action) is int else self.action_space.contains(action)):
            raise InvalidAction(f"the actions are 0 to {count - 1}; got {action!r}")
        before = self._lines
        self._take(int(action))
        return self._observe(), self._lines - before, not self._placements, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is allowed."""
        mask = np.zeros(len(self.action_labels), dtype=bool)
        mask[list(self._placements)] = True
        return mask

    def render(self) -> Any:
        """Return the board, with the piece above it, as text or as an RGB picture."""
        if self.render_mode is None:
            return None
        if self._piece is None:
            raise guards.no_episode("render")
        draw = drawing.text if self.render_mode == "ansi" else drawing.picture
        notes = self._notes() + ([] if self._placements else ["game over"])
        return draw(self.well.rows(self._board), list(PIECES)[self._piece], notes)

    def _take(self, action: int) -> None:
        if (placement := self._placements.get(action)) is None:
            self._placements = {}
            return
        self._board = placement.board
        self._lines += placement.lines
        self._placed += 1
        self._draw_piece()

    def _draw_piece(self) -> None:
        self._piece = int(self.np_random.random() * len(PIECES))
        placements = self.well.placements(self._board, self._piece)
        self._placements = {it.move.number: it for it in placements}

    def _notes(self) -> list[str]:
        return [f"lines {self._lines}", f"pieces {self._placed}"]

    def _labels(self) -> list[str]:
        columns = range(self.well.width)
        return [f"turn-{turns}-column-{x}" for turns in range(_TURNS) for x in columns]

    def _space(self) -> spaces.Dict:
        width, height = self.well.width, self.well.height
        # No feature passes what a board of nothing but wells would have.
        features = spaces.Dict([(it, spaces.Discrete(width * height**2 + 1)) for it in FEATURES])
        return spaces.Dict(
            piece=spaces.Discrete(len(PIECES)),
            board=spaces.MultiBinary((height, width)),
            placements=spaces.Dict([(name, features) for name in self.action_labels]),
        )

    def _observe(self) -> Observation:
        placements = {name: dict.fromkeys(FEATURES, 0) for name in self.action_labels}
        for action, placement in self._placements.items():
            features = zip(FEATURES, placement.features(), strict=True)
            placements[self.action_labels[action]].update(features)
        board = np.array(self.well.rows(self._board), dtype=np.int8)
        return {"piece": self._piece, "board": board, "placements": placements}


def whole(name: str, value: object, least: int) -> int:
    """Return an argument that must be a whole number."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} is a whole number from {least}; got {value!r}")
    return int(value)
