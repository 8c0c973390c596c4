"""Agents learn the taxi task."""

import statistics

import pytest

from soarlike import RunError
from soarlike.lab.evaluation import Examiner
from soarlike.lab.link import make_world
from soarlike.lab.training import train
from soarlike.worlds.taxi import TaxiEnv

ALWAYS = """source world
sp {go (state <s> ^in.step <n>) --> (<s> ^operator <o> +) (<o> ^name %s ^step <n>)}"""


def greedy_score(agent, world):
    return Examiner(agent, world, 0, 100).every_start()["score"]


def test_taxi_maxq_nears_the_optimum_with_infinite_fuel(agent):
    agent.source("taxi-maxq")
    world = make_world("taxi-infinite")
    history = train(agent, world, 1500)
    assert greedy_score(agent, world) > 1.0
    assert agent.temperatures["navigate"] < 1 < agent.temperatures["root"] < 20
    assert len(history.returns) == len(history.temperatures["root"]) == 1500


def test_the_score_is_reward_per_step_of_episodes_cut_at_100_steps(load):
    agent, world = load(ALWAYS % "north"), make_world("taxi-infinite")
    starts = world.starts()[:3]
    world.starts = lambda: starts
    assert greedy_score(agent, world) == -1
    assert agent.decisions == 300


def test_an_action_that_the_world_lacks_gets_a_suggestion(load):
    with pytest.raises(RunError, match="Did you mean north"):
        train(load(ALWAYS % "nrth"), make_world("taxi"), 1)


@pytest.mark.parametrize(("name", "steps"), [("flat", 12_000), ("hierarchical", 8_000)])
def test_a_standard_soar_agent_improves_through_step(agent, checkout, name, steps):
    agent.source(checkout / "benchmarks" / "agents" / f"{name}.soar")
    taxi, rewards = TaxiEnv(), []
    start = TaxiEnv().starts()[0]
    is_over, action = True, None
    for step in range(steps):
        if is_over:
            observation, _ = taxi.reset(seed=0, options={"start": start})
            reward, is_over = 0, False
        else:
            observation, reward, *ends, _ = taxi.step(taxi.action_labels.index(action))
            is_over = any(ends)
            rewards.append(reward)
        words = {key: it[observation[key]] for key, it in taxi.observation_labels.items()}
        inputs = {**observation, **words, "step": step, "reward": reward}
        action = agent.step(inputs)["action"]["name"]
    assert statistics.fmean(rewards[:100]) < -1
    assert statistics.fmean(rewards[-500:]) > 0
