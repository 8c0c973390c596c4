import copy
import json
import re

import gymnasium.utils.env_checker
import pytest

import soarlike
from soarlike import bundled
from soarlike.planning.soar import advising
from soarlike.worlds import BUNDLED, puzzles
from soarlike.worlds.puzzles.env import PuzzleEnv

NAV = "pddl nav-switch nav-switch-6 nav-switch"


def played(agent, lines):
    lines.clear()
    assert agent.run(2000) == "This Agent halted."
    *moves, ending = "".join(lines).splitlines()
    return moves, ending


@pytest.fixture
def searches(monkeypatch):
    """The question behind each search that the planner makes."""
    asked, search = [], advising.Advisor._search
    monkeypatch.setattr(advising.Advisor, "_search", lambda *it: asked.append(it[1]) or search(*it))
    return asked


@pytest.mark.parametrize(
    ("files", "cost"),
    [
        ("blocks blocks-5-0", 12),
        ("nav-switch nav-switch-6", 21),
        ("nav-switch nav-switch-20 nav-switch", 85),
        ("warehouse warehouse-22 warehouse", 22),
    ],
)
def test_an_agent_that_asks_on_ties_acts_optimally_after_one_search(load, searches, files, cost):
    agent = load(f"pddl {files}", "source pddl-plan", "chunk always", output=(lines := []).append)
    moves, ending = played(agent, lines)
    assert (puzzles.named(files.split()[1]).replay(moves), ending) == (cost, "Solved.")
    assert len(searches) == 1
    assert agent.command("print --chunks") == ""


@pytest.mark.parametrize("files", ["blocks blocks-6-0", "warehouse warehouse-16 warehouse"])
def test_an_agent_may_settle_for_any_plan(load, files):
    agent = load(f"pddl {files} --any-plan", "source pddl-plan", output=(lines := []).append)
    assert puzzles.named(files.split()[1]).replay(played(agent, lines)[0]) >= 12


@pytest.mark.parametrize("hierarchy", ["", "warehouse"])
def test_an_agent_says_when_there_is_no_way(load, hierarchy):
    command = f"pddl warehouse warehouse-unsolvable {hierarchy}"
    agent = load(command, "source pddl-plan", output=(lines := []).append)
    assert played(agent, lines) == ([], "No way to the goal.")


def test_the_planner_chooses_only_among_what_the_agents_rules_allow(load):
    rule = "sp {no (state <s> ^operator <o> +) (<o> ^name go/by-switch) --> (<s> ^operator <o> -)}"
    agent = load(NAV, "source pddl-plan", rule, output=(lines := []).append)
    assert puzzles.NavSwitch(6).replay(played(agent, lines)[0]) == 5 * 2 + 5 * 4


def test_another_problem_replaces_the_first(load):
    agent = load("pddl nav-switch nav-switch-6", "source pddl-plan", output=(lines := []).append)
    agent.command("pddl blocks blocks-4-0")
    assert not [it for it in agent.rules if "switch" in it.name]
    assert puzzles.named("blocks-4-0").replay(played(agent, lines)[0]) == 6


def test_why_shows_the_bounds_behind_a_choice(load):
    agent = load(NAV, "source pddl-plan", "why on")
    agent.run(5)
    answer = agent.why()
    assert re.search(r"go/by-switch x0 y0 .* is selected", answer)
    assert re.search(r"go/by-switch x0 y0 .*\n +Through it, the goal costs exactly 21\.", answer)
    assert re.search(r"go/straight .*\n +Through it, the goal costs exactly 30\.", answer)
    assert re.search(r"the goal costs at least \d+ and at most \d+\.", answer)
    assert "pddl-plan*prefer*cheaper" in answer


class Gusty(gymnasium.Wrapper):
    """After the second action, a gust puts the agent somewhere else."""

    def __init__(self, puzzle, landing):
        super().__init__(PuzzleEnv(puzzle))
        self.landing, self.steps = landing, 0

    def step(self, action):
        observation, *rest = self.env.step(action)
        self.steps += 1
        return self.env._enter(self.landing) if self.steps == 2 else observation, *rest


@pytest.mark.parametrize("command", [NAV, "pddl nav-switch nav-switch-6"])
def test_a_surprise_makes_the_agent_plan_again_and_drop_what_it_was_doing(load, searches, command):
    agent = load(command, "source pddl-plan")
    world = Gusty(puzzles.NavSwitch(6), (1, 5, "horizontal"))
    assert soarlike.evaluate(agent, world, episodes=1).returns == [-(2 + 2 + 2)]
    assert "(at-y y5)" in json.loads(searches[-1])[0]


@pytest.mark.parametrize("hierarchy", ["", "warehouse"])
def test_the_agent_reaches_the_goal_of_a_world_that_often_slips(load, hierarchy):
    agent = load(f"pddl warehouse warehouse-7 {hierarchy}", "source pddl-plan")
    world = PuzzleEnv(puzzles.named("warehouse-7"), slip=0.3)
    returns = soarlike.evaluate(agent, world, episodes=4, max_steps=200).returns
    assert -200 < min(returns) < -7


def test_a_world_may_change_a_fact_that_no_action_does_if_the_agent_is_told(load):
    inputs = {"step": 0, "(at-x x5)": 1, "(at-y y0)": 1, "(set horizontal)": 1}
    inputs["(switch-at x5 y0)"] = 1
    with pytest.raises(soarlike.RunError, match="give pddl --changing switch-at"):
        load(NAV, "source pddl-plan").step(inputs)
    agent = load(f"{NAV} --changing switch-at", "source pddl-plan")
    assert agent.step(inputs)["action"]["name"] == "(move-x x5 x4 horizontal)"


def test_a_saved_or_exported_agent_goes_on_without_its_files(tmp_path):
    text = (bundled.folder("domains") / "warehouse.hierarchy").read_text(encoding="utf-8")
    (tmp_path / "own.hierarchy").write_text(text, encoding="utf-8")
    (tmp_path / "own.soar").write_text(
        "pddl warehouse warehouse-16 own.hierarchy\nsource pddl-plan"
    )
    agent = soarlike.Agent(0, (lines := []).append)
    agent.source(tmp_path / "own.soar")
    (tmp_path / "own.hierarchy").unlink()
    agent.export(tmp_path / "exported.soar")
    agent.run(30)
    agent.save(tmp_path / "own.agent")
    rest = played(agent, lines)
    assert 0 < len(rest[0]) < 16
    assert played(soarlike.Agent.load(tmp_path / "own.agent", lines.append), lines) == rest
    exported = soarlike.Agent(0, lines.append)
    exported.source(tmp_path / "exported.soar")
    assert puzzles.named("warehouse-16").replay(played(exported, lines)[0]) == 16


def test_a_run_that_ctrl_c_stops_in_a_search_can_go_on(load, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    agent = load(NAV, "source pddl-plan", output=(lines := []).append)
    with monkeypatch.context() as patch:
        patch.setattr(advising.Advisor, "answer", interrupted)
        with pytest.raises(KeyboardInterrupt):
            agent.run(100)
    assert puzzles.NavSwitch(6).replay(played(agent, lines)[0]) == 21


@pytest.mark.parametrize(
    "control", ["nav-switch\nsource pddl-maxq", "\nsource pddl-learn"], ids=["maxq", "flat"]
)
def test_the_same_problem_and_hierarchy_can_be_learned(load, control):
    agent = load(f"pddl nav-switch nav-switch-3 {control}")
    world = soarlike.pddl_world("nav-switch", "nav-switch-3")
    before = soarlike.evaluate(agent, world, episodes=2, max_steps=100).returns
    soarlike.train(agent, world, episodes=150)
    assert min(before) < -9
    assert soarlike.evaluate(agent, world, episodes=2).returns == [-9, -9]
    assert any(it.value < -2 for it in agent.rl_rules if "maxq" in it.name) == ("maxq" in control)


def test_train_gives_an_agent_its_own_problem_as_a_world(cli, tmp_path):
    (tmp_path / "own.soar").write_text("pddl nav-switch nav-switch-2 nav-switch\nsource pddl-maxq")
    assert cli("train", "own.soar", "--episodes", "40", "--out", ".").returncode == 0
    assert "return -5 in 3 steps" in cli("run", "own.agent").stderr


@pytest.mark.parametrize("name", ["blocks", "warehouse", "nav-switch-slippery"])
def test_a_puzzle_is_a_gymnasium_world(name):
    world = BUNDLED[name](render_mode="ansi")
    gymnasium.utils.env_checker.check_env(copy.deepcopy(world), skip_render_check=True)
    observation, _ = world.reset(seed=0)
    assert world.render().split("\n")[:-1] == sorted(it for it in observation if observation[it])
