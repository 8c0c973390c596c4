"""The soarlike command, run from an empty folder."""

import json
import re

import pytest

HELLO = "sp {a (state <s> ^superstate nil) --> (write |crème 水|) (halt)}"
NORTH = """world taxi
source world
sp {go (state <s> ^in.step <n>) --> (<s> ^operator <o> +) (<o> ^name north ^step <n>)}
"""


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "agent.soar").write_text(text, encoding="utf-8")
        return "agent.soar"

    return file


def test_version_says_which_build_runs(cli, checkout):
    done = cli("--version", PYTHONPATH=str(checkout))
    assert re.fullmatch(r"soarlike \d+\.\d+\.\d+ \(uncompiled\)\n", done.stdout)


def test_run_prints_only_what_the_agent_writes(cli, file):
    done = cli("run", file(HELLO))
    assert (done.returncode, done.stdout, done.stderr) == (0, "crème 水\n", "")


def test_output_is_utf_8_in_any_locale(cli, file):
    done = cli("run", file(HELLO), LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (done.returncode, done.stdout) == (0, "crème 水\n")


def test_run_says_so_when_a_file_holds_no_rules(cli, file):
    assert "agent.soar holds no rules" in cli("run", file("# sp {...}")).stderr


def test_a_colour_code_is_named_and_never_sent_to_the_terminal(cli, file):
    done = cli("run", file("\x1b[32m# green\x1b[0m\n" + HELLO))
    assert "colour code" in done.stderr
    assert "\x1b" not in done.stderr


def test_run_traces_so_many_decisions(cli, file):
    done = cli("run", file(""), "--decisions", "3", "--trace", "1")
    assert (done.returncode, done.stdout.count("state no-change")) == (0, 3)


def test_run_plays_one_episode_in_the_agents_world(cli, file):
    done = cli("run", file(NORTH))
    assert done.returncode == 0
    assert re.fullmatch(r"episode 1: return -\d+ in \d+ steps\n", done.stderr)


def test_run_in_a_chosen_world_stops_after_so_many_decisions(cli, file):
    done = cli("run", file(NORTH), "--world", "taxi-infinite", "--decisions", "40")
    assert done.stderr == "episode 1: return -40 in 40 steps\n"


def test_the_flat_agent_is_found_from_any_folder(cli):
    done = cli("shell", "taxi-flat", stdin="world\n")
    assert (done.returncode, done.stdout) == (0, "taxi\n")


@pytest.mark.parametrize(
    ("rules", "arguments", "says"),
    [
        ("", ["run", "missing.soar"], "missing.soar"),
        ("\nsp {a (state <s> ^x < <y>) --> (halt)}", ["run", "agent"], "agent.soar:2:23"),
        ("sp {a (state <s> ^type) --> (write (/ 1 0)) (halt)}", ["run", "agent"], "zero"),
        ("", ["run", "agent", "--world", "taxy"], "Did you mean taxi"),
        ("world taxi", ["run", "agent"], "no command"),
        ("", ["train", "agent"], "--world"),
        ("", ["run", "agent", "--episodes", "2"], "names no world"),
        (NORTH, ["train", "agent", "--out", "agent.soar"], "agent.soar"),
    ],
    ids=["file", "syntax", "action", "world", "idle", "no world", "episodes", "folder"],
)
def test_an_error_gives_status_1_and_no_traceback(cli, file, rules, arguments, says):
    file(rules)
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert says in done.stderr
    assert "error: " in done.stderr
    assert "Traceback" not in done.stderr


def test_train_prints_json_and_saves_a_plot(cli, file, tmp_path):
    done = cli(
        "train",
        file(NORTH),
        "--episodes",
        "3",
        "--seed",
        "5",
        "--out",
        "a/b",
        "--json",
        "--world",
        "taxi-infinite",
    )
    results = json.loads(done.stdout)
    assert results.pop("cpu_seconds") >= 0
    assert results.pop("steps") > 3
    assert results.pop("return") == -100
    assert results.pop("agent") == "a/b/agent.agent"
    assert (tmp_path / results.pop("plot")) == tmp_path / "a/b/learning-curve.png"
    assert (tmp_path / "a/b/learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert results == {
        "score": -1,
        "optimum": pytest.approx(1.092101, abs=1e-6),
        "episodes": 3,
        "temperatures": {},
        "world": "taxi-infinite",
        "seed": 5,
    }


def test_train_reports_in_words_and_keeps_earlier_runs(cli, file, tmp_path):
    (tmp_path / "runs" / "agent-1").mkdir(parents=True)
    done = cli("train", file(NORTH + "goal root --top"), "--episodes", "1")
    assert "the optimum is 0.930885" in done.stdout
    assert "root 25" in done.stdout
    assert [it.parent.name for it in tmp_path.glob("runs/*/*.png")] == ["agent-2"]


def test_run_counts_decisions_across_episodes_that_end_in_a_halt(cli, file):
    halting = NORTH + "\nsp {stop (state <s> ^in.status stranded) --> (halt)}"
    done = cli("run", file(halting), "--decisions", "50")
    assert sum(map(int, re.findall(r"in (\d+) steps", done.stderr))) == 50


@pytest.mark.parametrize(
    ("limit", "steps"),
    [
        (["--episodes", "3"], [4, 4, 4]),
        (["--episodes", "3", "--decisions", "6"], [4, 2]),
        (["--episodes", "1", "--decisions", "6"], [4]),
    ],
)
def test_run_and_its_replay_stop_at_the_first_limit(cli, file, limit, steps):
    done = cli("run", file(NORTH), "--max-steps", "4", *limit, "--record", "run.html")
    assert list(map(int, re.findall(r"in (\d+) steps", done.stderr))) == steps
    assert f"Recorded {sum(steps)} decisions" in done.stderr


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("train cliff --episodes 1e3", "1e3 is not a whole number from 1."),
        ("run cliff --trace 6", "6 is not a whole number from 0 to 5."),
        ("plan blocks blocks-4-0 --time-limit 0", "0 is not a number above 0."),
        ("plan blocks blocks-4-0 --memory-limit nan", "nan is not a number above 0."),
    ],
)
def test_a_bad_number_is_a_mistake_of_usage(cli, command, says):
    done = cli(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert says in done.stderr


@pytest.mark.parametrize(
    ("command", "suffix"), [("run", ".soar"), ("experiment", ".toml"), ("plan blocks", ".pddl")]
)
def test_a_missing_file_is_likened_to_others_by_more_than_its_suffix(
    cli, tmp_path, command, suffix
):
    (tmp_path / f"mine{suffix}").touch()
    assert f"Did you mean mine{suffix}?" in cli(*command.split(), f"mien{suffix}").stderr
    assert "Did you mean" not in cli(*command.split(), f"nope{suffix}").stderr
