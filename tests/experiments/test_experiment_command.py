"""soarlike experiment, and the examples on its page of the manual."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import soarlike
from soarlike.lab.studies.planning import plan_arm
from soarlike.lab.studies.reader import read_experiment

LAKES = """
from gymnasium.envs.toy_text import FrozenLakeEnv

def small():
    return FrozenLakeEnv(desc=["SFG"])
"""


def test_a_failed_run_gives_status_1_after_the_report(cli, write):
    Path("lakes.py").write_text(LAKES)
    path = write("[arms.good]\n[arms.bad]\ncommands = ['excise propose']", "world = 'pond'")
    done = cli("experiment", path, "--world", "pond=lakes:small", "--runs", "1", "--jobs", "1")
    assert done.returncode == 1
    assert re.search(r"^good +1 ", done.stdout, re.MULTILINE)
    assert "error: bad, seed 0:" in done.stderr
    assert "Traceback" not in done.stderr
    assert Path("runs/walk/report.html").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_stops_cleanly_and_keeps_the_finished_runs(write):
    arms = "[arms.a]\n[arms.b]\nepisodes = 21\n[arms.endless]\nepisodes = 1_000_000_000"
    path = write(arms, "world = 'FrozenLake-v1'\nruns = 1\nmax-steps = 1")
    command = [sys.executable, "-m", "soarlike", "experiment", path, "--jobs", "2"]
    environment = {**os.environ, "PYTHONPATH": str(Path(soarlike.__file__).parent.parent)}
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=environment, start_new_session=True
    ) as process:
        try:
            next(line for line in process.stderr if line.startswith("2/3"))
            os.killpg(process.pid, signal.SIGINT)
            rest = process.stderr.read()
            assert process.wait() == 130
        finally:
            process.kill()
    assert rest.strip().startswith("Stopped, with 2 of 3 runs stored")
    assert len(rest.strip().splitlines()) == 1
    assert len(list(Path("runs/walk/stored").iterdir())) == 2


def test_the_runner_loads_no_plotting_library_until_it_plots(python):
    code = "import sys, soarlike; soarlike.run_experiment; print('matplotlib' in sys.modules)"
    assert python("-c", code).stdout == "False\n"


def test_the_manuals_files_pass_the_checks(checkout):
    page = (checkout / "docs/experiments.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```toml\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert examples
    for text in examples:
        Path("example.toml").write_text(text, encoding="utf-8")
        design = read_experiment("example.toml", quick=True)
        assert all(plan_arm(design, arm, {}, {}).trials for arm in design.arms)
