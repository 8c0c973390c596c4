"""Odd numbers give the right result or a clear error, and never poison what has been learned."""

import math

import gymnasium
import pytest

import soarlike
from soarlike import InputError, RunError

STEPPING = """
rl --set learning on
sp {start (state <s> ^superstate nil) --> (<s> ^n 0 ^k 1 2 3)}
sp {propose (state <s> ^n <n>) --> (<s> ^operator <o> +) (<o> ^n <n>)}
sp {apply (state <s> ^operator.n <n>) --> (<s> ^n <n> - (+ <n> 1))}
sp {value (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}
"""


class Paying(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, reward):
        self.reward = reward

    def reset(self, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 1, self.reward(action), True, False, {}


@pytest.mark.parametrize("reward", [math.nan, math.inf, -math.inf, 10**400], ids=range(4))
def test_a_reward_that_is_no_usable_number_is_refused_and_teaches_nothing(load, values, reward):
    agent = load("source tabular")
    with pytest.raises(InputError, match="reward"):
        soarlike.train(agent, Paying(lambda _: reward), 1)
    assert set(values(agent).values()) == {10}
    soarlike.train(agent, Paying(int), 60)
    assert soarlike.evaluate(agent, Paying(int), 1).returns == [1]


def test_a_temperature_near_zero_takes_the_best(load):
    agent = load("source tabular", "indifferent-selection --boltzmann")
    soarlike.train(agent, Paying(lambda action: 1e200 * action), 20)
    agent.command("indifferent-selection --temperature 5e-324")
    assert soarlike.train(agent, Paying(lambda action: 1e200 * action), 9).returns == [1e200] * 9


def test_values_that_feed_on_one_another_are_stopped_long_before_they_overflow(load, values):
    agent = load(
        STEPPING,
        "rl --set learning-rate 1",
        "sp {pay (state <s> ^reward-link <r>) --> (<r> ^reward.value 1)}",
        # It counts three times in each value, and so overshoots.
        "sp {value (state <s> ^operator <o> + ^k <k>) --> (<s> ^operator <o> = 0)}",
        "rl --set discount-rate 0",
    )
    with pytest.raises(RunError, match="the value of value has diverged"):
        agent.run(100)
    assert abs(values(agent)["value"]) < 1e13


def test_rewards_that_grow_are_no_divergence(load, values):
    growing = "sp {pay (state <s> ^reward-link <r> ^size <x>) --> (<r> ^reward.value <x>)}"
    doubling = """sp {one (state <s> ^superstate nil) --> (<s> ^size 1)}
        sp {double (state <s> ^operator.n <n> ^n <n> ^size <x>) --> (<s> ^size <x> - (* <x> 2))}"""
    agent = load(STEPPING, growing, doubling)
    agent.run(100)
    assert values(agent)["value"] > 1e25


def test_a_reward_that_is_a_word_is_named_once(load):
    warnings = []
    pay = "sp {pay (state <s> ^reward-link <r>) --> (<r> ^reward.value 1e3)}"
    load(STEPPING, pay, warnings=warnings.append).run(5)
    assert len(warnings) == 1
    assert "pay gives the reward 1e3, which counts as 0" in warnings[0]
