"""A robot fetches gifts and takes them to two recipients, while a thief wanders the same grid.

Cells are (row, column), from the north-west corner. The robot and the thief move at once, so they
can pass through one another.
"""

import itertools
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Final, NamedTuple

import gymnasium
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from soarlike.worlds import guards
from soarlike.worlds.atlas import Atlas, Cell
from soarlike.worlds.solving import Moves, best_values

SIZE: Final = 5
WALLS: Final = ((0, 1), (0, 4), (2, 0), (3, 3))
CELLS: Final = tuple(it for it in itertools.product(range(SIZE), range(SIZE)) if it not in WALLS)
SOURCE: Final = (4, 2)
RECIPIENT_A: Final = (0, 2)
RECIPIENT_B: Final = (3, 4)
HEADINGS: Final = {"north": (-1, 0), "south": (1, 0), "east": (0, 1), "west": (0, -1)}
STEP_REWARD, DELIVERY_REWARD, THEFT_REWARD = -1, 10, -10

_ACTIONS: Final = range(len(HEADINGS))
_LANDMARKS: Final = {SOURCE: "J", RECIPIENT_A: "A", RECIPIENT_B: "B"}
# Far more sweeps than the values need to settle.
_HORIZON: Final = 10_000


class State(NamedTuple):
    """Everything that the future depends on. The defaults are the start of an episode."""

    robot: Cell = (1, 1)
    thief: Cell = (2, 3)
    loaded: bool = False
    served_a: bool = False
    served_b: bool = False


def transition(state: State, action: int, thief_action: int) -> tuple[State, int, bool]:
    """Return the next state, the reward, and whether both recipients now have their gifts."""
    robot, thief = _moved(state.robot, action), _moved(state.thief, thief_action)
    loaded = state.loaded or robot == SOURCE
    served_a = state.served_a or (loaded and robot == RECIPIENT_A)
    served_b = state.served_b or (loaded and robot == RECIPIENT_B)
    deliveries = served_a + served_b - state.served_a - state.served_b
    is_over = served_a and served_b
    is_robbed = loaded and robot == thief and not is_over
    reward = STEP_REWARD + DELIVERY_REWARD * deliveries + THEFT_REWARD * is_robbed
    return State(robot, thief, loaded and not is_robbed, served_a, served_b), reward, is_over


@cache
def _moved(cell: Cell, action: int) -> Cell:
    down, right = list(HEADINGS.values())[action]
    target = (cell[0] + down, cell[1] + right)
    return target if target in CELLS else cell


@cache
def solve() -> dict[State, float]:
    """Return the best expected return from each state in which the episode is not over."""
    flags = (False, True)
    states = itertools.starmap(State, itertools.product(CELLS, CELLS, flags, flags, flags))
    table = {it: _moves(it) for it in states if not (it.served_a and it.served_b)}
    return best_values(table, _HORIZON)


def _moves(state: State) -> Moves[State]:
    chance = 1 / len(_ACTIONS)
    return {own: [(chance, *transition(state, own, it)) for it in _ACTIONS] for own in _ACTIONS}


class GiftsEnv(gymnasium.Env[dict[str, int], int]):
    """The gifts-and-thief grid. It has no time limit, and `action_labels` names its actions."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium does not declare it a ClassVar)
        "render_modes": ["ansi"],
        "render_fps": 4,
    }
    action_labels: ClassVar[Sequence[str]] = tuple(HEADINGS)

    def __init__(self, *, render_mode: str | None = None) -> None:
        guards.check_render_mode(render_mode, self.metadata)
        self.render_mode = render_mode
        corner = (SIZE - 1, SIZE - 1)
        highest = _observe(State(corner, corner, True, True, True))
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            [(name, spaces.Discrete(value + 1)) for name, value in highest.items()]
        )
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(_ACTIONS))
        self.spec = EnvSpec(
            "soarlike/Gifts", f"{__name__}:GiftsEnv", kwargs={"render_mode": render_mode}
        )
        self._state: State | None = None

    def optimal_return(self) -> float:
        """Return the best expected return of an episode."""
        return solve()[State()]

    def atlas(self) -> Atlas:
        """Return a map for each leg of the round, with the thief at its starting cell."""
        legs = {
            "Empty-handed": State(),
            "Loaded": State(loaded=True),
            "Loaded, B served": State(loaded=True, served_b=True),
        }
        views = {
            title: {_on_map(it): state._replace(robot=it) for it in CELLS}
            for title, state in legs.items()
        }
        arrows = {name: (right, -down) for name, (down, right) in HEADINGS.items()}
        names = {**_LANDMARKS, State().thief: "thief"}
        return Atlas(views, arrows, landmarks={_on_map(it): name for it, name in names.items()})

    def scene(self) -> Atlas:
        """Return one map, of the present moment with the robot put in each cell in turn."""
        if (now := self._state) is None:
            raise guards.no_episode("scene")
        return self.atlas()._replace(
            views={"This load and thief": {_on_map(it): now._replace(robot=it) for it in CELLS}},
            landmarks={_on_map(it): name for it, name in _LANDMARKS.items()},
            pieces={"robot": _on_map(now.robot), "thief": _on_map(now.thief)},
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, int], dict[str, Any]]:
        """Begin an episode at the usual start, or at the `State` in ``options["start"]``."""
        if unknown := [name for name in options or () if name != "start"]:
            raise ValueError(f"unknown option {unknown[0]!r}: reset() takes only 'start'")
        start = options["start"] if options else State()
        if options and not (isinstance(start, State) and start in solve()):
            raise ValueError(f"a start is a State on free cells, with a gift to give: {start!r}")
        super().reset(seed=seed)
        self._state = start
        return _observe(start), {}

    def step(self, action: int) -> tuple[dict[str, int], int, bool, bool, dict[str, Any]]:
        """Move the robot, and the thief at random. The second delivery terminates."""
        state = self._state
        if state is None or (state.served_a and state.served_b):
            raise guards.no_episode("step")
        if not (action in _ACTIONS if type(action) is int else self.action_space.contains(action)):
            raise guards.no_such_action(action, HEADINGS)
        thief_action = int(self.np_random.random() * len(_ACTIONS))
        self._state, reward, is_over = transition(state, int(action), thief_action)
        return _observe(self._state), reward, is_over, False, {}

    def render(self) -> Any:
        """Return the grid as text. The robot is R when loaded, and a served recipient is gone."""
        if self.render_mode is None:
            return None
        if (state := self._state) is None:
            raise guards.no_episode("render")
        served = {RECIPIENT_A: state.served_a, RECIPIENT_B: state.served_b}
        marks = dict.fromkeys(WALLS, "#")
        marks |= {cell: name for cell, name in _LANDMARKS.items() if not served.get(cell)}
        marks |= {state.thief: "T"} | {state.robot: "R" if state.loaded else "r"}
        side = range(SIZE)
        return "".join(" ".join(marks.get((row, it), ".") for it in side) + "\n" for row in side)


def _observe(state: State) -> dict[str, int]:
    return {
        "row": state.robot[0],
        "column": state.robot[1],
        "thief-row": state.thief[0],
        "thief-column": state.thief[1],
        "loaded": int(state.loaded),
        "served-a": int(state.served_a),
        "served-b": int(state.served_b),
    }


def _on_map(cell: Cell) -> Cell:
    return cell[1], SIZE - 1 - cell[0]
