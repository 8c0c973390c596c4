"""Soar-RL, with values worked out on paper. The step size is 0.5 and the discount 0.9."""

import math

import pytest

from soarlike import RunError

BASE = """
source world
rl --set learning on
rl --set learning-rate 0.5
indifferent-selection --epsilon-greedy --epsilon 0
sp {propose (state <s> ^superstate nil ^in <in>) (<in> ^offer <name> ^step <n>)
--> (<s> ^operator <o> + =) (<o> ^name <name> ^step <n>)}
sp {reward (state <s> ^superstate nil ^in.reward <v> ^reward-link <l>) --> (<l> ^reward.value <v>)}
"""


def table(**initial):
    return "\n".join(
        f"sp {{{rule} (state <s> ^operator <o> +) (<o> ^name {rule.partition('_')[0]}"
        f" -^not-{rule}) --> (<s> ^operator <o> = {value})}}"
        for rule, value in initial.items()
    )


def play(agent, *steps):
    """Each step is what is on offer, with the reward for the last choice."""
    return [
        agent.step({"step": agent.steps, "offer": offer, "reward": reward})["action"]["name"]
        for offer, reward in steps
    ]


def test_a_value_moves_towards_reward_plus_the_discounted_next_value(load, values, updates):
    agent = load(BASE, table(a=2, b=10))
    play(agent, ("a", 0), ("b", 1))
    assert values(agent) == pytest.approx({"a": 2 + 0.5 * (1 + 9 - 2), "b": 10})
    assert updates(agent) == {"a": 1, "b": 0}


def test_nothing_is_learned_with_learning_off(load, values):
    agent = load(BASE, table(a=2, b=10), "rl --set learning off")
    play(agent, ("a", 0), ("b", 1))
    assert values(agent) == {"a": 2, "b": 10}


def explorer(load, *settings):
    """An agent that takes a, then b, then `low` although `high` is on offer."""
    for seed in range(20):
        rules = table(a=0, b=0, low=2, high=10, z=0)
        agent = load(BASE, rules, "indifferent-selection --epsilon 1", *settings, seed=seed)
        if play(agent, ("a", 0), ("b", 0), (["low", "high"], 0))[-1] == "low":
            return agent
    pytest.fail("the agent never explores")


@pytest.mark.parametrize(("policy", "value"), [("sarsa", 0.9), ("q-learning", 4.5)])
def test_sarsa_learns_from_the_choice_and_q_learning_from_the_best(load, values, policy, value):
    assert values(explorer(load, f"rl --set learning-policy {policy}"))["b"] == value


def test_q_learning_cuts_its_traces_when_it_explores(load, values):
    agent = explorer(load, "rl -s learning-policy q-learning; rl -s eligibility-trace-decay-rate 1")
    before = values(agent)
    play(agent, ("z", 100))
    assert values(agent) == {**before, "low": 51}


@pytest.mark.parametrize(("tolerance", "first"), [(0.001, 0.45**2 * 4), (0.3, 0)])
def test_traces_pass_the_error_back_until_they_are_too_small(load, values, tolerance, first):
    agent = load(
        BASE,
        table(a=0, b=0, c=0, d=0),
        "rl --set eligibility-trace-decay-rate 0.5",
        f"rl --set eligibility-trace-tolerance {tolerance}",
    )
    play(agent, ("a", 0), ("b", 0), ("c", 0), ("d", 8))
    assert values(agent) == pytest.approx({"a": first, "b": 0.45 * 4, "c": 4, "d": 0})


@pytest.mark.parametrize(
    ("setting", "target"),
    [
        ("", 1 + 0.9 * 2 + 0.81 * 10),
        ("rl --set temporal-discount off", 1 + 2 + 0.9 * 10),
        ("rl --set temporal-extension off", 1),
    ],
)
def test_credit_crosses_a_gap_as_the_settings_say(load, values, setting, target):
    agent = load(BASE, table(a=0, b=10), setting)
    play(agent, ("a", 0), ("gap", 1), ("b", 2))
    assert values(agent)["a"] == pytest.approx(0.5 * target)


def test_rules_for_one_operator_are_summed_and_share_the_update(load, values):
    agent = load(BASE, table(a_x=1, a_y=3, b_x=4, b_y=6))
    play(agent, ("a", 0), ("b", 3))
    assert values(agent) == pytest.approx({"a_x": 3, "a_y": 5, "b_x": 4, "b_y": 6})


def test_all_the_rewards_on_a_link_are_summed(load, values):
    agent = load(BASE, table(a=0, b=0))
    play(agent, ("a", 0), ("b", [1, 2.5, "word"]))
    assert values(agent)["a"] == 1.75


@pytest.mark.parametrize(("mode", "step"), [("exp", 0.5), ("log", 1 / (1 + math.log(2)))])
def test_the_step_size_can_fall_with_a_rules_updates(load, values, mode, step):
    agent = load(BASE, table(a=0), f"rl --set decay-mode {mode}; rl --set discount-rate 0")
    play(agent, ("a", 0), ("a", 4), ("a", 10))
    assert values(agent)["a"] == pytest.approx(4 + step * 6, abs=1e-6)


SUBSTATE = """
sp {propose (state <s> ^superstate nil ^in <in>) (<in> ^offer {<name> <> job} ^step <n>)
--> (<s> ^operator <o> +) (<o> ^name <name> ^step <n>)}
sp {propose*job (state <s> ^superstate nil ^in.offer job) --> (<s> ^operator <o> +) (<o> ^name job)}
sp {propose*work (state <s> ^superstate.operator.name job ^in.step <n>)
--> (<s> ^operator <o> +) (<o> ^name work ^step <n>)}
"""


@pytest.mark.parametrize(("switch", "discount"), [("off", 0.9), ("on", 0.9**3)])
def test_selections_in_a_substate_discount_only_with_hrl_discount(load, values, switch, discount):
    agent = load(BASE, SUBSTATE, table(job=0, work=0, b=10), f"rl --set hrl-discount {switch}")
    assert play(agent, ("job", 0), ("job", 0), ("b", 0)) == ["work", "work", "b"]
    assert values(agent)["job"] == pytest.approx(0.5 * discount * 10)


def test_each_state_learns_from_its_own_reward_link(load, values):
    agent = load(BASE, SUBSTATE, table(job=0, work=0, b=0))
    play(agent, ("job", 0), ("job", 2), ("b", 4))
    assert values(agent) == {"job": 3, "work": 0, "b": 0}


@pytest.mark.parametrize(("truncated", "target"), [(False, 1), (True, 1 + 9)])
def test_only_a_truncated_episode_learns_from_what_would_follow(load, values, truncated, target):
    agent = load(BASE, table(a=0, b=10))
    play(agent, ("a", 0))
    agent.end_episode({"step": -1, "offer": "b", "reward": 1}, truncated)
    play(agent, ("b", 100))
    assert values(agent) == {"a": 0.5 * target, "b": 10}


@pytest.mark.parametrize(("truncated", "count"), [(False, 1), (True, 0)])
def test_substates_drop_their_updates_only_on_truncation(load, updates, truncated, count):
    agent = load(BASE, SUBSTATE, table(job=0, work=0))
    play(agent, ("job", 0))
    agent.end_episode({"step": -1, "offer": "job", "reward": 1}, truncated)
    assert updates(agent)["work"] == count
    assert "S2" not in agent.command("print --stack")


def test_traces_end_with_the_episode(load, values):
    agent = load(BASE, table(a=0, b=0), "rl --set eligibility-trace-decay-rate 1")
    for offer, reward in [("a", 0), ("b", 8)]:
        play(agent, (offer, 0))
        agent.end_episode({"reward": reward})
    assert values(agent) == {"a": 0, "b": 4}


def test_a_halt_makes_the_last_update_and_init_keeps_it(load, values):
    agent = load(BASE, table(a=0), "sp {stop (state <s> ^reward-link.reward.value 8) --> (halt)}")
    play(agent, ("a", 0))
    agent.end_episode({"reward": 8})
    assert not agent.halted
    assert values(agent) == {"a": 4}


def test_a_rule_can_be_excised_while_its_update_is_pending(load, values):
    agent = load(BASE, table(a=0, b=0))
    play(agent, ("a", 0))
    agent.command("excise a")
    play(agent, ("b", 6), ("b", 2))
    assert values(agent) == {"b": 1}


def test_a_printed_rule_has_its_learned_value(load):
    agent = load(BASE, table(a=0, b=0))
    play(agent, ("a", 0), ("b", 3))
    assert "= 1.500000" in " ".join(agent.command("print a").split())


def test_a_value_that_diverges_is_an_error(load):
    agent = load(BASE, table(a=0), "rl --set learning-rate 1; rl --set discount-rate 1")
    with pytest.raises(RunError, match="diverged"):
        play(agent, *[("a", 9e299)] * 5)


def test_a_retracted_substate_learns_its_reward_and_keeps_its_future_value(load, values):
    pay = "sp {pay (state <s> ^impasse ^reward-link <l>) --> (<l> ^reward.value 2)}"
    agent = load(BASE, SUBSTATE, pay, table(work=4))
    play(agent, ("job", 0), ("b", 0))
    assert values(agent) == {"work": 4 + 0.5 * 2}


def test_traces_do_not_reach_across_a_greedy_block(load, values):
    agent = load(BASE, table(a=0, b=0), "rl --set eligibility-trace-decay-rate 1")
    play(agent, ("a", 0), ("a", 0))
    with agent.greedy():
        play(agent, ("b", 0))
        agent.end_episode({})
    play(agent, ("b", 0), ("b", 100))
    assert values(agent) == {"a": 0, "b": 50}
