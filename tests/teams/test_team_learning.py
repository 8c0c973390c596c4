"""What teams learn, against values worked out on paper and exact optima."""

import copy
import json

import pytest
from gymnasium import spaces
from pettingzoo import ParallelEnv

import soarlike


class Bargain(ParallelEnv):
    """Agreeing on 0 pays (0.6, 0.6). Agreeing on 1 leads to a choice of (1, 0) or (0, 1)."""

    possible_agents = ("a", "b")

    def observation_space(self, agent):
        return spaces.Discrete(2)

    def action_space(self, agent):
        return spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.agents, self.stage = ["a", "b"], 0
        return {"a": 0, "b": 0}, {}

    def step(self, actions):
        pay = {(0, 0, 0): (0.6, 0.6), (0, 1, 1): (0, 0), (1, 0, 0): (1, 0), (1, 1, 1): (0, 1)}
        key = self.stage, actions["a"], actions["b"]
        self.stage, self.agents = 1, self.agents * (key == (0, 1, 1))
        rewards = dict(zip("ab", pay.get(key, (0, 0)), strict=True))
        return {"a": 1, "b": 1}, rewards, dict.fromkeys("ab", not self.agents), {}, {}


BARGAINING = """
source team; source actions
rl --set discount-rate 1; rl --set learning-rate 0.1
decide indifferent-selection --epsilon-greedy --epsilon 0.4
sp {claim (state <s> ^operator <o> +) --> (<s> ^operator <o> =) (<o> ^claim deal)}
gp {deal (state <s> ^in <in> ^operator <o> +) (<in> ^thread [a b] ^observation [0 1])
   (<o> ^name [0 1] ^clash.name [0 1]) --> (<s> ^operator <o> = 1)}
"""


@pytest.mark.parametrize(
    ("commands", "earned"),
    [
        ("team --set learner by-thread", 1.2),
        ("team --set learner by-goal", 1.2),
        ("team --set learner undecomposed", 1.2),
        ("team --set learner by-thread; rl --set learning-policy q-learning", 1.2),
        ("team -s learner by-thread; rl -s learning-policy q-learning; team -s best own", 1.0),
    ],
)
def test_only_a_maximum_for_each_thread_takes_the_worse_bargain(load, commands, earned):
    agent = load(BARGAINING, commands)
    soarlike.train(agent, Bargain(), 300)
    assert soarlike.evaluate(agent, Bargain(), 3).returns == [earned] * 3


WALK = """
source team; source actions
rl --set learning on; rl --set learning-rate 1; rl --set discount-rate 0.5
gp {walk (state <s> ^in <in> ^operator <o> +) (<in> ^thread [a b] ^x [0 1])
   --> (<s> ^operator <o> = 0)}
"""
ROOT_PAYS = """
sp {cost (state <s> ^in <in> ^reward-link <l>) (<in> ^thread root ^step) --> (<l> ^reward.value -3)}
gp {pool :team (state <s> ^in.x [0 1] ^operator <o> +) --> (<s> ^operator <o> = 0)}
"""


def walk(agent):
    """Two steps, which pay a 2 and 4, and b 6 twice."""
    for x, rewards in enumerate([(0, 0), (2, 6), (4, 6)]):
        seen = {
            k: {"x": x, "legal": "go", "reward": it} for k, it in zip("ab", rewards, strict=True)
        }
        (agent.step if x < 2 else agent.end_episode)({"step": agent.steps, "effectors": seen})


@pytest.mark.parametrize(
    ("learner", "expected"),
    [("by-goal", [4, 4, 6, 9]), ("by-thread", [4, 4, 6, 9]), ("undecomposed", [5, 5, 6.5, 6.5])],
)
def test_each_learner_finds_its_values(load, values, learner, expected):
    agent = load(WALK, f"team --set learner {learner}")
    for _ in range(2):
        walk(agent)
    assert sorted(values(agent).values()) == expected


@pytest.mark.parametrize("learner", ["by-goal", "by-thread"])
def test_team_rules_learn_what_the_root_earns_and_no_more(load, values, learner):
    agent = load(WALK, ROOT_PAYS, f"team --set learner {learner}; rl --set learning-rate 0.5")
    for _ in range(40):
        walk(agent)
    # Each :team rule counts once for each of the two threads.
    expected = [-4.5 / 2, -3 / 2, 4, 4, 6, 9]
    assert sorted(values(agent).values()) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "world", "episodes", "limit", "best"),
    [
        ("peasants-tabular", "peasants-corridor-1", 100, 200, -16),
        ("peasants-tabular", "peasants-corridor", 500, 200, -7),
        ("peasants-tabular", "peasants-square-1", 200, 200, -27),
        ("peasants-square", "peasants-square", 150, 200, -13),
    ],
)
def test_learning_reaches_the_exact_optimum(load, name, world, episodes, limit, best):
    agent = load(f"source {name}")
    soarlike.train(agent, world, episodes, max_steps=limit)
    assert soarlike.evaluate(agent, world, 3, max_steps=50).returns == [best] * 3


@pytest.mark.parametrize("name", ["peasants", "peasants-alisp"])
def test_a_peasant_takes_no_detour_while_its_values_still_fall(load, name):
    """Twenty trips to the furthest site take 22 steps each, and pay 1."""
    agent = load(f"source {name}")
    for _ in range(3):
        soarlike.train(agent, "peasants-1", 1, max_steps=500)
        assert soarlike.evaluate(agent, "peasants-1", 1, max_steps=500).returns[0] >= -420


def test_a_peasant_turns_back_when_its_quota_is_met(load):
    agent = load("source peasants-program")
    places = [{"name": it, "kind": it, "row": 0, "column": 5} for it in ("wood", "gold")]
    known = {"last-row": 0, "last-column": 5, "place": places}
    errands = []
    for step, (wood, gold) in enumerate([(2, 0), (1, 0), (0, 1)]):
        seen = {"row": 0, "column": 0, "at": "nothing", "carrying": "nothing"}
        seen |= {"wood-needed": wood, "gold-needed": gold}
        agent.step({"step": step, "map": known, "effectors": {"ann": seen}})
        errands.append(agent.goals[0])
    assert ["resource=wood" in it.operator for it in errands] == [True, True, False]
    assert errands[0].operator_id == errands[1].operator_id


@pytest.mark.parametrize("name", ["peasants", "peasants-alisp", "peasants-tabular"])
def test_a_saved_team_goes_on_exactly_from_the_middle_of_a_step(load, name):
    from soarlike.lab.link import make_world
    from soarlike.lab.teams import link_for

    agent, world = load(f"source {name}; rl --set learning on"), make_world("peasants-square")
    link = link_for(agent, world)
    inputs = link.begin()
    for step in range(1, 17):
        twin = copy.deepcopy(agent) if step % 5 == 0 else None
        actions = agent.step(inputs)
        if twin is not None:
            twin._session.team.show(inputs)
            twin.command(f"run {step // 2} --elaboration")
            twin = copy.deepcopy(twin)
            assert twin.run() == "Every thread waits."
            assert twin._session.team.actions() == actions
            assert (twin.export(), twin.threads) == (agent.export(), agent.threads)
        inputs = link.hear(step, world.step(link.act(actions, inputs)[1]))[0]


def test_a_team_runs_in_a_world_whose_agents_come_and_go(load):
    from pettingzoo.test.example_envs import generated_agents_parallel_v0 as generated

    env, counts = generated.parallel_env(), set()
    agent = load(
        "source team; source actions",
        "sp {any (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0)}",
    )
    agent.on("decision", lambda _: counts.add(len(agent.threads)))
    assert soarlike.train(agent, env, 1, max_steps=25).steps == [25]
    assert len(counts) > 1


def test_the_command_line_runs_a_team_in_a_world_that_is_not_ours(cli, tmp_path):
    pytest.importorskip("mpe2")
    (tmp_path / "spread.soar").write_text("source team\nsource tabular\n", encoding="utf-8")
    world = "--world", "mpe2:mpe/simple_spread-v4"
    done = cli("run", "spread.soar", *world)
    assert "in 25 steps" in done.stderr, done.stderr


def test_the_command_line_trains_a_team_and_evaluates_what_it_saved(cli):
    options = "--world", "peasants-corridor-1", "--max-steps", "2", "--json"
    trained = json.loads(cli("train", "peasants", *options, "--episodes", "3", "--out", "o").stdout)
    assert (trained["steps"], trained["return"]) == (6, -2)
    judged = cli("evaluate", trained["agent"], *options[2:], "--episodes", "2")
    assert json.loads(judged.stdout)["returns"] == [-2, -2]


def test_an_agent_and_a_world_that_do_not_fit_are_refused(load):
    with pytest.raises(soarlike.CommandError, match="the agent is no team"):
        soarlike.train(load("source tabular"), "peasants", 1)
    with pytest.raises(soarlike.CommandError, match="world is for one agent"):
        soarlike.train(load("source peasants"), "taxi", 1)


def test_an_experiment_runs_teams(tmp_path):
    (tmp_path / "study.toml").write_text(
        """
        runs = 1
        episodes = 2
        world = "peasants-square"
        agent = "peasants"
        score.per = "episode"
        evaluate.episodes = 1
        arms.alone.settings.team.coordination = false
        """,
        encoding="utf-8",
    )
    results = soarlike.run_experiment(tmp_path / "study.toml", out=tmp_path / "out", jobs=1)
    assert not results.failures
    assert results.summary["arms"]["alone"]["optimum"] == pytest.approx(-13)
