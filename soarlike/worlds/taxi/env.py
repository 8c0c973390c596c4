"""The taxi behind Gymnasium's interface: episodes, observations and checks on the caller."""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Any, ClassVar, Final, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from soarlike.worlds import guards
from soarlike.worlds.atlas import Atlas
from soarlike.worlds.taxi import rules, text
from soarlike.worlds.taxi.grid import CELLS, LANDMARKS, SIZE, STOPS, WALLS_EAST_OF, Cell
from soarlike.worlds.taxi.rules import RUNNING, STEP_LIMIT, TIMEOUT, Start, State, transition
from soarlike.worlds.taxi.solver import solve

Observation = dict[str, int]

_ACTION_COUNT: Final = len(rules.ACTIONS)
_CELL_LABELS: Final = (*LANDMARKS.values(), "none")
_CELL_INDEX: Final = [
    [_CELL_LABELS.index(LANDMARKS.get((x, y), "none")) for y in range(SIZE)] for x in range(SIZE)
]
_PASSENGER_INDEX: Final = {word: index for index, word in enumerate(rules.PASSENGER_PLACES)}
_DESTINATION_INDEX: Final = {word: index for index, word in enumerate(rules.DESTINATIONS)}


class BaseTaxi(gymnasium.Env[Observation, int]):
    """A taxi on a 5x5 grid that must deliver a passenger.

    Observations and actions are indices. `observation_labels` and `action_labels` give their
    words.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012 (Gymnasium does not declare it a ClassVar)
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 4,
    }
    # Where a greedy episode is given up. No start needs a quarter of this.
    greedy_steps: ClassVar[int] = 100
    action_labels: ClassVar[Sequence[str]] = rules.ACTIONS
    observation_labels: ClassVar[Mapping[str, Sequence[str]]] = MappingProxyType(
        {
            "cell": _CELL_LABELS,
            "passenger": rules.PASSENGER_PLACES,
            "destination": rules.DESTINATIONS,
            "status": rules.STATUSES,
        }
    )

    _transition: Callable[..., tuple[rules.Fields, int, int]] = staticmethod(transition)

    def __init__(self, name: str, finite_fuel: bool, arguments: dict[str, Any]) -> None:
        render_mode = arguments["render_mode"]
        guards.check_render_mode(render_mode, self.metadata)
        self.finite_fuel: Final = finite_fuel
        self.render_mode = render_mode

        sizes = {"x": SIZE, "y": SIZE, "fuel": rules.TANK + 1}
        sizes |= {name: len(labels) for name, labels in self.observation_labels.items()}
        # Given pairs rather than a dict, the space keeps their order.
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            [(name, spaces.Discrete(size)) for name, size in sizes.items()]
        )
        self.action_space: spaces.Space[Any] = spaces.Discrete(_ACTION_COUNT)
        # A spec lets Gymnasium's checker and wrappers make copies without the global registry.
        self.spec = EnvSpec(
            name, f"{type(self).__module__}:{type(self).__name__}", kwargs=arguments
        )

        self._state: rules.Fields | None = None
        self._status = RUNNING
        self._steps = 0

    def starts(self) -> Sequence[Start]:
        """Return every start that `reset` draws from, always in the same order."""
        return rules.starts(self.finite_fuel)

    def atlas(self) -> Atlas:
        """Return the maps on which to draw a policy: one journey, before and after the pickup."""
        fuels = (rules.STARTING_FUEL[-1], rules.STARTING_FUEL[0]) if self.finite_fuel else ()
        views: dict[str, dict[Cell, Start]] = {}
        for passenger, title in (
            ("red", "Waiting at red for blue"),
            (rules.ABOARD, "Aboard for blue"),
        ):
            for fuel in fuels or [rules.TANK]:
                starts = {(x, y): Start(x, y, passenger, "blue", fuel) for x, y in CELLS}
                views[f"{title}, fuel {fuel}" if fuels else title] = starts
        arrows = {rules.ACTIONS[action]: heading for action, heading in rules.HEADINGS.items()}
        return Atlas(views, arrows, [((x, y), (x + 1, y)) for x, y in WALLS_EAST_OF], LANDMARKS)

    def scene(self) -> Atlas:
        """Return one map, of the present moment with the taxi put in each cell in turn."""
        if self._state is None:
            raise guards.no_episode("scene")
        now = State(*self._state)
        here, goal = (now.x, now.y), STOPS[now.destination]
        pieces = {"taxi": here, "passenger": STOPS.get(now.passenger, here), "destination": goal}
        starts = {(x, y): now._replace(x=x, y=y) for x, y in CELLS}
        return self.atlas()._replace(views={"This fare and fuel": starts}, pieces=pieces)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode at ``options["start"]``, or else at a start drawn uniformly."""
        start = self._requested_start(options) if options else None
        super().reset(seed=seed)
        if start is None:
            starts = rules.starts(self.finite_fuel)
            start = starts[self.np_random.integers(len(starts))]
        self._state = start
        self._status = RUNNING
        self._steps = 0
        return _observe(start, RUNNING), {}

    def step(self, action: int) -> tuple[Observation, int, bool, bool, dict[str, Any]]:
        """Carry out one action. Delivery and stranding terminate; the step limit truncates."""
        state = self._state
        if state is None:
            raise guards.no_episode("step")
        if self._status != RUNNING:
            raise ResetNeeded(
                f"the episode is over ({rules.STATUSES[self._status]}): call reset() before step()"
            )
        if type(action) is not int or not 0 <= action < _ACTION_COUNT:
            action = _checked_action(action)

        state, reward, status = self._transition(state, action, self.finite_fuel)
        self._steps += 1
        terminated = status != RUNNING
        truncated = self._steps == STEP_LIMIT and not terminated
        if truncated:
            status = TIMEOUT
        self._state = state
        self._status = status
        return _observe(state, status), reward, terminated, truncated, {}

    def render(self) -> str | NDArray[np.uint8] | None:
        """Return the world as text or as an RGB picture, according to ``render_mode``."""
        if self.render_mode is None:
            return None
        if self._state is None:
            raise guards.no_episode("render")
        state = State(*self._state)
        if self._status == rules.DELIVERED:
            # The last observation still has the passenger aboard, but a viewer expects them out.
            state = state._replace(passenger=state.destination)
        scene = state, self._status, self._steps, self.finite_fuel
        if self.render_mode == "ansi":
            return text.draw(*scene)
        # Matplotlib is slow to import, and most runs never draw.
        from soarlike.worlds.taxi import picture

        return picture.draw(*scene)

    def _requested_start(self, options: Mapping[str, Any]) -> State:
        for name in options:
            if name != "start":
                raise ValueError(f"unknown option {name!r}: the only option of reset() is 'start'")
        return rules.checked(options["start"], self.finite_fuel)


class TaxiEnv(BaseTaxi):
    """The taxi that must deliver before its fuel runs out.

    With ``finite_fuel=False`` the tank stays full.
    """

    def __init__(self, *, finite_fuel: bool = True, render_mode: str | None = None) -> None:
        name = "soarlike/Taxi" if finite_fuel else "soarlike/TaxiInfinite"
        arguments = {"finite_fuel": finite_fuel, "render_mode": render_mode}
        super().__init__(name, finite_fuel, arguments)

    def optimum(self) -> float:
        """Return the best possible score: the mean over starts of reward per step."""
        return solve(self.finite_fuel).score

    def optimum_from(self, start: Start) -> float | None:
        """Return the best reward per step from one start, or None if it allows no delivery."""
        return solve(self.finite_fuel).score_from(start)

    def optimal_return(self) -> float:
        """Return the best mean return of an episode."""
        return solve(self.finite_fuel).mean_return


def _checked_action(action: SupportsIndex) -> int:
    """Accept whatever Python accepts as an index, such as NumPy's integers and an IntEnum."""
    with suppress(TypeError):
        number = operator.index(action)
        if 0 <= number < _ACTION_COUNT:
            return number
    raise guards.no_such_action(action, rules.ACTIONS)


def _observe(state: rules.Fields, status: int) -> Observation:
    x, y, passenger, destination, fuel = state
    return {
        "x": x,
        "y": y,
        "fuel": fuel,
        "cell": _CELL_INDEX[x][y],
        "passenger": _PASSENGER_INDEX[passenger],
        "destination": _DESTINATION_INDEX[destination],
        "status": status,
    }
