"""Shared subtask values and the schedules that estimate success, for errands that call `walk`.

The learning rate and the discount are 1, so a rule's value is the target of its last update.
"""

import pytest

from soarlike.lab.link import make_world
from soarlike.lab.training import train

ERRANDS = """
source world
rl --set learning on
rl --set learning-rate 1
rl --set discount-rate 1
decide indifferent-selection --boltzmann --temperature 100
reward-kinds effort pay
goal day --top --rewards effort pay
goal walk --rewards effort

sp {propose*walk (state <s> ^goal day ^in.errand <why>)
--> (<s> ^operator <o> +) (<o> ^name walk ^why <why>)}
sp {propose*stride (state <s> ^goal walk ^in.step <n>)
--> (<s> ^operator <o> +) (<o> ^name stride ^step <n>)}
sp {walk*end (state <s> ^goal walk ^in.arrival <v>) --> (<s> ^outcome <v>)}
sp {reward (state <s> ^goal day ^in <in> ^reward-link <link>)
   (<in> ^step ^{<kind> << effort pay >>} <v>)
--> (<link> ^reward <r>) (<r> ^kind <kind> ^value <v>)}
sp {joy (state <s> ^goal walk ^outcome success ^reward-link <link>)
--> (<link> ^reward <r>) (<r> ^kind internal ^value 50)}

sp {stride (state <s> ^operator <o> +) (<o> ^name stride) --> (<s> ^operator <o> = 0)}
sp {walk :value (state <s> ^operator <o> +) (<o> ^name walk) --> (<s> ^operator <o> = 0)}
sp {shop (state <s> ^operator <o> +) (<o> ^why shop) --> (<s> ^operator <o> = 0)}
sp {post (state <s> ^operator <o> +) (<o> ^why post) --> (<s> ^operator <o> = 0)}
"""

COIN = """
sp {propose*skip (state <s> ^goal day ^in.step <n>)
--> (<s> ^operator <o> + = -5) (<o> ^name skip ^step <n>)}"""


def errand(agent, why, pay=0, arrival="success"):
    """One episode of one action. Returns the choices that led to it."""
    agent.step({"step": agent.steps, "errand": why})
    choices = agent.choices
    agent.end_episode({"step": agent.steps, "arrival": arrival, "effort": -3, "pay": pay})
    return choices


def test_internal_rewards_steer_a_subgoal_but_are_not_passed_up(load, values):
    agent = load(ERRANDS)
    errand(agent, "shop", pay=7)
    errand(agent, "shop", pay=7)
    assert values(agent) == {"stride": -3 + 50, "walk": -3, "shop": 7, "post": 0}


def test_a_parent_that_never_called_a_subtask_already_has_its_value(load):
    agent = load(ERRANDS)
    errand(agent, "shop")
    errand(agent, "shop")
    assert errand(agent, "post") == [("day", "walk", -3), ("walk", "stride", 47)]


@pytest.mark.parametrize(("switch", "seen"), [("on", ["0", "0", "-3"]), ("off", [])])
def test_a_parents_rules_can_read_a_subtasks_value(load, switch, seen):
    text = []
    read = """sp {read (state <s> ^operator <o> +) (<o> ^subtask-value <v>)
    --> (write (int <v>) | |)}"""
    agent = load(ERRANDS, read, f"goal day --show-values {switch}", output=text.append)
    for _ in range(3):
        errand(agent, "shop", pay=7)
    assert "".join(text).split() == seen


def test_the_gate_stays_shut_until_the_shared_value_agrees_with_the_subtask(load, values):
    agent = load(ERRANDS, "maxq --set gate on", "goal walk --threshold 0.01")
    learned = []
    for _ in range(3):
        errand(agent, "shop", pay=7)
        learned.append(values(agent)["shop"])
    assert learned == [0, 0, 7]


def test_success_passed_back_with_the_reward_sets_the_temperature(load):
    agent = load(ERRANDS, "rl --set learning-rate 0.5", "goal walk --schedule success-backup")
    temperatures = []
    for arrival in ("success", "failure", "success"):
        errand(agent, "shop", arrival=arrival)
        temperatures.append(agent.temperatures["walk"])
    # Each decision uses the estimate from before it: 0, 1/2 and 1/4 of the way to the floor, 0.01.
    assert temperatures == pytest.approx([100, 1, 10])


@pytest.mark.parametrize(
    ("schedule", "explores"), [("hottest-option", True), ("success-average", False)]
)
def test_a_cold_goal_explores_only_by_the_heat_of_its_options(load, schedule, explores):
    agent = load(ERRANDS, COIN, "rl --set learning off")
    agent.command(f"goal day --temperature 0.01 --schedule {schedule}")
    chosen = {errand(agent, "shop")[0].operator for _ in range(30)}
    assert chosen == ({"walk", "skip"} if explores else {"walk"})


def test_taxi_best_learns_a_route_and_its_margin(agent):
    agent.source("taxi-best")
    history = train(agent, make_world("taxi"), 1200)
    assert sum(history.scores[-200:]) / 200 > 0.5
    assert [path.rpartition("taxi-")[2] for path in agent.sources][:2] == ["best.soar", "maxq.soar"]
