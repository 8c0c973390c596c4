"""Python takes a world in the forms that the command line and experiments do."""

import pytest

import soarlike
from soarlike.worlds.taxi import TaxiEnv


def test_a_world_that_is_made_from_its_class_is_closed(agent):
    closed = []

    class Taxi(TaxiEnv):
        def close(self):
            closed.append(self)

    agent.source("taxi-flat")
    assert soarlike.train(agent, Taxi, 2, max_steps=1).steps == [1, 1]
    assert len(closed) == 1


def test_an_agent_with_a_planning_problem_trains_in_its_own_world(agent):
    agent.source("nav-switch-maxq")
    assert soarlike.train(agent, agent.world, 1, max_steps=2).steps == [2]


@pytest.mark.parametrize(
    ("world", "words"), [("mine:Maze", "Import it"), (dict, "not a dict"), ("pddl", "pddl")]
)
def test_what_makes_no_world_is_refused(agent, world, words):
    with pytest.raises(soarlike.CommandError, match=words):
        soarlike.train(agent, world, 1)
