"""The bundled partial programs: ALisp's taxi, options and a HAM."""

import pytest

import soarlike
from soarlike.lab.link import Link, make_world
from soarlike.worlds.taxi import Start, State, solve


def test_in_the_alisp_taxi_a_choice_at_any_depth_is_worth_all_that_is_left(load):
    agent, world = load("source taxi-alisp; rl --set learning-rate 1"), make_world("taxi-infinite")
    start = Start(2, 2, "red", "blue")
    link = Link(agent, world)
    agent.command("rl --set learning on; decide indifferent-selection --epsilon 0")
    for _ in range(60):
        link.play(start)
    decisions = []
    agent.on("decision", decisions.append)
    assert link.play(start).steps == solve(False).steps_to_go(State(*start)) == 13
    drive, move = [
        next(it for it in decision.candidates if it.selected) for decision in decisions[2:5:2]
    ]
    # Four moves to red, a pickup, seven moves to blue, and 19 for the delivery.
    assert drive.parts[:3] == (-4, -1, -7 + 19)
    assert move.parts[:3] == (-1, -3, -1 - 7 + 19)


def test_the_ham_finds_the_best_path_along_the_cliff(load):
    returns = soarlike.train(load("source ham"), "CliffWalking-v1", 8).returns
    assert min(returns) == -17
    assert returns[-2:] == [-13, -13]


def test_an_option_follows_its_policy_and_stops_one_time_in_ten(load):
    only = """sp {only (state <s> ^operator <o> +) (<o> ^kind blue) --> (<s> ^operator <o> >)}"""
    agent = load("source options", only)
    inputs = {"x": 1, "y": 2, "cell": "none", "passenger": "red", "destination": "red"}
    states = set()
    for step in range(1000):
        command = agent.step({**inputs, "step": step, "reward": -1})
        assert command["action"]["name"] == "east"
        states.add(agent.goals[-1].state)
    assert len(states) == pytest.approx(100, abs=25)


def test_an_option_is_valued_by_all_its_steps(load):
    only = """sp {only (state <s> ^operator <o> +) (<o> ^kind blue) --> (<s> ^operator <o> >)}"""
    agent = load("source options", only, "excise drive*stop*by-chance; rl --set learning on")
    updates = []
    agent.on("update", updates.append)
    Link(agent, make_world("taxi-infinite")).play(Start(0, 4, "red", "blue"), max_steps=8)
    assert updates[0].reward == pytest.approx(-sum(0.99**it for it in range(7)))
    assert updates[0].discount == pytest.approx(0.99**7)
