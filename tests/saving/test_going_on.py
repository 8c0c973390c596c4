"""An agent that is saved and loaded at any point goes on exactly as one that is not."""

import copy
import pickle
import re
from random import Random

import pytest

import soarlike

from ..differential.generator import KINDS, Generator, listing

LOOK = "print --depth 100 --internal <ts>; print --stack; print --rl; print --chunks --full; stats"
STRIDES = ["run 1", "run 1", "run 2", "run --phase 1", "run --phase 2", "run --elaboration 1"]


def through_a_file(agent, folder):
    agent.save(folder / "it.agent")
    return soarlike.Agent.load(folder / "it.agent")


def compare(seed, kind):
    settings, rules = Generator(seed, kind).agent()
    random = Random(seed)
    steady, saved = soarlike.Agent(seed), soarlike.Agent(seed)
    for agent in (steady, saved):
        agent.command(listing(settings, rules))
        agent.command("indifferent-selection --epsilon 0.5; soar max-elaborations 12")
    for _ in range(14):
        command = random.choice(STRIDES)
        if random.random() < 0.05:
            command = f"excise {rules.pop(random.randrange(len(rules))).name}" if rules else command
        saved = copy.deepcopy(saved)
        expected = steady.command(f"{command}; {LOOK}")
        assert saved.command(f"{command}; {LOOK}") == expected, f"{kind} {seed}"
        if len(expected) > 6_000:
            return


@pytest.mark.parametrize("kind", KINDS)
def test_a_generated_agent_goes_on_from_any_phase(kind):
    for seed in range(5):
        compare(seed, kind)


@pytest.mark.parametrize("name", ["blocks-world", "towers-of-hanoi"])
def test_an_agent_that_is_saved_deep_in_a_search_learns_the_same_chunks(name, tmp_path):
    steady, saved = soarlike.Agent(0), soarlike.Agent(0)
    steady.source(name)
    saved.source(name)
    while not steady.halted:
        saved = through_a_file(saved, tmp_path)
        assert saved.command(f"run 11; {LOOK}") == steady.command(f"run 11; {LOOK}")
    assert saved.command("explain chunk 1") == steady.command("explain chunk 1")


def drive(agent, random, steps):
    """Inputs from no real world, which the taxi agents act on all the same."""
    for step in steps:
        cell = random.choice(["none", "none", "red", "blue", "station"])
        inputs = {"step": step, "x": random.randrange(5), "y": random.randrange(5), "cell": cell}
        inputs |= {"fuel": random.randrange(1, 15), "reward": -1, "destination": "blue"}
        yield agent.step({**inputs, "passenger": random.choice(["red", "taxi"])}), agent.choices


@pytest.mark.parametrize(
    ("name", "duplicate"),
    [
        ("taxi-maxq", through_a_file),
        ("taxi-best", lambda it, _: copy.deepcopy(it)),
        ("taxi-flat", lambda it, _: pickle.loads(pickle.dumps(it))),
    ],
    ids=["file", "deepcopy", "pickle"],
)
def test_a_learner_goes_on_from_the_middle_of_an_episode(name, duplicate, tmp_path):
    first = soarlike.Agent(3)
    first.source(name)
    first.command("rl --set learning on; rl --set eligibility-trace-decay-rate 0.5")
    list(drive(first, Random(0), range(60)))
    second = duplicate(first, tmp_path)
    expected = list(drive(first, Random(1), range(60, 200)))
    assert list(drive(second, Random(1), range(60, 200))) == expected
    assert second.export() == first.export()
    assert second.temperatures == first.temperatures


def test_a_firing_that_is_unmatched_twice_before_it_retracts_is_saved_once(load):
    agent = load(
        "sp {twice (state <s> ^superstate nil -^bar) --> (<s> ^free yes)}",
        "sp {once (state <s> ^superstate nil -^stop) --> (<s> ^going yes)}",
    )
    agent.run(1)
    agent.command("wm add s1 ^stop 1")
    timetag = re.search(r"\d+", agent.command("wm add s1 ^bar 1"))[0]
    agent.command(f"wm remove {timetag}; wm add s1 ^bar 2")
    assert agent.command("matches --retractions").count("twice") == 1
    agent = copy.deepcopy(agent)
    agent.run(1)
    assert "^free" not in agent.command("print s1")
