"""Any Gymnasium world with discrete observations and actions can be linked to an agent."""

import sys
import types

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Dict, Discrete, MultiDiscrete, Tuple

from soarlike import CommandError
from soarlike.lab.link import Link
from soarlike.worlds.taxi import TaxiEnv


class Still(gymnasium.Env):
    def __init__(self, space, observation):
        self.observation_space, self.observation = space, observation
        self.action_space = Discrete(2, start=4)

    def reset(self, *, seed=None, options=None):
        return self.observation, {}

    def step(self, action):
        return self.observation, np.float32(action), False, False, {}


def acting_on(conditions):
    return f"""source world
    sp {{act (state <s> ^in <in>) (<in> ^step <step> {conditions})
    --> (<s> ^operator <o> +) (<o> ^name 5 ^step <step>)}}"""


@pytest.mark.parametrize(
    ("space", "observation", "conditions"),
    [
        (Discrete(3), np.int64(2), "^observation 2"),
        (MultiDiscrete([3, 3]), np.array([2, 1]), "^observation.item-0 2 ^observation.item-1 1"),
        (Tuple([Discrete(3), Discrete(2)]), (2, True), "^observation.item-1 1"),
        (Dict(a=Discrete(3)), {"a": np.int64(2)}, "^a 2"),
        (Dict(a=Discrete(3), b=Tuple([Discrete(2)])), {"a": 2, "b": (1,)}, "^a 2 ^b.item-0 1"),
    ],
)
def test_rules_see_the_observation_and_act_by_number(load, space, observation, conditions):
    link = Link(load(acting_on(conditions)), Still(space, observation))
    assert link.play(max_steps=2) == (10, 2, 2)


def test_an_endless_episode_ends_at_the_worlds_limit_or_else_at_ours(load):
    world = Still(Discrete(1), 0)
    assert Link(load(acting_on("")), world).play().steps == 1000
    world.spec = gymnasium.envs.registration.EnvSpec("Still-v0", max_episode_steps=1005)
    assert Link(load(acting_on("")), world).play().steps == 1005


def test_an_observation_may_not_hide_the_step(agent):
    with pytest.raises(CommandError, match="key called step"):
        Link(agent, Still(Dict(step=Discrete(2)), {"step": 0}))


@pytest.mark.parametrize("finite_fuel", [True, False])
def test_the_taxis_optimum_is_the_mean_of_those_from_its_starts(finite_fuel):
    taxi = TaxiEnv(finite_fuel=finite_fuel)
    assert np.mean([taxi.optimum_from(it) for it in taxi.starts()]) == pytest.approx(taxi.optimum())


def test_editing_a_registered_world_reuses_nothing(run, corridor, monkeypatch):
    module = types.ModuleType("my_worlds")
    module.Corridor = corridor
    monkeypatch.setitem(sys.modules, "my_worlds", module)
    spec = gymnasium.envs.registration.EnvSpec("Mine-v0", "my_worlds:Corridor")
    monkeypatch.setitem(gymnasium.registry, "Mine-v0", spec)
    run(top='world = "Mine-v0"')
    assert run(top='world = "Mine-v0"').reused == 2
    corridor.step = lambda self, action: (3, 111, True, False, {})
    assert run(top='world = "Mine-v0"').reused == 0
