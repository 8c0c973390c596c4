"""Gymnasium's worlds and saved agents on the command line."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import soarlike
from soarlike.cli.new import write_starter

MISTAKES = Path(__file__).resolve().parent.parent / "language" / "mistakes"
OWN_WORLD = """
import gymnasium
from gymnasium import spaces
open("imported", "w").close()

class Odd(gymnasium.Env):
    observation_space = spaces.Dict({"s": spaces.Discrete(2), "a|b\\n}": spaces.Text(3)})
    action_space = spaces.Discrete(2)
    action_labels = ["go left", "right"]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return {"s": 0, "a|b\\n}": "x"}, {}

    def step(self, action):
        return {"s": 1, "a|b\\n}": "y"}, action, True, False, {}

class Slow(Odd):
    def step(self, action):
        print("playing", flush=True)
        return super().step(action)

def Counted():
    return gymnasium.make("FrozenLake-v1")

class Failing(Odd):
    steps = 0

    def step(self, action):
        self.steps += 1
        return super().step(action if self.steps <= 3 else float("nan"))

gymnasium.register("Odd-v0", Odd, disable_env_checker=True)
"""


@pytest.fixture
def ok(cli):
    def ok(line, **options):
        done = cli(*line.split(), **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return ok


@pytest.fixture
def own_world(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_WORLD)


def test_training_a_saved_agent_is_the_same_as_never_having_stopped(ok, tmp_path):
    ok("train tabular --world Taxi-v4 --episodes 10 --max-steps 40 --seed 4 --out whole")
    ok("train tabular --world Taxi-v4 --episodes 4 --max-steps 40 --seed 4 --out parts")
    ok("train parts/tabular.agent --episodes 6 --max-steps 40 --out parts")
    whole, parts = (
        soarlike.Agent.load(tmp_path / it / "tabular.agent") for it in ("whole", "parts")
    )
    assert len(whole.rl_rules) > 100
    assert whole.export() == parts.export()
    assert whole.random.getstate() == parts.random.getstate()


def test_every_command_takes_a_saved_agent(ok, cli, agent, tmp_path):
    agent.source("cliff")
    soarlike.train(agent, "CliffWalking-v1", 200)
    agent.save(tmp_path / "saved")
    assert json.loads(ok("evaluate saved --episodes 2 --json"))["returns"] == [-13, -13]
    assert ok("evaluate saved --episodes 2").startswith("Greedy return over 2 episodes: -13 ")
    assert cli("run", "saved").stderr.startswith("episode 1: return -")
    assert ok("shell saved", stdin="print --rl") == agent.command("print --rl") + "\n"
    assert ok("export saved") == agent.export()
    assert "saved is a saved agent" in cli("export", "saved", "--out", "saved").stderr


@pytest.mark.parametrize("command", ["run", "shell"])
def test_a_cut_off_saved_agent_is_not_read_as_rules(cli, tmp_path, command):
    (tmp_path / "cut.agent").write_text("soarlike sav")
    done = cli(command, "cut.agent")
    assert (done.returncode, done.stderr.split("\n")[0]) == (
        1,
        "error: cut.agent is cut off or damaged",
    )


def test_tiny_values_survive_saving_and_exporting(ok, agent, tmp_path):
    agent.source(MISTAKES / "tiny-values.soar")
    agent.save(tmp_path / "tiny.agent")
    ok("export tiny.agent --out tiny.soar")
    (again := soarlike.Agent()).source(tmp_path / "tiny.soar")
    assert sorted(it.value for it in again.rl_rules) == [1.25e-9, 0.1234567890123456]


def test_a_template_makes_no_duplicates_after_saving_and_exporting(agent, tmp_path):
    agent.source(MISTAKES / "template-duplicates.soar")
    agent.run(40)
    agent.save(tmp_path / "saved.agent")
    (exported := soarlike.Agent(0)).command(agent.export())
    for again in soarlike.Agent.load(tmp_path / "saved.agent"), exported:
        again.run(40)
        sides = re.findall(r"\^side (\w+)", again.command("print --rl --full"))
        assert sorted(sides) == ["left", "right"]


@pytest.mark.usefixtures("own_world")
@pytest.mark.parametrize("world", ["mine:Odd", "mine:Odd-v0"])
def test_a_starter_learns_a_users_own_world_which_no_file_names(ok, tmp_path, world):
    ok(f"new first --world {world}")
    results = json.loads(ok(f"train first.soar --world {world} --episodes 30 --json"))
    assert (results["return"], results["optimum"]) == (1, None)
    assert soarlike.Agent.load(tmp_path / results["agent"]).world is None


@pytest.mark.usefixtures("own_world")
def test_a_rule_file_cannot_import_a_world(cli, tmp_path):
    (tmp_path / "bad.soar").write_text("world mine:Odd")
    assert "bad.soar:1:7" in cli("train", "bad.soar").stderr
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize(
    ("world", "says"),
    [
        ("CliffWalking", "Did you mean CliffWalking-v1"),
        ("absent:make", "cannot import the world absent:make"),
        ("builtins:dict", "gives a dict, not a gymnasium.Env"),
        ("gymnasium:Wrapper", "needs arguments"),
    ],
)
def test_a_bad_world_gets_a_clear_error(cli, world, says):
    done = cli("evaluate", "tabular", "--world", world)
    assert (done.returncode, done.stderr[:6]) == (1, "error:")
    assert says in done.stderr


@pytest.mark.parametrize("world", ["Taxi-v4", "Blackjack-v1", "CartPole-v1", "taxi"])
def test_a_starter_loads_without_warnings_and_learns(agent, tmp_path, world):
    write_starter(str(tmp_path / "1 (new)"), world)
    assert agent.source(tmp_path / "1 (new).soar") == ""
    soarlike.train(agent, agent.world, 2, max_steps=10)
    assert any(rule.updates for rule in agent.rl_rules)


def test_a_starter_replaces_no_file(tmp_path):
    (tmp_path / "old.soar").write_text("# mine")
    with pytest.raises(soarlike.CommandError, match="there already"):
        write_starter(str(tmp_path / "old"), "taxi")
    assert (tmp_path / "old.soar").read_text() == "# mine"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.usefixtures("own_world")
@pytest.mark.parametrize("name", ["tabular", "tabular-unfinished"])
def test_ctrl_c_saves_what_has_been_learned_and_displaces_no_agent(tmp_path, name):
    (tmp_path / "out").mkdir()
    if name != "tabular":
        (tmp_path / "out/tabular.agent").write_text("old")
    line = "-m soarlike train tabular --world mine:Slow --episodes 100000000 --out out"
    with subprocess.Popen(
        [sys.executable, *line.split()],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(Path(soarlike.__file__).parent.parent)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130
    assert any(it.updates for it in soarlike.Agent.load(tmp_path / f"out/{name}.agent").rl_rules)
    assert name == "tabular" or (tmp_path / "out/tabular.agent").read_text() == "old"


@pytest.mark.usefixtures("own_world")
def test_an_error_in_training_loses_neither_the_old_agent_nor_the_new(cli, tmp_path):
    (tmp_path / "tabular.agent").write_text("old")
    done = cli("train", "tabular", "--world", "mine:Failing", "--out", ".")
    assert done.returncode == 1
    assert "soarlike train tabular-unfinished.agent --world mine:Failing" in done.stderr
    assert "error: the input reward is nan" in done.stderr
    assert (tmp_path / "tabular.agent").read_text() == "old"
    saved = soarlike.Agent.load(tmp_path / "tabular-unfinished.agent")
    assert sum(rule.updates for rule in saved.rl_rules) == 3


@pytest.mark.usefixtures("own_world")
def test_an_agent_that_was_trained_in_a_users_world_is_not_played_in_another(ok, cli):
    ok("train cliff --world mine:Counted --episodes 1 --out .")
    assert "names no world" in cli("evaluate", "cliff.agent").stderr


def test_a_starter_for_a_users_own_world_has_no_findings(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text('import gymnasium\nmake = lambda: gymnasium.make("FrozenLake-v1")')
    assert cli("new", "own", "--world", "mine:make").returncode == 0
    assert cli("check", "own.soar").returncode == 0
