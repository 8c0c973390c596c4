"""The peasants' world, its solver, and the teams that do not learn."""

import random
from collections import Counter
from statistics import fmean

import pytest
from gymnasium.error import InvalidAction, ResetNeeded
from pettingzoo.test import parallel_api_test, parallel_seed_test

from soarlike.worlds.peasants import NAMED, baselines, parallel_env

NORTH, SOUTH, EAST, WEST, REST, PICKUP, DROPOFF = range(7)


@pytest.mark.parametrize("kind", ["", "-stochastic"])
@pytest.mark.parametrize("size", ["-corridor", "-square", ""])
def test_it_passes_pettingzoos_tests(size, kind):
    make = NAMED[f"peasants{size}{kind}"]
    parallel_api_test(make(), num_cycles=100)
    parallel_seed_test(make, num_cycles=30)


@pytest.mark.parametrize(
    ("size", "count", "best"),
    [("corridor", 1, -16), ("corridor", 2, -7), ("square", 1, -27), ("square", 2, -13)],
)
def test_the_optimum_of_a_small_map(size, count, best):
    assert parallel_env(size, count).optimal_return() == pytest.approx(best)


def test_the_stochastic_optimum_of_one_peasant_in_the_corridor():
    # 11 moves on average, each of which works 9 times in 10; 4 loads of 5.5 steps, and 4 dropoffs.
    best = 4 * 3 - (11 / 0.9 + 4 * 5.5 + 4)
    env = parallel_env("corridor", 1, stochastic=True)
    assert env.optimal_return() == pytest.approx(best)
    played = [baselines.play(env, baselines.ScriptedTeam(), seed).reward for seed in range(150)]
    assert best - 1.5 < fmean(played) < best + 0.5


def test_a_swap_is_free_and_a_shared_cell_costs_five():
    env = parallel_env("corridor")
    env.reset()
    assert sum(env.step({"peasant_0": EAST, "peasant_1": WEST})[1].values()) == -1
    assert env.step({"peasant_0": NORTH, "peasant_1": EAST})[1] == {
        "peasant_0": -3,
        "peasant_1": -3,
    }


def test_the_peasants_rewards_add_up_to_the_worlds():
    env, draw = parallel_env(stochastic=True), random.Random(0)
    env.reset(seed=0)
    team, deliveries = baselines.ScriptedTeam(), 0
    while env.agents:
        needed = sum(env.needed.values())
        actions = {
            k: it if draw.random() < 0.8 else draw.randrange(5) for k, it in team(env).items()
        }
        seen, rewards, _, _, infos = env.step(actions)
        crowds = Counter((it["row"], it["column"]) for it in seen.values()).values()
        paid = needed - sum(env.needed.values())
        whole = -1 + 3 * paid - 5 * sum(it * (it - 1) / 2 for it in crowds)
        assert sum(rewards.values()) == pytest.approx(whole)
        assert sum(it["earned"] for it in infos.values()) - 1 == whole
        deliveries += paid
    assert deliveries == 20
    assert env.collisions > 0


def test_a_delivery_beyond_the_quota_pays_nothing():
    env = parallel_env("corridor", 1, render_mode="ansi")
    env.reset()
    trip = [WEST, PICKUP, EAST, DROPOFF]
    assert [env.step({"peasant_0": it})[1]["peasant_0"] for it in trip * 3][3::4] == [0, 0, -1]
    assert env.render() == "F p . M\n"


def test_the_scripted_team_meets_the_quotas_and_the_random_one_does_not():
    env = parallel_env()
    scripted = baselines.play(env, baselines.ScriptedTeam(), 0, 100)
    assert scripted.is_finished
    assert scripted.collisions <= 1
    assert not baselines.play(env, baselines.RandomTeam(0), 0, 100).is_finished


def test_misuse_is_refused():
    with pytest.raises(ValueError, match="1 to 2 peasants"):
        parallel_env("square", 3)
    env = parallel_env("square")
    with pytest.raises(ResetNeeded):
        env.step({})
    env.reset()
    with pytest.raises(InvalidAction, match="peasant_1 needs an action"):
        env.step({"peasant_0": REST})
