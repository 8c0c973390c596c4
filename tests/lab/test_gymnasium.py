"""`train` and `evaluate` with Gymnasium's spaces, masks and endings."""

import signal
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.wrappers import TimeLimit

import soarlike
from soarlike import CommandError, InputError, RunError


class Still(gymnasium.Env):
    """Always shows one observation, pays 1, and notes its seeds and actions."""

    def __init__(self, space=None, observation=0, actions=None, info=None, ends_at=None):
        self.observation_space = spaces.Discrete(1) if space is None else space
        self.action_space = spaces.Discrete(1) if actions is None else actions
        self.observation, self.info, self.ends_at = observation, info or {}, ends_at
        self.seeds, self.taken = [], []

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        return self.observation, self.info

    def step(self, action):
        self.taken.append(action)
        return self.observation, np.float32(1), len(self.taken) == self.ends_at, False, self.info


@pytest.fixture
def tabular(load):
    return load("source tabular")


@pytest.mark.parametrize(
    ("space", "observation", "conditions"),
    [
        (spaces.Discrete(3, start=-1), np.int64(-1), "^observation -1 ^feature -1"),
        (spaces.MultiDiscrete([3, 4]), np.array([2, 3]), "^observation.item-1 3 ^feature |2,3|"),
        (spaces.MultiBinary(2), np.array([True, False]), "^observation.item-0 1 ^feature |1,0|"),
        (spaces.Text(5), "a b", "^observation |a b| ^feature |a b|"),
        (spaces.Box(0, 9, (2, 2), int), np.eye(2, dtype=int), "^observation.item-3 1"),
        (spaces.Box(0, 1, (2,)), np.float32([0.5, 0.25]), "^observation.item-1 0.25"),
        (spaces.Box(0, 1, ()), np.float32(0.5), "^observation 0.5"),
        (
            spaces.Tuple([spaces.Discrete(2), spaces.Text(3)]),
            (True, "1,2"),
            "^observation.item-0 1 ^observation.item-1 |1,2| ^feature |1,'1,2'|",
        ),
        (
            spaces.Dict(at=spaces.Dict(x=spaces.Box(0, 1, (1,))), key=spaces.Discrete(2)),
            {"at": {"x": np.float32([0.5])}, "key": np.int8(1)},
            "^at.x.item-0 0.5 ^key 1",
        ),
        (spaces.Dict(key=spaces.Discrete(2)), {"key": np.int64(1)}, "^key 1 ^feature |1|"),
        (spaces.Dict({7: spaces.Discrete(2)}), {7: 1}, "^|7| 1"),
    ],
)
def test_an_observation_reaches_the_input_link(load, space, observation, conditions):
    text = []
    rule = f"sp {{seen (state <s> ^in <in>) (<in> {conditions}) --> (write seen)}}"
    agent = load("source tabular", rule, output=text.append)
    assert soarlike.train(agent, Still(space, observation), 1, max_steps=2).returns == [2]
    assert "seen" in "".join(text)


def test_a_space_that_rules_cannot_read_is_named(tabular):
    with pytest.raises(CommandError, match="cannot read Sequence"):
        soarlike.train(tabular, Still(spaces.Sequence(spaces.Discrete(2)), ()), 1)


def test_continuous_actions_are_refused(tabular):
    with pytest.raises(CommandError, match="must be Discrete, not Box"):
        soarlike.train(tabular, "Pendulum-v1", 1)


@pytest.mark.parametrize(
    ("space", "count"),
    [
        (spaces.Discrete(3, start=5), 3),
        (spaces.MultiDiscrete([2, 3], start=[1, -1]), 6),
        (spaces.MultiBinary(2), 4),
        (spaces.Tuple([spaces.Discrete(2), spaces.Discrete(2)]), 4),
    ],
)
def test_every_action_of_a_discrete_space_can_be_taken(tabular, space, count):
    world = Still(actions=space)
    tabular.configure("epsilon", 1)
    soarlike.train(tabular, world, 1, max_steps=80)
    assert all(action in space for action in world.taken)
    assert len(set(map(repr, world.taken))) == count


def masked(where):
    mask, actions = np.int8([0, 1, 0, 1]), spaces.Discrete(4)
    if where == "observation":
        space = spaces.Dict(x=spaces.Discrete(1), action_mask=spaces.MultiBinary(4))
        return Still(space, {"x": 0, "action_mask": mask}, actions)
    world = Still(actions=actions, info={"action_mask": mask} if where == "info" else None)
    if where == "method":
        world.action_masks = lambda: [False, True, False, True]
    return world


@pytest.mark.parametrize("where", ["info", "observation", "method"])
@pytest.mark.parametrize(("masks", "taken"), [(True, {1, 3}), (False, {0, 1, 2, 3})])
def test_only_what_the_mask_allows_is_taken(tabular, where, masks, taken):
    world = masked(where)
    tabular.configure("epsilon", 1)
    soarlike.train(tabular, world, 1, max_steps=60, masks=masks)
    assert set(world.taken) == taken


def test_a_masked_action_never_reaches_the_world(load):
    rule = "sp {go (state <s> ^in.step <n>) --> (<s> ^operator <o> +) (<o> ^name 2 ^step <n>)}"
    world = masked("info")
    with pytest.raises(RunError, match="mask forbids the action 2"):
        soarlike.train(load("source world", rule), world, 1)
    assert world.taken == []


@pytest.mark.parametrize(("mask", "says"), [([0], "allows no action"), ([1, 1], "2 entries for 1")])
def test_a_faulty_mask_is_reported(tabular, mask, says):
    with pytest.raises(RunError, match=says):
        soarlike.train(tabular, Still(info={"action_mask": mask}), 1)


@pytest.mark.parametrize(("method", "answer"), [("step", (0, 1, False, {})), ("reset", 0)])
def test_a_world_with_the_older_interface_is_reported(tabular, method, answer):
    world = Still()
    setattr(world, method, lambda *_, **__: answer)
    with pytest.raises(soarlike.InputError, match=f"world's {method} returned"):
        soarlike.train(tabular, world, 1)


@pytest.mark.parametrize(("ends_at", "value"), [(1, 1), (None, 1 + 0.975 * 10)])
def test_termination_ends_the_sum_and_truncation_bootstraps(tabular, values, ends_at, value):
    tabular.configure("initial-value", 10)
    soarlike.train(tabular, TimeLimit(Still(ends_at=ends_at), 1), 1)
    assert list(values(tabular).values()) == [pytest.approx(value)]


def test_an_episode_that_was_broken_off_does_not_learn_from_the_next(tabular, updates):
    broken = Still()
    broken.step = lambda _: 1 / 0
    with pytest.raises(ZeroDivisionError):
        soarlike.train(tabular, broken, 1)
    soarlike.train(tabular, Still(ends_at=1), 1)
    assert list(updates(tabular).values()) == [1]


@pytest.mark.parametrize("play", [soarlike.train, soarlike.evaluate])
def test_an_endless_episode_stops(tabular, play):
    assert play(tabular, Still(), 1, max_steps=7).steps == [7]
    assert play(tabular, Still(), 1).steps == [1000]
    assert play(tabular, TimeLimit(Still(), 1003), 1).steps == [1003]


def test_each_reset_is_seeded_from_the_agents_generator(load):
    def seeds(seed):
        soarlike.train(load("source tabular", seed=seed), world := Still(), 3, max_steps=1)
        return world.seeds

    assert seeds(1) == seeds(1)
    assert len({*seeds(1), *seeds(2)}) == 6


@pytest.mark.parametrize("copy", [True, False])
def test_evaluation_is_greedy_and_learns_nothing(load, values, copy):
    rule = "sp {a%d (state <s> ^operator <o> +) (<o> ^name %d) --> (<s> ^operator <o> = %d)}"
    agent = load("source actions; rl --set learning on", rule % (0, 0, 4), rule % (1, 1, 5))
    world, generator = Still(actions=spaces.Discrete(2)), agent.random.getstate()
    soarlike.evaluate(agent, world, 2, max_steps=20, copy=copy)
    assert world.taken == [1] * 40
    assert values(agent) == {"a0": 4, "a1": 5}
    assert agent.random.getstate() == generator
    assert agent.steps == (0 if copy else 42)


def test_evaluation_with_a_seed_meets_the_same_start_whatever_the_agent(load):
    world = Still()
    for seed in (1, 2):
        soarlike.evaluate(load("source tabular", seed=seed), world, 1, max_steps=1, seed=9)
    assert world.seeds[0] == world.seeds[1]


GO_ON = """
import soarlike, sys
agent = soarlike.Agent.load("half.agent")
print(soarlike.train(agent, sys.argv[1], 5, max_steps=60).returns)
print(agent.export())
"""


@pytest.mark.parametrize(
    ("name", "world"),
    [("tabular", "Taxi-v4"), ("tiled", "CartPole-v1"), ("taxi-maxq", "taxi")],
)
def test_stopping_to_evaluate_and_save_changes_nothing(load, python, tmp_path, name, world):
    whole, half = load(f"source {name}"), load(f"source {name}")
    returns = soarlike.train(whole, world, 8, max_steps=60).returns
    assert soarlike.train(half, world, 3, max_steps=60).returns == returns[:3]
    soarlike.evaluate(half, world, 2, max_steps=60)
    half.save(tmp_path / "half.agent")
    assert python("-c", GO_ON, world).stdout == f"{returns[3:]}\n{whole.export()}\n"


@pytest.mark.parametrize("options", [{"episodes": -1}, {"episodes": 1e3}, {"max_steps": 0}])
def test_a_bad_count_is_refused(tabular, options):
    with pytest.raises(CommandError, match="is a whole number"):
        soarlike.train(tabular, Still(), **{"episodes": 1, **options})


def test_a_name_cannot_import_a_module(tabular):
    with pytest.raises(CommandError, match="no world called"):
        soarlike.train(tabular, "this:CartPole-v1", 1)
    with pytest.raises(CommandError, match="cannot have a colon"):
        tabular.command("world this:CartPole-v1")


def test_importing_soarlike_loads_no_large_library(python):
    libraries = "{'gymnasium', 'numpy', 'matplotlib'} & set(sys.modules)"
    done = python("-c", f"import soarlike, sys; soarlike.Agent(); print({libraries})")
    assert done.stdout == "set()\n"


@pytest.mark.parametrize(
    ("sizes", "mask", "taken"),
    [
        ([2, 2], (np.int8([1, 0]), np.int8([1, 1])), {(0, 0), (0, 1)}),
        ([2, 2], [True, False, True, True], {(0, 0), (0, 1)}),
        ([2, 2], np.array([[1, 0], [1, 1]]), {(0, 0), (1, 0), (1, 1)}),
        ([2, 3], (np.int8([0, 1]), np.int8([1, 0, 1])), {(1, 0), (1, 2)}),
        ([2, 3], np.int8([0, 1, 1, 0, 1]), {(1, 0), (1, 2)}),
        ([2, 3], np.int8([0, 1, 0, 0, 0, 1]), {(0, 1), (1, 2)}),
        ([3], (np.int8([0, 1, 0]),), {(1,)}),
    ],
)
def test_an_action_of_several_parts_heeds_its_mask(tabular, sizes, mask, taken):
    world = Still(actions=spaces.MultiDiscrete(sizes), info={"action_mask": mask})
    soarlike.train(tabular, world, 1, max_steps=100)
    assert set(map(tuple, world.taken)) == taken


def test_a_mask_that_fits_neither_the_parts_nor_the_actions_is_reported(tabular):
    world = Still(actions=spaces.MultiDiscrete([2, 3]), info={"action_mask": [1, 1]})
    with pytest.raises(RunError, match=r"2 entries\s+Give 5, .* or 6"):
        soarlike.train(tabular, world, 1)


def test_a_world_may_change_the_action_that_it_is_given(tabular):
    class Shifting(Still):
        def step(self, action):
            action -= 1
            return super().step(tuple(action))

    world = Shifting(actions=spaces.MultiDiscrete([1, 1]))
    soarlike.train(tabular, world, 1, max_steps=3)
    assert world.taken == [(-1, -1)] * 3


class Paying(Still):
    def __init__(self, reward):
        super().__init__()
        self.reward = reward

    def step(self, action):
        return 0, self.reward, True, False, {}


@pytest.mark.parametrize("reward", [True, np.True_, np.array([1.0]), np.array(1), np.int8(1)])
def test_any_kind_of_number_is_a_reward(tabular, reward):
    assert soarlike.train(tabular, Paying(reward), 1).returns == [1]
    assert [rule.value for rule in tabular.rl_rules] == [1]


@pytest.mark.parametrize("reward", [None, "1", np.ones(2), np.nan])
def test_a_reward_that_is_no_number_is_reported(tabular, reward):
    with pytest.raises(InputError, match="reward is"):
        soarlike.train(tabular, Paying(reward), 1)


@pytest.mark.parametrize(
    ("space", "observation"),
    [
        (spaces.Discrete(2), None),
        (spaces.Box(0, 1, (2,)), np.float32([0.5])),
        (spaces.Box(0, 1, (2,)), np.float32([0.5, np.nan])),
        (spaces.Dict(key=spaces.Discrete(2)), {}),
    ],
)
def test_an_observation_that_does_not_fit_its_space_is_reported(tabular, space, observation):
    with pytest.raises(InputError, match="does not fit its space"):
        soarlike.train(tabular, Still(space, observation), 1)


def test_labels_count_from_the_start_of_their_space(tabular):
    world = Still(spaces.Dict(floor=spaces.Discrete(2, start=1)), {"floor": 1})
    world.observation_labels = {"floor": ["first", "second"], "hidden": ["no"]}
    soarlike.train(tabular, world, 1, max_steps=1)
    assert tabular.memory.input_link["floor"] == "first"
    world.observation_labels = {"floor": ["first"]}
    with pytest.raises(CommandError, match="does not fit the key floor"):
        soarlike.train(tabular, world, 1)


@pytest.mark.parametrize(("presses", "steps"), [(1, 5), (2, 1)])
def test_one_ctrl_c_lets_the_episode_end_and_two_do_not(tabular, presses, steps):
    class Interrupted(Still):
        def step(self, action):
            result = super().step(action)
            if len(self.taken) == 1:
                for _ in range(presses):
                    signal.raise_signal(signal.SIGINT)
            return result

    world, before = Interrupted(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            soarlike.train(tabular, world, 3, max_steps=5)
    finally:
        after = signal.signal(signal.SIGINT, before)
    assert (len(world.taken), after) == (steps, signal.default_int_handler)


def test_any_thread_may_train(tabular):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(soarlike.train, tabular, Still(ends_at=2), 1).result().steps == [2]
