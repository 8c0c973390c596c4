"""Tetris with one allowance of time for the whole game, and a search that spends it.

Time is counted work: a unit is one move tried, whether or not it has room.
"""

from itertools import zip_longest
from typing import Any, Final

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from soarlike.worlds.tetris.board import PIECES, Placement, look_ahead, shortlist, work
from soarlike.worlds.tetris.env import Observation, TetrisEnv, whole

LOOK: Final = "look"
NO_MOVE: Final = "none"
_NO_BOUND: Final = 2**62


class TimedTetrisEnv(TetrisEnv):
    """Each piece's moves are scored as it arrives, and the best `breadth` make a shortlist.

    The last action, `look`, scores the shortlist again with one more piece of look-ahead. It is
    charged in advance for all the moves that it may try. The game also ends at a piece whose
    moves there is no time to score.
    """

    def __init__(
        self,
        width: int = 6,
        height: int = 7,
        *,
        time: int = 8000,
        breadth: int = 2,
        render_mode: str | None = None,
    ) -> None:
        self._breadth = whole("breadth", breadth, 2)
        super().__init__(width, height, render_mode=render_mode)
        self._limit = self._time = whole("time", time, max(map(len, self.well.moves)))
        self.look = len(self.action_labels) - 1
        assert self.spec is not None
        self.spec.kwargs |= {"time": time, "breadth": breadth}
        self._shortlist: list[Placement] = []
        self._scores: list[float] = []
        self._depth = self._look_time = 0

    def optimal_return(self) -> None:
        """The best play against the clock is not known."""

    def action_masks(self) -> NDArray[np.bool_]:
        """Any placement with room is allowed, and `look` if there is a choice and the time."""
        mask = super().action_masks()
        mask[self.look] = self._can_look()
        return mask

    def _can_look(self) -> bool:
        return len(self._placements) > 1 and self._look_time <= self._time

    def _take(self, action: int) -> None:
        if action == self.look and self._can_look():
            self._time -= self._look_time
            self._score(self._depth + 1)
        else:
            super()._take(action)

    def _draw_piece(self) -> None:
        super()._draw_piece()
        assert self._piece is not None
        if self._placed == 0:
            self._time = self._limit
        tried = len(self.well.moves[self._piece])
        if tried > self._time:
            self._placements = {}
        self._time = max(self._time - tried, 0)
        self._shortlist = shortlist(list(self._placements.values()), self._breadth)
        self._score(1)

    def _score(self, depth: int) -> None:
        well, breadth = self.well, self._breadth
        self._depth = depth
        self._scores = [look_ahead(well, it, depth, breadth) for it in self._shortlist]
        self._look_time = len(self._shortlist) * work(well, depth + 1, breadth)

    def _notes(self) -> list[str]:
        return [*super()._notes(), f"time {self._time}", f"depth {self._depth}"]

    def _labels(self) -> list[str]:
        return [*super()._labels(), LOOK]

    def _space(self) -> spaces.Dict:
        names = [*self.action_labels, NO_MOVE]
        entry = spaces.Dict(
            move=spaces.Text(max(map(len, names)), charset="".join(sorted(set("".join(names))))),
            score=spaces.Box(-_NO_BOUND, _NO_BOUND, (), np.float64),
            room=spaces.Discrete(self.well.height + 1),
        )
        parts: dict[str, spaces.Space[Any]] = {
            "piece": spaces.Discrete(len(PIECES)),
            **{it: spaces.Discrete(_NO_BOUND) for it in ("placed", "time", "depth", "look-time")},
            "shortlist": spaces.Tuple([entry] * self._breadth),
        }
        return spaces.Dict(parts)

    def _observe(self) -> Observation:
        entries = zip_longest(range(self._breadth), self._shortlist, self._scores)
        return {
            "piece": self._piece,
            "placed": self._placed,
            "time": self._time,
            "depth": self._depth,
            "look-time": self._look_time,
            "shortlist": tuple([self._entry(it, score) for _, it, score in entries]),
        }

    def _entry(self, placement: Placement | None, score: float | None) -> dict[str, Any]:
        if placement is None:
            return {"move": NO_MOVE, "score": np.array(0.0), "room": 0}
        return {
            "move": self.action_labels[placement.move.number],
            "score": np.array(score),
            "room": self.well.height - self.well.stack(placement.board),
        }
