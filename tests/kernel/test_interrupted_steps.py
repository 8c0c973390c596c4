"""Ctrl-C in a loop of steps, wherever Python may notice it, leaves an agent that can go on."""

import itertools
import signal
import sys

import pytest

import soarlike

WORLD = {"feature": "here", "legal": ["left", "right"], "reward": 0}
NOTE = "sp {note (state <s> ^io.input-link.feature <f>) --> (<s> ^noted (exec loud <f>))}"


def step_with_ctrl_c(agent, inputs, at):
    """Press it as that call of a function in Python begins. Returns the number of calls."""
    calls = itertools.count()

    def watch(frame, event, _):
        if event == "call" and next(calls) == at:
            signal.raise_signal(signal.SIGINT)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        agent.step(inputs)
    finally:
        sys.setprofile(before)
    return next(calls)


@pytest.mark.parametrize("has_action", [False, True])
def test_an_interrupted_step_loses_no_rule_and_no_firing(load, has_action):
    def make():
        agent = load("source tabular", NOTE * has_action)
        if has_action:
            agent.add_action("loud", str.upper)
        return agent

    make().step(WORLD | {"step": 0})  # the first in a process does more
    calls = step_with_ctrl_c(make(), WORLD | {"step": 0}, None)
    for at in range(0, calls * 9 // 10, calls // 25 + 1):
        agent = make()
        with pytest.raises(KeyboardInterrupt):
            step_with_ctrl_c(agent, WORLD | {"step": 0}, at)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        assert agent.step(WORLD | {"step": 1})
        assert len(agent.rl_rules) == 2
        assert agent.memory.top.all("noted") == ["HERE"] * has_action


@pytest.mark.parametrize(
    "extra",
    [
        "sp {loud (state <s> ^io.input-link.step <n>) --> (write <n>) (<s> ^done <n>)}",
        "sp {dice (state <s> ^io.input-link.step <n>) --> (<s> ^roll (rand-int 6) ^done <n>)}",
    ],
)
def test_an_interrupted_step_finishes_a_firing_that_calls_a_function(load, extra):
    def make():
        agent = load("source tabular", extra)
        agent.step(WORLD | {"step": 0})
        return agent

    calls = step_with_ctrl_c(make(), WORLD | {"step": 1}, None)
    for at in range(0, calls * 9 // 10, calls // 15 + 1):
        agent = make()
        with pytest.raises(KeyboardInterrupt):
            step_with_ctrl_c(agent, WORLD | {"step": 1}, at)
        agent.run(1)
        assert agent.memory.top.all("done") == agent.memory.top["io"]["input-link"].all("step")


def test_an_episode_broken_off_in_a_tie_does_not_reach_into_the_next(load):
    agent = load("source tetris")

    def stop_in_a_tie(_):
        if len(agent.goals) > 1 and not agent.choices:
            raise KeyboardInterrupt

    for _ in range(6):
        with agent.on("decision", stop_in_a_tie), pytest.raises(KeyboardInterrupt):
            soarlike.train(agent, "tetris-timed", 1)
        assert soarlike.train(agent, "tetris-timed", 1, max_steps=3).steps == [3]
