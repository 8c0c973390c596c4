"""The selection problem: its exact figures, and the agents that play it."""

import csv
import itertools
import math
from fractions import Fraction
from statistics import fmean, stdev

import pytest
from gymnasium.utils.env_checker import check_env

import soarlike
from soarlike.lab.deliberation.policies import by_value, followed_by
from soarlike.worlds.selection import SelectionEnv


@pytest.mark.parametrize(
    ("options", "cost", "figures"),
    [
        (2, 0.01, (0.59146, 0.59118, 0.57333)),
        (2, 0.001, (0.64054, 0.64019, 0.58233)),
        (3, 0.001, (0.71014, 0.70938, 0.62350)),
    ],
)
def test_the_optimal_blinkered_and_myopic_values(options, cost, figures):
    world = SelectionEnv(options, cost)
    values = world.optimal_value(), *(world.policy_value(by_value(world, it)) for it in (20, 1))
    assert tuple(round(it, 5) for it in values) == figures


def test_a_policy_of_chance_has_the_value_worked_out_on_paper():
    def policy(counts):
        if counts == ((0, 0), (0, 0)):
            return {0: 0.25, 3: 0.75}
        return {2 if counts[0][0] else 3: 1}

    sampled = Fraction(1, 2) * Fraction(2, 3) + Fraction(1, 2) * Fraction(1, 2) - Fraction(1, 10)
    assert SelectionEnv(2, 0.1).policy_value(policy) == pytest.approx(sampled / 4 + 0.375)


def test_the_world_keeps_to_gymnasium_and_to_its_limit():
    check_env(SelectionEnv(), skip_render_check=True)
    world = SelectionEnv(samples=1)
    world.reset(seed=0)
    world.step(0)
    with pytest.raises(ValueError, match="not allowed"):
        world.step(1)
    with pytest.raises(ValueError, match="not allowed"):
        world.policy_value(lambda _: {0: 1})


@pytest.mark.parametrize(("method", "horizon"), [("blinkered", 20), ("myopic", 1)])
@pytest.mark.parametrize("problem", [(2, 0.01, 20), (3, 0.001, 4)])
def test_the_rules_follow_their_method_in_every_state_that_they_reach(
    load, method, horizon, problem
):
    world = SelectionEnv(*problem)
    formula = by_value(world, horizon)

    def both(counts):
        assert {it: p for it, p in rules(counts).items() if p} == formula(counts)
        return formula(counts)

    with followed_by(load("source selection", f"deliberation -s method {method}"), world) as rules:
        assert world.policy_value(both) > 0.57


def test_the_mean_return_agrees_with_the_exact_value(load):
    world = SelectionEnv(2, 0.01, 4)
    returns = soarlike.evaluate(load("source selection"), world, 400).returns
    error = stdev(returns) / math.sqrt(len(returns))
    assert fmean(returns) == pytest.approx(world.policy_value(by_value(world, 4)), abs=3 * error)
    assert fmean(returns) > 0.5 + 3 * error


def test_a_prohibitive_cost_yields_no_sample(load):
    world = SelectionEnv(2, 0.09)
    assert world.optimal_value() == 0.5
    assert set(soarlike.evaluate(load("source selection"), world, 5).steps) == {1}


def test_a_sampled_choice_is_not_chunked(load):
    agent = load("source selection", "chunk always")
    assert max(soarlike.evaluate(agent, "selection", 2, copy=False).steps) > 2
    assert "sp {" not in agent.command("print --chunks --full")


def test_post_hoc_rewards_sum_to_the_gain_over_the_default_in_every_episode(load):
    agent = load("source selection-learner", "rl -s learning on", "indifferent-selection -e 1")
    world, updates, gains = SelectionEnv(3, 0.01), [], []
    agent.on("update", updates.append)
    step = itertools.count()
    for seed in range(30):
        # The first option leads at the start, so it is the default.
        seen, _ = world.reset(seed=seed, options={"start": ((1, 0), (0, 0), (0, 0))})
        is_over, samples = False, -1
        while not is_over:
            inputs = {**seen, "cost": 0.01, "step": next(step), "legal": list("abc")}
            name = agent.step(inputs)["action"]["name"]
            seen, _, is_over, _, _ = world.step(world.action_labels.index(name))
            samples += 1
        agent.end_episode({"step": next(step)})
        counts = seen["options"].items()
        final = {key: (it["successes"] + 1) / (sum(it.values()) + 2) for key, it in counts}
        gains.append(final[name] - final["a"])
        assert len(updates) == samples + 1
        assert sum(it.reward for it in updates) == pytest.approx(gains[-1] - 0.01 * samples)
        updates.clear()
    assert min(gains) == 0 < max(gains)


def test_the_learner_beats_myopic_and_nears_the_optimum(load):
    agent, world = load("source selection-learner"), SelectionEnv(2, 0.005, 5)
    soarlike.train(agent, world, 500)
    with followed_by(agent, world) as policy:
        value = world.policy_value(policy)
    assert world.policy_value(by_value(world, 1)) < 0.98 * world.optimal_value() < value
    assert value <= world.optimal_value()


def test_the_external_reward_is_what_the_world_pays(load):
    agent, updates = load("source selection-learner", "deliberation -s reward external"), []
    agent.on("update", updates.append)
    history = soarlike.train(agent, SelectionEnv(2, 0.01), 20)
    assert len(updates) == sum(history.steps)
    assert sum(it.reward for it in updates) == pytest.approx(sum(history.returns))


def test_the_quick_experiment_reports_each_reward(cli, tmp_path):
    assert cli("experiment", "metareasoning", "--quick").returncode == 0
    folder = tmp_path / "runs" / "metareasoning-quick"
    exact, learned = (
        list(csv.DictReader((folder / name).read_text().splitlines()))
        for name in ("exact.csv", "learned.csv")
    )
    optimum = {it["cost"]: float(it["optimal"]) for it in exact}
    assert [it["reward"] for it in learned] == ["post-hoc", "on-stopping", "external"] * 2
    assert all(0.45 < float(it["best"]) <= optimum[it["cost"]] + 1e-12 for it in learned)
    assert (folder / "learning.png").stat().st_size > 5000
