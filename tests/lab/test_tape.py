"""A second run hears a world's taped answers, and then the world itself."""

import copy

import pytest

from soarlike.lab.link import make_world
from soarlike.lab.tape import Tape
from soarlike.lab.teams import link_for


@pytest.mark.parametrize(
    ("rules", "name"), [("taxi-flat", "taxi"), ("peasants-tabular", "peasants-1")]
)
def test_a_run_goes_on_from_the_tape_into_the_world(agent, rules, name):
    agent.source(rules)
    expected, first = copy.deepcopy(agent), copy.deepcopy(agent)
    episode = link_for(expected, make_world(name)).play(max_steps=6)
    world, tape = make_world(name), Tape()
    for player, steps in (first, 3), (agent, 6):
        link = link_for(player, world)
        link.tape = tape
        played = link.play(max_steps=steps)
        tape.rewind()
    assert played == episode
    assert agent.command("print --depth 3 I2") == expected.command("print --depth 3 I2")


def test_where_the_runs_part_the_world_is_brought_back():
    cells, tape = [], Tape()

    def ask(move):
        cells.append(0 if move == "reset" else cells[-1] + move)
        return cells[-1]

    assert [tape.through(ask, it) for it in ("reset", 1, 1, 1)] == [0, 1, 2, 3]
    tape.rewind()
    assert [tape.through(ask, it) for it in ("reset", 1, 10, 1)] == [0, 1, 11, 12]
