"""The gifts-and-thief grid, and value iteration."""

from collections import Counter
from statistics import fmean, stdev

import gymnasium
import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env

from soarlike.worlds.gifts import GiftsEnv, State, solve, transition
from soarlike.worlds.solving import best_values, toy_text_optimum

NORTH, SOUTH, EAST, WEST = range(4)
FAR = (0, 0)  # a thief here who heads north stays


def test_it_passes_gymnasiums_checker():
    check_env(GiftsEnv())


def test_the_grid_is_drawn_as_text():
    env = GiftsEnv(render_mode="ansi")
    env.reset()
    assert env.render() == ". # A . #\n. r . . .\n# . . T .\n. . . # B\n. . J . .\n"


@pytest.mark.parametrize(
    ("before", "action", "thief_action", "after", "reward"),
    [
        (State((1, 1), FAR), NORTH, NORTH, State((1, 1), FAR), -1),
        (State((3, 2), FAR), SOUTH, NORTH, State((4, 2), FAR, True), -1),
        (State((1, 2), FAR), NORTH, NORTH, State((0, 2), FAR), -1),
        (State((1, 2), FAR, True), NORTH, NORTH, State((0, 2), FAR, True, True), 9),
        (State((0, 2), FAR, True, True), NORTH, NORTH, State((0, 2), FAR, True, True), -1),
        (State((1, 1), (1, 3)), EAST, WEST, State((1, 2), (1, 2)), -1),
        (State((1, 1), (1, 3), True), EAST, WEST, State((1, 2), (1, 2)), -11),
        (State((1, 1), (1, 2), True), EAST, WEST, State((1, 2), (1, 1), True), -1),
        (State((3, 2), (4, 1)), SOUTH, EAST, State((4, 2), (4, 2)), -11),
        (State((1, 2), (0, 3), True), NORTH, WEST, State((0, 2), (0, 2), False, True), -1),
    ],
    ids=[
        *("wall", "load", "nothing to give", "deliver", "deliver again", "nothing to steal"),
        *("robbed", "pass through", "robbed at the source", "deliver and then be robbed"),
    ],
)
def test_a_step_loads_then_delivers_then_is_robbed(before, action, thief_action, after, reward):
    assert transition(before, action, thief_action) == (after, reward, False)


def test_the_last_delivery_ends_the_episode_before_the_thief_can_act():
    assert transition(State((4, 4), (2, 4), True, True), NORTH, SOUTH)[1:] == (9, True)


def test_the_thief_tries_each_way_equally_and_a_wall_stops_the_move():
    env, ends = GiftsEnv(), Counter()
    env.reset(seed=0)
    for _ in range(2000):
        env.reset()
        seen = env.step(NORTH)[0]
        ends[seen["thief-row"], seen["thief-column"]] += 1
    assert ends == pytest.approx({(1, 3): 500, (2, 3): 500, (2, 4): 500, (2, 2): 500}, abs=60)


def test_the_optimum_is_what_acting_on_the_solved_values_earns():
    env, values = GiftsEnv(), solve()
    assert env.optimal_return() == pytest.approx(6.2069, abs=5e-5)

    def worth(state, action):
        outcomes = [transition(state, action, thief) for thief in range(4)]
        return sum(reward + values.get(after, 0) for after, reward, _ in outcomes)

    returns = []
    for seed in range(400):
        seen, total, is_over = env.reset(seed=seed)[0], 0, False
        while not is_over:
            row, column, thief_row, thief_column, *flags = seen.values()
            state = State((row, column), (thief_row, thief_column), *flags)
            seen, reward, is_over, _, _ = env.step(np.argmax([worth(state, it) for it in range(4)]))
            total += reward
        returns.append(total)
    assert fmean(returns) == pytest.approx(6.2069, abs=3 * stdev(returns) / 20)


def test_misuse_is_refused():
    env = GiftsEnv()
    with pytest.raises(ResetNeeded):
        env.step(NORTH)
    with pytest.raises(ValueError, match="free cells"):
        env.reset(options={"start": State(robot=(0, 1))})
    env.reset(options={"start": State((4, 4), FAR, True, True)})
    for action in (4, -1, 1.0, "north"):
        with pytest.raises(InvalidAction):
            env.step(action)
    assert env.step(NORTH)[2]
    with pytest.raises(ResetNeeded):
        env.step(NORTH)


@pytest.mark.parametrize(("horizon", "best"), [(1, 3), (2, 3.5), (1000, 4)])
def test_value_iteration_gambles_only_with_time_to_try_again(horizon, best):
    moves = {0: [(1, "end", 3, True)], 1: [(0.5, "end", 4, True), (0.5, "start", 0, False)]}
    assert best_values({"start": moves}, horizon) == {"start": pytest.approx(best)}


def test_gymnasiums_tables_are_solved_unless_the_world_may_differ_from_them():
    cliff = gymnasium.make("CliffWalking-v1")
    assert toy_text_optimum(cliff, 1000) == -13
    assert toy_text_optimum(gymnasium.make("FrozenLake-v1"), 1000) == pytest.approx(0.744, abs=1e-3)
    assert toy_text_optimum(gymnasium.wrappers.TransformReward(cliff, abs), 1000) is None
    assert toy_text_optimum(gymnasium.make("Blackjack-v1"), 1000) is None
