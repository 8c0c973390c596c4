import pickle
from collections import Counter
from enum import IntEnum
from itertools import product

import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env

from soarlike.worlds.taxi import Start, State, TaxiEnv

COLOURS = ("red", "green", "yellow", "blue")


def begin(*fields, finite_fuel=True):
    env = TaxiEnv(finite_fuel=finite_fuel)
    env.reset(options={"start": Start(*fields)})
    return env


def in_words(observation):
    labels = TaxiEnv.observation_labels
    return {key: labels[key][i] if key in labels else i for key, i in observation.items()}


def play(env, actions):
    """Return the last observation in words, every reward, and (terminated, truncated)."""
    results = [env.step(env.action_labels.index(action)) for action in actions.split()]
    return in_words(results[-1][0]), [result[1] for result in results], results[-1][2:4]


@pytest.mark.parametrize("render_mode", [None, "ansi", "rgb_array"])
@pytest.mark.parametrize("finite_fuel", [True, False])
def test_gymnasiums_checker_finds_nothing(finite_fuel, render_mode):
    check_env(TaxiEnv(finite_fuel=finite_fuel, render_mode=render_mode))


def test_an_episode_with_a_stop_for_fuel():
    env = begin(0, 3, "red", "blue", 6)

    seen, rewards, ended = play(env, "north pickup south south east east south")
    assert (seen["cell"], seen["fuel"], seen["passenger"]) == ("station", 0, "taxi")
    assert (rewards, ended) == ([-1] * 7, (False, False))

    seen, rewards, ended = play(env, "fillup north east south south putdown")
    assert seen == {
        "x": 3,
        "y": 0,
        "fuel": 10,
        "cell": "blue",
        "passenger": "taxi",
        "destination": "blue",
        "status": "delivered",
    }
    assert (rewards, ended) == ([-1] * 5 + [19], (True, False))


def test_only_the_walls_and_edges_block_a_move_and_every_move_burns_fuel():
    walls = [(1, 4), (1, 3), (0, 0), (0, 1), (2, 0), (2, 1)]
    blocked = {(x, y, "east") for x, y in walls} | {(x + 1, y, "west") for x, y in walls}
    for i in range(5):
        blocked |= {(i, 4, "north"), (i, 0, "south"), (4, i, "east"), (0, i, "west")}
    headings = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}

    for x, y, move in product(range(5), range(5), headings):
        east, north = (0, 0) if (x, y, move) in blocked else headings[move]
        seen, rewards, _ = play(begin(x, y, "red", "blue", 5), move)
        assert (seen["x"], seen["y"], seen["fuel"], rewards) == (x + east, y + north, 4, [-1])


def test_cells_are_named_for_their_landmarks():
    named = {(0, 4): "red", (4, 4): "green", (0, 0): "yellow", (3, 0): "blue", (2, 1): "station"}
    env = TaxiEnv()
    for cell in product(range(5), repeat=2):
        observation, _ = env.reset(options={"start": Start(*cell, "red", "blue")})
        assert in_words(observation)["cell"] == named.get(cell, "none")


@pytest.mark.parametrize(
    ("start", "action"),
    [
        (Start(2, 2, "red", "blue", 5), "pickup"),
        (Start(4, 4, "red", "blue", 5), "pickup"),
        (Start(0, 4, "taxi", "blue", 5), "pickup"),
        (Start(3, 0, "blue", "blue", 5), "putdown"),
        (Start(0, 4, "taxi", "blue", 5), "putdown"),
        (Start(2, 2, "red", "blue", 0), "fillup"),
    ],
)
def test_an_illegal_action_costs_ten_and_changes_nothing(start, action):
    env = TaxiEnv()
    before, _ = env.reset(options={"start": start})
    assert play(env, action) == (in_words(before), [-10], (False, False))


@pytest.mark.parametrize("second_move", ["east", "north"])
def test_a_move_on_an_empty_tank_strands_the_taxi_even_into_a_wall(second_move):
    seen, rewards, ended = play(begin(0, 4, "red", "blue", 1), f"east {second_move}")
    assert (seen["status"], seen["fuel"]) == ("stranded", 0)
    assert (rewards, ended) == ([-1, -21], (True, False))


def test_pickup_and_putdown_need_no_fuel():
    assert play(begin(0, 4, "red", "red", 0), "pickup putdown")[1] == [-1, 19]


def test_with_infinite_fuel_the_tank_stays_full():
    seen, rewards, _ = play(begin(2, 1, "red", "blue", finite_fuel=False), "fillup" + " west" * 20)
    assert (seen["fuel"], seen["status"], rewards) == (14, "running", [-1] * 21)


def test_every_episode_times_out_on_its_thousandth_step():
    env = TaxiEnv(finite_fuel=False)
    for seed in range(2):
        env.reset(seed=seed)
        assert play(env, "north " * 999)[2] == (False, False)
        seen, rewards, ended = play(env, "north")
        assert (seen["status"], rewards, ended) == ("timeout", [-1], (False, True))
        with pytest.raises(ResetNeeded, match="timeout"):
            env.step(0)


def test_a_delivery_on_the_last_step_is_not_a_timeout():
    seen, _, ended = play(begin(0, 4, "red", "red"), "pickup " * 999 + "putdown")
    assert (seen["status"], ended) == ("delivered", (True, False))


@pytest.mark.parametrize(("finite_fuel", "fuels"), [(True, range(5, 13)), (False, [14])])
def test_starts_list_every_combination_once(finite_fuel, fuels):
    expected = product(range(5), range(5), COLOURS, COLOURS, fuels)
    starts = TaxiEnv(finite_fuel=finite_fuel).starts()
    assert sorted(starts) == sorted(expected)
    assert all(isinstance(start, Start) for start in starts)


def test_reset_draws_the_starts_uniformly():
    env = TaxiEnv(finite_fuel=False)
    env.reset(seed=0)
    counts = Counter(State.from_observation(env.reset()[0]) for _ in range(20_000))
    assert set(counts) == set(env.starts())
    # With 399 degrees of freedom, chi-squared exceeds 513 once in 10,000 samples.
    assert sum((count - 50) ** 2 / 50 for count in counts.values()) < 513


def test_a_seed_fixes_the_starts_that_follow():
    def starts(seed):
        env = TaxiEnv()
        return [env.reset(seed=seed)[0]] + [env.reset()[0] for _ in range(5)]

    assert starts(1) == starts(1) != starts(2)


def test_a_pickled_world_goes_on_as_the_original_does():
    env = TaxiEnv()
    env.reset(seed=3)
    twin = pickle.loads(pickle.dumps(env))
    assert (twin.step(0), twin.reset()) == (env.step(0), env.reset())


@pytest.mark.parametrize("north", [0, np.int64(0), np.array(0), IntEnum("Move", {"N": 0}).N])
def test_any_integers_go_in_and_plain_ints_come_out(north):
    observation, reward, *_ = begin(np.int64(1), np.int8(1), "red", "blue", np.int64(5)).step(north)
    assert observation["y"] == 2
    assert {type(value) for value in (*observation.values(), reward)} == {int}


@pytest.mark.parametrize("action", [-1, 7, np.int64(7), 1.0, "north", None, np.array([1, 2])])
def test_a_bad_action_is_refused_with_the_choices(action):
    with pytest.raises(InvalidAction, match=r"0 \(north\).*6 \(fillup\); got"):
        begin(0, 0, "red", "blue").step(action)


def test_a_step_outside_an_episode_asks_for_a_reset():
    with pytest.raises(ResetNeeded, match="no episode is under way"):
        TaxiEnv().step(0)
    with pytest.raises(ResetNeeded, match="delivered"):
        play(begin(0, 4, "red", "red"), "pickup putdown north")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ((5, 0, "red", "blue"), "x must be an integer from 0 to 4"),
        ((0, -1, "red", "blue"), "y must be"),
        ((0, 1.5, "red", "blue"), "y must be"),
        ((0, 0, 0, "blue"), "passenger must be one of red, green, yellow, blue, taxi"),
        ((0, 0, "red", "taxi"), "destination must be"),
        ((0, 0, "red", "blue", 15), "fuel must be an integer from 0 to 14"),
    ],
)
def test_a_bad_start_names_its_fault(fields, message):
    with pytest.raises(ValueError, match=message):
        begin(*fields)


def test_a_start_with_infinite_fuel_has_a_full_tank():
    with pytest.raises(ValueError, match="always 14"):
        begin(0, 0, "red", "blue", 5, finite_fuel=False)


def test_mistaken_options_are_refused():
    with pytest.raises(ValueError, match="unknown option 'strat'"):
        TaxiEnv().reset(options={"strat": Start(0, 0, "red", "blue")})
    with pytest.raises(TypeError, match="expected a Start"):
        TaxiEnv().reset(options={"start": (0, 0)})
