"""Which goal learns from which reward, and the switches that change that."""

import pytest

from .kitchen import KITCHEN, PRIDE, end, show


def test_a_reward_goes_only_to_the_goals_that_receive_its_kind(kitchen, values):
    agent = kitchen()
    show(agent, "hot", gas=-1, praise=100)
    assert values(agent) == {"heat": -1, "boil": 107, "serve": 16}


def test_a_reward_on_a_subgoals_link_is_routed_upwards(kitchen, values):
    agent = kitchen(PRIDE.replace("internal", "praise"))
    show(agent, "hot")
    assert values(agent) == {"heat": 0, "boil": 18, "serve": 16}


@pytest.mark.parametrize(("kind", "second"), [("^kind praise", 4), ("^kind internal", 4), ("", 6)])
def test_a_lasting_reward_counts_again_only_if_it_has_no_kind(load, values, kind, second):
    tip = f"""sp {{tip (state <s> ^goal meal ^in.tip ^reward-link <link>)
    --> (<link> ^reward <r>) (<r> {kind} ^value 2)}}"""
    agent = load(KITCHEN, tip, "rl --set discount-rate 0")
    show(agent, "hot")
    show(agent, "hot", tip=1)
    assert values(agent)["serve"] == 2
    show(agent, "hot", tip=1, praise=4)
    assert values(agent)["serve"] == second


def test_three_steps_in_a_subgoal_discount_by_the_rate_cubed(kitchen, values):
    agent = kitchen()
    show(agent, "cold", gas=-1)
    show(agent, "cold", gas=-1)
    show(agent, "hot", gas=-1)
    assert values(agent)["boil"] == -1 - 0.5 - 0.25 + 16 * 0.125


def test_by_decisions_a_subgoal_discounts_once(kitchen, values):
    agent = kitchen("maxq --set discount-by decisions")
    show(agent, "cold", gas=-1)
    show(agent, "cold", gas=-1)
    show(agent, "hot", gas=-1)
    assert values(agent)["boil"] == -3 + 8


@pytest.mark.parametrize(
    ("switch", "heat", "boil", "temperature"),
    [
        ("maxq --set cooling on", 9, 107, 4),
        ("maxq --set cooling off", 9, 107, 8),
        ("maxq --set goal-temperatures off", 9, 107, 8),
        ("maxq --set reward-routing off", 109, 107, 4),
        ("maxq --set internal-rewards off", -1, 107, 4),
        ("goal boil --threshold 1", 9, 107, 8),
        ("goal boil --threshold 1; maxq --set bellman-test off", 9, 107, 4),
        ("rl --set learning off", 0, 0, 8),
    ],
)
def test_a_switch_changes_only_its_own_part(kitchen, values, switch, heat, boil, temperature):
    agent = kitchen(PRIDE, switch)
    show(agent, "hot", gas=-1, praise=100)
    assert values(agent) == {"heat": heat, "boil": boil, "serve": 16}
    assert agent.temperatures == {"meal": 8, "boil": temperature}


@pytest.mark.parametrize("water", ["spilt", "gone"])
def test_without_the_failure_test_every_end_is_a_success(kitchen, values, water):
    agent = kitchen("maxq --set failure-test off")
    show(agent, water, gas=-1)
    assert values(agent)["heat"] == -1
    assert agent.temperatures["boil"] == 4


@pytest.mark.parametrize("truncated", [False, True])
def test_with_three_switches_off_one_temperature_cools_each_episode(kitchen, truncated):
    switches = ["goal-temperatures", "bellman-test", "failure-test"]
    agent = kitchen("goal meal --threshold 0", *[f"maxq --set {it} off" for it in switches])
    end(agent, "cold", truncated, gas=-1)
    assert agent.temperatures == {"meal": 4, "boil": 4}


def test_a_greedy_agent_neither_learns_nor_cools(load, updates):
    agent = load(KITCHEN)
    with agent.greedy():
        show(agent, "cold")
        end(agent, gas=-1, verdict="success")
    assert set(updates(agent).values()) == {0}
    assert agent.temperatures == {"meal": 8, "boil": 8}


@pytest.mark.parametrize(
    ("water", "gas", "count"), [("hot", -1, 1), ("spilt", -1, 1), ("hot", -3, 0)]
)
def test_the_gate_passes_only_runs_that_settled(kitchen, updates, water, gas, count):
    agent = kitchen("maxq --set gate on; goal boil --threshold 2")
    show(agent, water, gas=gas)
    assert updates(agent) == {"heat": 1, "boil": count, "serve": 0}


def test_value_rules_take_what_the_subtask_earns_and_the_others_the_rest(load, values):
    rule = """sp {%s*value :value (state <s> ^operator <o> + ^goal) (<o> ^name %s)
    --> (<s> ^operator <o> = 0)}"""
    agent = load(KITCHEN, PRIDE, rule % ("heat", "heat"), rule % ("boil", "boil"))
    for _ in range(2):
        show(agent, "cold")
        end(agent, gas=-1, praise=100, verdict="success")
    expected = {"heat*value": -1, "heat": 10, "boil*value": -1, "boil": 100, "serve": 16}
    assert values(agent) == expected


@pytest.mark.parametrize(
    ("name", "temperatures"),
    [("boil", (8, 3)), ("subgoals", (8, 3)), ("meal", (3, 8)), ("goals", (3, 3))],
)
def test_configure_reaches_the_goals_that_it_names(load, name, temperatures):
    agent = load(KITCHEN)
    agent.configure(f"{name}.temperature", 3)
    assert tuple(agent.temperatures.values()) == temperatures


def test_initial_value_starts_the_named_rules_anew(kitchen, values, updates):
    agent = kitchen()
    end(agent, gas=-1)
    agent.command("initial-value 2.5 he")
    assert values(agent) == {"heat": 2.5, "boil": -1, "serve": 16}
    assert updates(agent)["heat"] == 0
