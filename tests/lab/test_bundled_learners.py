"""The bundled learners, with their default settings. benchmarks/learning.py has longer runs."""

import statistics

import gymnasium
import pytest
from gymnasium.wrappers import TransformReward

import soarlike


@pytest.mark.parametrize("name", ["cliff", "tabular"])
def test_the_shortest_way_along_the_cliff_is_found(agent, name):
    agent.source(name)
    soarlike.train(agent, "CliffWalking-v1", 300)
    assert soarlike.evaluate(agent, "CliffWalking-v1", 3).returns == [-13] * 3


@pytest.mark.parametrize("scale", [1, 1e6])
def test_the_shortest_way_is_found_where_only_the_goal_pays(agent, scale):
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    world = TransformReward(lake, lambda reward: reward * scale)
    agent.source("tabular")
    soarlike.train(agent, world, 1500)
    greedy = soarlike.evaluate(agent, world, 3)
    assert (greedy.returns, greedy.steps) == ([scale] * 3, [6] * 3)


def test_a_hole_that_ends_the_costs_does_not_hide_the_goal(agent):
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    world = TransformReward(lake, lambda reward: reward * 21 - 1)
    agent.source("tabular")
    soarlike.train(agent, world, 200)
    assert soarlike.evaluate(agent, world, 3).returns == [15] * 3


def test_tabular_beats_random_play_at_blackjack(agent):
    agent.source("tabular")
    untrained = soarlike.evaluate(agent, "Blackjack-v1", 1000)
    soarlike.train(agent, "Blackjack-v1", 3000)
    trained = soarlike.evaluate(agent, "Blackjack-v1", 1000)
    assert statistics.fmean(untrained.returns) < -0.3 < -0.22 < statistics.fmean(trained.returns)
