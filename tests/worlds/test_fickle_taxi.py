"""Dietterich's fickle taxi, and its optimum."""

from collections import Counter
from statistics import fmean

import pytest
from gymnasium.utils.env_checker import check_env

from soarlike.worlds.solving import best_values
from soarlike.worlds.taxi import FickleTaxiEnv, Start, State, TaxiEnv, fickle, rules
from soarlike.worlds.taxi.grid import STOPS
from soarlike.worlds.taxi.rules import EAST, NORTH, PICKUP, PUTDOWN, SOUTH, WEST


def shares(start, actions, seen):
    env, counts = FickleTaxiEnv(), Counter()
    env.reset(seed=0)
    for _ in range(4000):
        env.reset(options={"start": start})
        observations = [env.step(action)[0] for action in actions]
        counts[seen(*observations)] += 1 / 4000
    return counts


def test_it_is_a_gymnasium_environment():
    check_env(FickleTaxiEnv(), skip_render_check=True)


@pytest.mark.parametrize(
    ("cell", "action", "expected"),
    [
        ((2, 2), NORTH, {(2, 3): 0.8, (1, 2): 0.1, (3, 2): 0.1}),
        ((0, 1), EAST, {(0, 1): 0.8, (0, 2): 0.1, (0, 0): 0.1}),
        ((0, 0), WEST, {(0, 0): 0.9, (0, 1): 0.1}),
    ],
)
def test_a_move_slips_to_either_side_one_time_in_ten(cell, action, expected):
    found = shares(Start(*cell, "red", "blue"), [action], lambda it: (it["x"], it["y"]))
    assert found == pytest.approx(expected, abs=0.02)


def test_the_passenger_may_change_their_mind_only_on_first_leaving_the_stop():
    def seen(boarded, moved, later):
        assert (boarded["mind"], boarded["destination"]) == (1, 3)
        assert moved["mind"] or later["destination"] == moved["destination"]
        return moved["mind"], moved["destination"]

    # Yellow has a wall on each side, so one move in five stays there.
    found = shares(Start(0, 0, "yellow", "blue"), [PICKUP, NORTH, SOUTH], seen)
    expected = {(1, 3): 0.2, (0, 3): 0.56, (0, 0): 0.08, (0, 1): 0.08, (0, 2): 0.08}
    assert found == pytest.approx(expected, abs=0.02)


def test_the_solvers_policy_earns_the_optimum():
    def worth(situation, action):
        found = fickle.outcomes(situation, action)
        return sum(p * (reward + (0 if ends else values[it])) for p, it, reward, ends in found)

    env, values, returns = FickleTaxiEnv(), fickle.solve(), []
    env.reset(seed=0)
    for start in env.starts() * 5:
        (observation, _), total, is_over = env.reset(options={"start": start}), 0, False
        while not is_over:
            situation = State.from_observation(observation), bool(observation["mind"])
            action = max(range(6), key=lambda action: worth(situation, action))
            observation, reward, is_over, _, _ = env.step(action)
            total += reward
        returns.append(total)
    assert env.optimal_return() == pytest.approx(5.6143, abs=5e-5)
    assert fmean(returns) == pytest.approx(env.optimal_return(), abs=0.2)
    assert TaxiEnv(finite_fuel=False).optimal_return() == pytest.approx(20 - 11.445)


def test_a_program_whose_drives_cannot_be_broken_off_earns_less():
    """The figure in the manual, for `taxi-program`. A state also has the stop being driven to."""

    def driving(situation, stop):
        return {
            move: [
                (chance, (it, None if it[0][:2] == stop else stop), reward, ends)
                for chance, it, reward, ends in fickle.outcomes(situation, move)
            ]
            for move in rules.HEADINGS
        }

    table = {}
    for situation in fickle.solve():
        action = PUTDOWN if situation[0][2] == rules.ABOARD else PICKUP
        found = fickle.outcomes(situation, action)
        choices = [[(chance, (it, None), reward, ends) for chance, it, reward, ends in found]]
        for stop in STOPS.values():
            table[situation, stop] = driving(situation, stop)
            choices += table[situation, stop].values() if stop != situation[0][:2] else ()
        table[situation, None] = dict(enumerate(choices))
    values = best_values(table, rules.STEP_LIMIT)
    best = fmean(values[(start, False), None] for start in FickleTaxiEnv().starts())
    assert best == pytest.approx(3.174, abs=5e-4)
