"""A researcher's own agent and world, from the command line."""

import json

import pytest

WORLD = """
import gymnasium

class Corridor(gymnasium.Env):
    observation_space = gymnasium.spaces.Discrete(4)
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = 0
        return 0, {}

    def step(self, action):
        self.cell = max(0, self.cell + 2 * action - 1)
        return self.cell, -1, self.cell == 3, False, {}

class Loud(Corridor):
    def __init__(self):
        print("made")

    def reset(self, **how):
        print("reset")
        return super().reset(**how)

    def step(self, action):
        print("step", action)
        return super().step(action)

    def close(self):
        print("closed")

class Brittle(Corridor):
    def step(self, action):
        print("step", action)
        return 1 / 0

class Long(Corridor):
    def starts(self):
        return [0]

    def step(self, action):
        self.cell += 1
        return 0, 1, self.cell == 150, False, {}

gymnasium.register("Corridor-v0", Corridor, max_episode_steps=2)
"""
ALWAYS = """source world
watch 1
sp {go (state <s> ^in.step <n>) --> (<s> ^operator <o> +) (<o> ^name %d ^step <n>)}
"""


@pytest.fixture
def do(cli, tmp_path):
    (tmp_path / "mine.py").write_text(WORLD)
    (tmp_path / "left.soar").write_text(ALWAYS % 0)
    (tmp_path / "right.soar").write_text(ALWAYS % 1)
    return lambda line, **options: cli(*line.split(), **options)


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_neither_the_worlds_prints_nor_a_files_watch_1_spoil_the_results(do, command):
    done = do(f"{command} right --world mine:Loud --episodes 2 --json")
    assert json.loads(done.stdout)["return"] == -3
    assert "step 1" in done.stderr
    assert "O: O" not in done.stderr


def test_the_greedy_policy_can_be_traced(do):
    done = do("evaluate right --world mine:Corridor --episodes 1 --trace 1")
    assert done.stderr.count("O: O") == 3


def test_scoring_gives_up_on_a_policy_that_loops(do):
    assert do("evaluate left --world mine:Corridor").stdout == (
        "Greedy return over 5 episodes: -1000 (from -1000 to -1000), in 1000 steps on average\n"
        "5 of them had not ended after 1,000 steps, so no more were played.\n"
    )


@pytest.mark.parametrize(
    ("options", "episodes"), [("Corridor --episodes 6", 6), ("Corridor --max-steps 2", 100)]
)
def test_scoring_plays_all_that_was_asked_for(do, options, episodes):
    done = do(f"evaluate left --json --world mine:{options}")
    assert json.loads(done.stdout)["episodes"] == episodes


def test_an_episode_from_a_listed_start_is_played_out(do):
    assert json.loads(do("evaluate left --world mine:Long --json").stdout)["return"] == 150


@pytest.mark.parametrize(
    "line", ["right --world mine:Loud", "left --world mine:Loud --decisions 7"]
)
def test_a_recorded_run_asks_the_world_no_more_than_a_plain_one(do, line):
    plain, recorded = do(f"run {line} --trace 0"), do(f"run {line} --trace 0 --record run.html")
    assert (recorded.returncode, recorded.stdout) == (0, plain.stdout)
    assert recorded.stderr.endswith(plain.stderr)
    assert plain.stdout.startswith("made\nreset\nstep")


def test_a_world_that_fails_while_it_is_recorded_fails_once(do, tmp_path):
    done = do("run right --world mine:Brittle --trace 0 --record run.html")
    assert (done.returncode, done.stdout) == (1, "step 1\n")
    assert "return 1 / 0" in done.stderr
    assert (tmp_path / "run.html").is_file()


def test_an_export_replaces_none_of_the_agents_own_files(do, tmp_path):
    (tmp_path / "top.soar").write_text("source left.soar")
    done = do("export top --out left.soar")
    assert (done.returncode, (tmp_path / "left.soar").read_text()) == (1, ALWAYS % 0)
    assert "one of the agent's own files" in done.stderr


def test_the_shell_does_not_write_rules_over_a_saved_agent(do, agent, tmp_path):
    agent.save(path := tmp_path / "kept.agent")
    before = path.read_bytes()
    done = do("shell kept.agent", stdin="save chunks kept.agent\n")
    assert (done.returncode, path.read_bytes()) == (1, before)


def test_the_shell_saves_a_whole_agent_under_such_a_name(do):
    do("shell towers-of-hanoi", stdin="run 20\nsave agent half.agent\n")
    whole, rest = do("run towers-of-hanoi").stdout, do("run half.agent").stdout
    assert whole.endswith(rest)
    assert 0 < len(rest) < len(whole)


def test_rules_as_text_never_get_the_name_of_a_saved_agent(do, tmp_path):
    assert "named as one" in do("export left --out x.agent").stderr
    saving = "sp {a (state <s> ^superstate nil) --> (write (cmd save agent |x.agent|))}\nrun 1\n"
    done = do("shell", stdin=saving)
    assert "while a rule fires" in done.stdout + done.stderr
    assert not (tmp_path / "x.agent").exists()


def test_training_again_keeps_each_earlier_agent_and_going_on_replaces_it(do, tmp_path):
    def train(agent, seed):
        done = do(f"train {agent} --world mine:Corridor --episodes 2 --seed {seed} --out out")
        assert done.returncode == 0, done.stderr
        return (tmp_path / "out/tabular.agent").read_bytes()

    first, second, _ = train("tabular", 1), train("tabular", 2), train("tabular", 3)
    last = train("out/tabular.agent", 4)
    assert {it.stem: it.read_bytes() for it in tmp_path.glob("out/*.agent")} == {
        "tabular-earlier-1": first,
        "tabular-earlier-2": second,
        "tabular": last,
    }


def test_a_folder_that_cannot_be_made_is_refused_before_training(do, tmp_path):
    (tmp_path / "runs").write_text("")
    done = do("train right --world mine:Loud --episodes 1")
    assert (done.returncode, "step" in done.stdout) == (1, False)


def test_an_experiment_takes_an_id_that_a_module_registers(do, tmp_path):
    study = "world = 'hall'\nruns = 1\nepisodes = 1\nevaluate.episodes = 1\narms.a.agent = 'left'"
    (tmp_path / "study.toml").write_text(study)
    assert "--world hall=module:factory" in do("experiment study").stderr
    done = do("experiment study --jobs 1 --world hall=mine:Corridor-v0")
    assert done.returncode == 0, done.stderr
    summary = json.loads((tmp_path / "runs" / "study" / "summary.json").read_text())
    assert summary["arms"]["a"]["return"]["mean"] == -2
