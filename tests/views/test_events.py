"""Subscribing to events, and what a callback may do."""

import copy
import math
from collections import Counter

import pytest

import soarlike
from soarlike import CommandError, RunError

from ..differential.generator import KINDS, Generator, listing

EVENTS = ["phase", "firing", "retraction", "decision", "update", "chunk"]
BOTH = ["left", "right"]


def heard(agent, event):
    news = []
    agent.on(event, news.append)
    return news


def fail(_):
    raise KeyError("mine")


def test_phases_come_in_order(doors):
    phases = heard(doors, "phase")
    doors.step({"turn": 1, "door": BOTH})
    assert phases == [("input", 0), ("propose", 0), ("decision", 1), ("apply", 1), ("output", 1)]


def test_a_firing_has_its_match_and_its_preferences(doors):
    firings, retractions = heard(doors, "firing"), heard(doors, "retraction")
    doors.step({"turn": 1, "door": "left"})
    assert [it.rule for it in firings] == ["propose", "value*left", "apply"]
    assert ("door", "left") in [(it.attribute, it.value) for it in firings[0].matched]
    assert firings[-1].made == (("I3", "open", "left", "+", None, "i"),)
    doors.end_episode({})
    assert sorted(it.rule for it in retractions) == ["apply", "propose"]


def test_firings_add_up_to_each_rules_count_and_chunks_are_announced(agent):
    agent.source("blocks-world")
    firings, chunks = heard(agent, "firing"), heard(agent, "chunk")
    agent.run()
    assert Counter(it.rule for it in firings) == Counter({r.name: r.firings for r in agent.rules})
    assert [it.name for it in chunks] == [it.name for it in agent.rules if it.kind == "chunk"] != []


def test_a_decision_has_the_values_from_before_its_own_update(doors):
    doors.step({"turn": 1, "door": "left"})
    decisions, updates = heard(doors, "decision"), heard(doors, "update")
    side = doors.step({"turn": 2, "door": BOTH, "pay": 4})["open"]
    [decision], [update] = decisions, updates
    assert decision[:8] == (2, "S1", 1, None, f"open side={side}", None, "boltzmann", 2)
    low, high = sorted(decision.candidates, key=lambda it: it.value)
    assert (low.value, high.value) == (1, 3)
    assert high.probability == pytest.approx(1 / (1 + math.exp(-1)))
    following = {"left": 1, "right": 3}[side]
    error = 4 + 0.5 * following - 1
    after = 1 + 0.5 * error
    numbers = 1, after, 4, 0.5, following, error, 0.5, 1
    assert update == ("value*left", "S1", None, *numbers, "completion")


def test_an_impasse_is_a_decision_of_the_state_that_is_stuck(agent):
    decisions = heard(agent, "decision")
    agent.run(2)
    assert [(it.number, it.state, it.impasse) for it in decisions] == [
        (1, "S1", "state no-change"),
        (2, "S2", "state no-change"),
    ]


def test_a_subscription_ends_when_removed_or_with_its_block(agent):
    first, second = [], []
    once = agent.on("decision", lambda it: (first.append(it.number), once.remove()))
    with agent.on("decision", lambda it: second.append(it.number)):
        agent.run(2)
    agent.run(2)
    once.remove()
    assert (first, second) == ([1], [1, 2])


def test_a_misspelt_event_is_refused(agent):
    with pytest.raises(CommandError, match="Did you mean decision"):
        agent.on("decisions", print)


def test_a_callback_can_stop_the_run(agent):
    agent.on("decision", lambda it: it.number == 3 and agent.stop())
    assert (agent.run(10), agent.decisions) == ("Interrupt received.", 3)


@pytest.mark.parametrize("event", EVENTS[:5])
def test_an_exception_reaches_the_caller_and_the_agent_goes_on(doors, event):
    doors.step({"turn": 1, "door": "left"})
    with doors.on(event, fail), pytest.raises(KeyError, match="mine"):
        doors.step({"turn": 2, "door": "right"})
    assert doors.step({"turn": 3, "door": "left"}) == {"open": "left"}


@pytest.mark.parametrize("event", ["phase", "firing", "retraction", "decision", "chunk"])
def test_a_run_that_exceptions_keep_stopping_comes_to_the_same_end(event):
    steady, stopped = soarlike.Agent(0), soarlike.Agent(0)
    for agent in (steady, stopped):
        agent.source("blocks-world")
    steady.run()
    with stopped.on(event, fail):
        for _ in range(2):
            with pytest.raises(KeyError):
                stopped.command("run")
    stopped.run()
    assert (stopped.memory, stopped.rules) == (steady.memory, steady.rules)


@pytest.mark.parametrize(
    "meddle",
    [
        lambda agent: agent.run(1),
        lambda agent: agent.step({}),
        lambda agent: agent.end_episode({}),
        lambda agent: agent.command("excise --all"),
        lambda agent: agent.command("rl --set learning off"),
        lambda agent: agent.source("wait"),
        lambda agent: agent.configure("learning", False),
        lambda agent: agent.add_action("f", print),
        lambda agent: agent.greedy().__enter__(),
        lambda agent: agent.save("never.agent"),
        copy.deepcopy,
    ],
)
def test_a_callback_cannot_run_change_save_or_copy_the_agent(doors, meddle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subscription = doors.on("firing", lambda _: meddle(doors))
    with subscription, pytest.raises(RunError, match="in the middle of a phase"):
        doors.step({"turn": 1, "door": "left"})
    assert doors.step({"turn": 2, "door": "right"}) == {"open": "right"}


def watch_everything(agent):
    def look(_):
        assert agent.memory.states[-1].id == agent.goals[-1].state
        assert len(agent.rl_rules) <= len(agent.rules)
        for goal in agent.goals[:4]:
            agent.candidates(goal.state)
        agent.command("preferences; print --stack")

    for event in EVENTS:
        agent.on(event, look)


def saved(agent, folder):
    agent.save(folder / "it.agent")
    return (folder / "it.agent").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_looking_changes_neither_the_trace_nor_the_saved_agent(load, kind, tmp_path):
    for seed in range(2):
        text = listing(*Generator(seed, kind).agent())
        plain, watched = (load(text, "soar max-elaborations 8; trace 4 --rl") for _ in range(2))
        watch_everything(watched)
        assert watched.command("run 5") == plain.command("run 5")
        assert saved(watched, tmp_path) == saved(plain, tmp_path)


@pytest.mark.parametrize("name", ["taxi-flat", "taxi-maxq"])
def test_looking_changes_nothing_that_is_learned(name, tmp_path):
    plain, watched = soarlike.Agent(0), soarlike.Agent(0)
    for agent in (plain, watched):
        agent.source(name)
    for event in EVENTS:
        watched.on(event, lambda _: [watched.candidates(it.state) for it in watched.goals])
    for agent in (plain, watched):
        soarlike.train(agent, agent.world, episodes=2, max_steps=30)
    assert any(it.updates for it in plain.rl_rules)
    assert saved(watched, tmp_path) == saved(plain, tmp_path)


def test_a_schedule_that_fails_leaves_the_temperature_and_the_agent_goes_on(doors):
    doors.add_schedule("mine", fail)
    doors.command("goal root --top --temperature 8 --schedule mine")
    doors.step({"turn": 1, "door": "left"})
    with pytest.raises(KeyError, match="mine"):
        doors.end_episode({})
    assert doors.temperatures == {"root": 8}
    doors.add_schedule("mine", lambda run: run.temperature / 2)
    assert doors.step({"turn": 2, "door": "right"}) == {"open": "right"}
    doors.end_episode({})
    assert doors.temperatures == {"root": 4}
