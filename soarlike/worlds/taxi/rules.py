"""The rules of the domain, as pure functions shared by the environment and the solver."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from numbers import Integral
from typing import Final, NamedTuple

from soarlike.worlds.taxi.grid import CELLS, SIZE, STATION, STOPS, neighbour

TANK: Final = 14
STARTING_FUEL: Final = range(5, 13)
STEP_LIMIT: Final = 1000

LEGAL_REWARD: Final = -1
ILLEGAL_REWARD: Final = -10
DELIVERY_REWARD: Final = 19
STRANDING_REWARD: Final = -21

ACTIONS: Final = ("north", "south", "east", "west", "pickup", "putdown", "fillup")
NORTH, SOUTH, EAST, WEST, PICKUP, PUTDOWN, FILLUP = range(len(ACTIONS))

STATUSES: Final = ("running", "delivered", "stranded", "timeout")
RUNNING, DELIVERED, STRANDED, TIMEOUT = range(len(STATUSES))

ABOARD: Final = "taxi"
DESTINATIONS: Final = tuple(STOPS)
PASSENGER_PLACES: Final = (*STOPS, ABOARD)

HEADINGS: Final = {NORTH: (0, 1), SOUTH: (0, -1), EAST: (1, 0), WEST: (-1, 0)}
_MOVES: Final = {
    action: [[neighbour((x, y), *heading) for y in range(SIZE)] for x in range(SIZE)]
    for action, heading in HEADINGS.items()
}

Fields = tuple[int, int, str, str, int]
"""A `State` as a plain tuple, which is equal to it and several times cheaper to make."""


class State(NamedTuple):
    """All that decides what an action does. ``passenger`` is a colour, or "taxi" once aboard."""

    x: int
    y: int
    passenger: str
    destination: str
    fuel: int = TANK

    @classmethod
    def from_observation(cls, observation: Mapping[str, int]) -> "State":
        """Return the state that an observation of `TaxiEnv` shows."""
        return cls(
            x=observation["x"],
            y=observation["y"],
            passenger=PASSENGER_PLACES[observation["passenger"]],
            destination=DESTINATIONS[observation["destination"]],
            fuel=observation["fuel"],
        )


class Start(State):
    """A state in which to begin an episode."""

    __slots__ = ()


def transition(state: Fields, action: int, finite_fuel: bool) -> tuple[Fields, int, int]:
    """Return the next state, the reward and the status. The caller counts steps to a timeout."""
    x, y, passenger, destination, fuel = state
    if action in _MOVES:
        x, y = _MOVES[action][x][y]
        if fuel == 0:
            return (x, y, passenger, destination, fuel), STRANDING_REWARD, STRANDED
        if finite_fuel:
            fuel -= 1
    elif action == PICKUP and (x, y) == STOPS.get(passenger):
        passenger = ABOARD
    elif action == PUTDOWN and passenger == ABOARD and (x, y) == STOPS[destination]:
        return state, DELIVERY_REWARD, DELIVERED
    elif action == FILLUP and (x, y) == STATION:
        fuel = TANK
    else:
        return state, ILLEGAL_REWARD, RUNNING
    return (x, y, passenger, destination, fuel), LEGAL_REWARD, RUNNING


@cache
def starts(finite_fuel: bool) -> tuple[Start, ...]:
    """Return the equally likely starts."""
    fuels = STARTING_FUEL if finite_fuel else [TANK]
    return tuple(
        Start(x, y, passenger, destination, fuel)
        for (x, y), passenger, destination, fuel in product(CELLS, STOPS, STOPS, fuels)
    )


def states(finite_fuel: bool) -> list[State]:
    """Return every state, whether or not a start leads to it."""
    fuels = range(TANK + 1) if finite_fuel else [TANK]
    return [
        State(x, y, passenger, destination, fuel)
        for (x, y), passenger, destination, fuel in product(CELLS, PASSENGER_PLACES, STOPS, fuels)
    ]


def checked(state: State, finite_fuel: bool) -> State:
    """Return a user's state with plain ints for its numbers, or say what is wrong with it."""
    if not isinstance(state, State):
        raise TypeError(
            f"expected a Start or a State, such as Start(0, 4, 'red', 'blue'); got {state!r}"
        )
    checked_state = State(
        x=_number("x", state.x, SIZE - 1),
        y=_number("y", state.y, SIZE - 1),
        passenger=_word("passenger", state.passenger, PASSENGER_PLACES),
        destination=_word("destination", state.destination, DESTINATIONS),
        fuel=_number("fuel", state.fuel, TANK),
    )
    if not finite_fuel and state.fuel != TANK:
        raise ValueError(f"with infinite fuel the tank is always {TANK}; got {state.fuel}")
    return checked_state


def _number(name: str, value: object, highest: int) -> int:
    if isinstance(value, Integral) and 0 <= int(value) <= highest:
        return int(value)
    raise ValueError(f"{name} must be an integer from 0 to {highest}; got {value!r}")


def _word(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value in choices:
        return value
    raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}")
