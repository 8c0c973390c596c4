"""How a run of a goal ends, and what it learns then."""

import pytest

from soarlike import RunError

from .kitchen import KITCHEN, PRIDE, end, show

# Each is a way in which `boil` goes on the input {"water": "hot", "bell": "rings"}.
REMOVALS = {
    "the proposal retracts": "",
    "the proposal stays": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> + <) (<o> ^name boil)}""",
    "a better operator appears": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> +) (<o> ^name boil)}
        sp {prefer (state <s> ^operator <a> + <b> +) (<a> ^name serve) (<b> ^name boil)
        --> (<s> ^operator <a> > <b>)}""",
    "the operator is rejected": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> +) (<o> ^name boil)}
        sp {reject (state <s> ^operator <o> + ^in.bell) (<o> ^name boil)
        --> (<s> ^operator <o> -)}""",
    "a dependency changes": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> + <) (<o> ^name boil)}
        sp {remember (state <s> ^goal boil ^operator.name heat ^in.water cold)
        --> (<s> ^was cold)}""",
    "the parent notices late": """
        sp {cold (state <s> ^goal meal ^in.water cold) --> (<s> ^cold yes)}
        sp {need (state <s> ^cold yes) --> (<s> ^need heat)}
        sp {propose*boil (state <s> ^need heat) --> (<s> ^operator <o> +) (<o> ^name boil)}""",
}

SLOW_SUCCESS = """
sp {bubbles (state <s> ^goal boil ^in.water hot) --> (<s> ^bubbles yes)}
sp {steam (state <s> ^bubbles yes) --> (<s> ^steam yes)}
sp {whistle (state <s> ^steam yes) --> (<s> ^whistle yes)}
sp {boil*succeed (state <s> ^whistle yes) --> (<s> ^outcome success)}
"""


@pytest.mark.parametrize("success", ["", SLOW_SUCCESS], ids=["at once", "in four waves"])
@pytest.mark.parametrize("removal", REMOVALS)
def test_last_reward_and_success_reach_a_subgoal_once(kitchen, values, updates, removal, success):
    agent = kitchen(PRIDE, REMOVALS[removal], success)
    assert show(agent, "hot", gas=-1, bell="rings") == "serve"
    assert values(agent) == {"heat": -1 + 10, "boil": -1 + 0.5 * 16, "serve": 16}
    assert updates(agent) == {"heat": 1, "boil": 1, "serve": 0}
    assert agent.temperatures == {"meal": 8, "boil": 4}


@pytest.mark.parametrize("removal", [it for it in REMOVALS if it != "the proposal stays"])
def test_a_subgoal_that_is_cut_off_neither_learns_nor_cools(kitchen, values, updates, removal):
    agent = kitchen(REMOVALS[removal])
    assert show(agent, "gone", gas=-1, bell="rings") == "serve"
    assert updates(agent)["heat"] == 0
    assert values(agent)["boil"] == 7
    assert agent.temperatures["boil"] == 8


def test_a_subgoal_that_fails_learns_without_cooling(kitchen, values):
    agent = kitchen()
    show(agent, "spilt", gas=-3)
    assert values(agent)["heat"] == -3
    assert agent.temperatures["boil"] == 8


def test_no_operator_is_applied_while_a_subgoal_waits_to_go(load):
    text = []
    watch = "sp {watch (state <s> ^operator.name heat ^in.water hot) --> (write late) (<s> ^x 1)}"
    agent = load(KITCHEN, watch, output=text.append)
    assert [show(agent, "cold"), show(agent, "hot")] == ["heat", "serve"]
    assert text == []


def test_the_parent_chooses_again_after_an_outcome(kitchen, updates):
    agent = kitchen(
        "sp {quit (state <s> ^goal boil ^first <n> ^in.step > <n>) --> (<s> ^outcome failure)}",
        "sp {mark (state <s> ^goal boil ^operator.step <n> -^first) --> (<s> ^first <n>)}",
    )
    assert show(agent, "cold") == "heat"
    assert updates(agent)["boil"] == 1


@pytest.mark.parametrize(
    ("verdict", "temperature"), [("success", 4), ("failure", 8), (None, 8)], ids=str
)
def test_the_top_goal_learns_at_any_end_and_cools_on_success(kitchen, values, verdict, temperature):
    agent = kitchen()
    show(agent, "hot")
    end(agent, praise=5, verdict=verdict)
    assert values(agent)["serve"] == 5
    assert agent.temperatures["meal"] == temperature


def test_a_failing_top_goal_learns_and_cuts_off_its_subgoal(kitchen, values, updates):
    agent = kitchen()
    end(agent, "cold", gas=-1, praise=-20, verdict="failure")
    assert values(agent)["boil"] == -21
    assert updates(agent)["heat"] == 0
    assert agent.temperatures == {"meal": 8, "boil": 8}


def test_goals_that_succeed_on_the_same_input_all_learn_and_cool(kitchen, values):
    agent = kitchen()
    end(agent, gas=-1, praise=20, verdict="success")
    assert values(agent) == {"heat": -1, "boil": 19, "serve": 16}
    assert agent.temperatures == {"meal": 4, "boil": 4}


def test_a_subgoal_that_succeeds_as_the_episode_is_truncated_still_learns(kitchen, values):
    agent = kitchen()
    end(agent, truncated=True, gas=-1)
    assert values(agent) == {"heat": -1, "boil": 7, "serve": 16}
    assert agent.temperatures == {"meal": 8, "boil": 4}


def test_the_top_goal_begins_a_new_run_after_its_outcome(kitchen, values):
    agent = kitchen()
    show(agent, "hot")
    show(agent, "hot", verdict="success", praise=3)
    assert values(agent)["serve"] == 3
    show(agent, "hot", verdict="success")
    assert agent.temperatures["meal"] == 4
    show(agent, "hot")
    show(agent, "hot", verdict="success")
    assert agent.temperatures["meal"] == 2


def test_each_of_two_episodes_ends_a_run_of_the_top_goal(kitchen):
    agent = kitchen()
    end(agent, verdict="success")
    show(agent, "cold")
    end(agent, verdict="success")
    assert agent.temperatures == {"meal": 2, "boil": 2}


def test_the_agent_takes_new_input_after_a_wrong_outcome(kitchen):
    agent = kitchen()
    with pytest.raises(RunError, match="oops"):
        show(agent, "cold", verdict="oops")
    assert show(agent, "hot") == "serve"


def test_init_is_not_the_end_of_a_run(kitchen, updates):
    agent = kitchen("maxq --set failure-test off")
    agent.command("init-soar")
    assert (updates(agent)["heat"], agent.temperatures["boil"]) == (0, 8)


def test_a_halt_with_an_outcome_counts_once(kitchen, values):
    agent = kitchen("sp {stop (state <s> ^goal meal ^outcome success) --> (halt)}")
    show(agent, "hot")
    end(agent, verdict="success", praise=3)
    assert (values(agent)["serve"], agent.temperatures["meal"]) == (3, 4)
