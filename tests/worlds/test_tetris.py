import copy
import itertools
import pickle
import random
from statistics import fmean

import numpy as np
import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from gymnasium.utils.env_checker import check_env

import soarlike
from soarlike.worlds import BUNDLED
from soarlike.worlds.tetris import TetrisEnv, TimedTetrisEnv
from soarlike.worlds.tetris.solver import solve

# The plain statement of the game. A board is a set of cells (x, y), with y counted from the floor.
SHAPES = [
    {(0, 0), (1, 0), (2, 0), (3, 0)},
    {(0, 0), (1, 0), (0, 1), (1, 1)},
    {(1, 0), (0, 1), (1, 1), (2, 1)},
    {(0, 0), (1, 0), (1, 1), (2, 1)},
    {(1, 0), (2, 0), (0, 1), (1, 1)},
    {(0, 0), (1, 0), (2, 0), (0, 1)},
    {(0, 0), (1, 0), (2, 0), (2, 1)},
]
WEIGHTS = {
    "landing-height": -0.5,
    "eroded-cells": 1,
    "row-transitions": -1,
    "column-transitions": -1,
    "holes": -4,
    "wells": -1,
}


def turned(piece):
    shapes, shape = [], SHAPES[piece]
    while shape not in shapes:
        shapes.append(shape)
        right = max(x for x, _ in shape)
        shape = {(y, right - x) for x, y in shape}
    return shapes


def drops(board, piece, width, height):
    """For each legal action's name: the next board, the lines and the features."""
    found = {}
    for (turns, shape), column in itertools.product(enumerate(turned(piece)), range(width)):
        cells = {(x + column, y + height) for x, y in shape}
        while not any(y == 0 or (x, y - 1) in board for x, y in cells):
            cells = {(x, y - 1) for x, y in cells}
        if any(x >= width or y >= height for x, y in cells):
            continue
        both, rows = board | cells, [y for _, y in cells]
        full = [y for y in range(height) if all((x, y) in both for x in range(width))]
        after = {(x, y - sum(it < y for it in full)) for x, y in both if y not in full}
        features = {
            "landing-height": min(rows) + max(rows) + 1,
            "eroded-cells": len(full) * sum(y in full for y in rows),
            **surface(after, width, height),
        }
        found[f"turn-{turns}-column-{column}"] = after, len(full), features
    return found


def surface(board, width, height):
    def filled(x, y):
        return (x, y) in board or x in (-1, width) or y == -1

    xs, ys = range(width), range(height)
    wells = 0
    for x in xs:
        flanked = [filled(x - 1, y) and not filled(x, y) and filled(x + 1, y) for y in ys]
        runs = [len(list(run)) for is_well, run in itertools.groupby(flanked) if is_well]
        wells += sum(depth * (depth + 1) // 2 for depth in runs)
    return {
        "row-transitions": sum(filled(x, y) != filled(x + 1, y) for x in (-1, *xs) for y in ys),
        "column-transitions": sum(filled(x, y) != filled(x, y + 1) for x in xs for y in (-1, *ys)),
        "holes": sum(
            not filled(x, y) and any(filled(x, it) for it in ys[y:]) for x in xs for y in ys
        ),
        "wells": wells,
    }


def score(features):
    return sum(WEIGHTS[name] * value for name, value in features.items())


def expected(drop, depth, width, height):
    board, _, features = drop
    if depth == 1:
        return score(features)
    bests = []
    for piece in range(7):
        ranked = sorted(drops(board, piece, width, height).values(), key=lambda it: -score(it[2]))
        values = [expected(it, depth - 1, width, height) for it in ranked[:2]]
        bests.append(max(values, default=-5 * width * height))
    return features["eroded-cells"] - features["landing-height"] / 2 + fmean(bests)


def legal(env):
    return set(itertools.compress(env.action_labels, env.action_masks()))


@pytest.mark.parametrize("name", ["tetris", "tetris-4x4", "tetris-timed"])
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checks(name):
    check_env(BUNDLED[name]())


@pytest.mark.parametrize(("width", "height"), [(4, 4), (4, 9), (5, 6), (10, 8), (66, 4)])
def test_play_and_features_agree_with_a_grid_of_cells(width, height):
    env, chance, board = TetrisEnv(width, height), random.Random(0), set()
    observation, _ = env.reset(seed=0)
    for _ in range(20_000 // (width * width * height)):
        options = drops(board, observation["piece"], width, height)
        assert legal(env) == set(options)
        assert observation in env.observation_space
        assert {(x, height - 1 - y) for y, x in np.argwhere(observation["board"])} == board
        for name, features in observation["placements"].items():
            assert features == (options[name][2] if name in options else dict.fromkeys(WEIGHTS, 0))
        name = max(options, key=lambda it: score(options[it][2]) + chance.gauss(0, 4))
        board, lines, _ = options[name]
        observation, reward, is_over, _, _ = env.step(env.action_labels.index(name))
        assert (reward, is_over) == (lines, not drops(board, observation["piece"], width, height))
        if is_over:
            board, (observation, _) = set(), env.reset()


def test_the_smallest_board_has_the_known_optimum():
    assert len(solve(4, 4)) == 2582
    assert round(TetrisEnv(4, 4).optimal_return(), 4) == 7.0669
    assert TetrisEnv().optimal_return() is None
    with pytest.raises(ValueError, match="up to 16 cells"):
        solve(10, 20)


def test_dellacheries_agent_takes_the_placement_of_highest_score():
    class Watched(TetrisEnv):
        def step(self, action):
            scores = {it: score(self.seen["placements"][it]) for it in legal(self)}
            assert scores[self.action_labels[action]] == max(scores.values())
            self.seen, *rest = super().step(action)
            return self.seen, *rest

        def reset(self, **arguments):
            self.seen, info = super().reset(**arguments)
            return self.seen, info

    agent = soarlike.Agent(seed=0)
    agent.source("tetris-dellacherie")
    assert sum(soarlike.evaluate(agent, Watched(5, 5), episodes=5).returns) > 20


def test_dellacheries_weights_clear_the_known_mean_on_the_smallest_board():
    env, games, lines = TimedTetrisEnv(4, 4, time=10**6), 2000, 0
    env.reset(seed=0)
    for _ in range(games):
        (observation, _), is_over = env.reset(), False
        while not is_over:
            move = env.action_labels.index(observation["shortlist"][0]["move"])
            observation, reward, is_over, _, _ = env.step(move)
            lines += reward
    assert lines / games == pytest.approx(5.27, abs=3 * 4.85 / games**0.5)


def test_a_look_scores_the_shortlist_one_piece_deeper_and_spends_its_time():
    env, board = TimedTetrisEnv(4, 5, time=10**6), set()
    every_move = [len(drops(set(), piece, 4, 5)) for piece in range(7)]
    observation, _ = env.reset(seed=3)
    time, is_over = 10**6, False
    while not is_over:
        options = drops(board, observation["piece"], 4, 5)
        names = sorted(options, key=lambda it: -score(options[it][2]))[:2]
        time -= every_move[observation["piece"]]
        assert ("look" in legal(env)) == (len(names) == 2)
        for depth, boards in [(1, 0), (2, 2), (3, 2 + 2 * 7 * 2)][: 3 if names[1:] else 1]:
            if depth > 1:
                assert observation["look-time"] == boards * sum(every_move)
                observation, reward, is_over, _, _ = env.step(env.look)
                assert (reward, is_over) == (0, False)
            time -= boards * sum(every_move)
            assert (observation["depth"], observation["time"]) == (depth, time)
            assert [it["move"] for it in observation["shortlist"]] == [*names, "none"][:2]
            for name, entry in zip(names, observation["shortlist"], strict=False):
                assert entry["score"] == pytest.approx(expected(options[name], depth, 4, 5))
                assert entry["room"] == 4 - max((y for _, y in options[name][0]), default=-1)
        board = options[names[0]][0]
        observation, _, is_over, _, _ = env.step(env.action_labels.index(names[0]))
    assert observation["placed"] > 5


def test_the_game_ends_when_time_runs_out():
    env = TimedTetrisEnv(10, 20, time=200)
    every_move = [len(drops(set(), piece, 10, 20)) for piece in range(7)]
    for seed in range(3):
        observation, _ = env.reset(seed=seed)
        spent, is_over = every_move[observation["piece"]], False
        while not is_over:
            assert "look" not in legal(env)
            move = env.action_labels.index(observation["shortlist"][0]["move"])
            observation, _, is_over, _, _ = env.step(move)
            spent += every_move[observation["piece"]]
            assert is_over == (spent > 200)


@pytest.mark.parametrize("name", ["tetris", "tetris-timed"])
def test_a_copy_plays_on_as_the_original_does(name):
    env = BUNDLED[name](render_mode="ansi")
    env.reset(seed=1)
    copies = [env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    for it in copies:
        it.step(0)
        it.step(1)
    assert len({it.render() for it in copies}) == 1


def test_it_is_drawn_as_text_and_as_a_picture():
    env = TetrisEnv(5, 4, render_mode="ansi")
    env.reset(seed=2)
    env.step(3)
    assert env.render().splitlines() == [
        "@ @ @       lines 0",
        "  @         pieces 1",
        ". . . . .",
        ". . . . .",
        ". . . # #",
        ". . . # #",
    ]
    env.render_mode = "rgb_array"
    middles = env.render()[48::48, 48::48][2:6, :5]
    assert (middles.max(axis=2) < 128).tolist() == [[0] * 5] * 2 + [[0, 0, 0, 1, 1]] * 2


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="width is a whole number from 4; got 3"):
        TetrisEnv(3, 8)
    with pytest.raises(ValueError, match="time is a whole number from 18"):
        TimedTetrisEnv(time=5)
    env = TetrisEnv(4, 4)
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    with pytest.raises(InvalidAction, match="0 to 15"):
        env.step(16)
    assert env.step(env.action_labels.index("turn-0-column-3"))[1:3] == (0, True)
