"""Bins and tiles."""

import gymnasium
import numpy as np
import pytest

import soarlike
from soarlike.worlds import Bins, Tiles


@pytest.fixture
def car():
    return gymnasium.make("MountainCar-v0")


def test_bins_are_of_one_width_and_hold_what_is_out_of_bounds(car):
    bins = Bins(car, [4, 2], low=0, high=[8, 1])
    seen = [bins.observation(it).tolist() for it in ([1.9, 0.4], [2, 0.5], [8, 7], [-3, 1])]
    assert seen == [[0, 0], [1, 1], [3, 1], [0, 1]]


def test_a_dimension_with_no_bound_is_finest_near_zero():
    bins = Bins(gymnasium.make("CartPole-v1"), 4)
    assert [bins.observation([0, it, 0, 0])[1] for it in (-99, -0.5, 0.5, 0.6)] == [0, 1, 2, 3]


def test_points_share_tiles_in_proportion_to_their_nearness(car):
    tiles = Tiles(car, bins=10, tilings=4, low=0, high=10)
    here = tiles.observation([3.1, 3.1])
    others = [tiles.observation([3.1 + it, 3.1]) for it in (0, 0.25, 0.5, 0.75, 1)]
    assert [len(np.intersect1d(here, it)) for it in others] == [4, 3, 2, 1, 0]
    assert tiles.observation([99, 99]) in tiles.observation_space


@pytest.mark.parametrize(
    "options", [{"bins": 0}, {"bins": [2, 2, 2]}, {"tilings": 1.5}, {"low": 1, "high": 0}]
)
def test_a_bad_layout_is_refused(car, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Tiles(car, **options)


def test_each_tile_has_an_rl_rule_and_they_share_the_update(load, car, values):
    agent = load("source tiled; rl --set learning-rate 1")
    soarlike.train(agent, Tiles(car, tilings=5), 1, max_steps=1)
    assert [it for it in values(agent).values() if it] == [-0.2] * 5
