"""Helpers that the tests share, as fixtures."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import soarlike


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, which programs under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parent.parent


@pytest.fixture
def agent():
    return soarlike.Agent(seed=0)


@pytest.fixture
def load():
    """Make an agent from some commands."""

    def load(*texts, seed=0, **options):
        agent = soarlike.Agent(seed=seed, **options)
        for text in texts:
            agent.command(text)
        return agent

    return load


@pytest.fixture
def written(load):
    """The words that some rules write within so many decisions, in order."""

    def written(rules, decisions=1):
        text = []
        agent = load("soar wait-snc on", rules, output=text.append, warnings=lambda _: None)
        agent.run(decisions)
        return "".join(text).split()

    return written


@pytest.fixture
def values():
    """The value of each of an agent's RL rules, by name."""

    def values(agent):
        rows = [line.split() for line in agent.command("print --rl").splitlines()]
        return {row[0]: float(row[2]) for row in rows}

    return values


@pytest.fixture
def updates():
    """How often each of an agent's RL rules has been updated, by name."""

    def updates(agent):
        rows = [line.split() for line in agent.command("print --rl").splitlines()]
        return {row[0]: float(row[1]) for row in rows}

    return updates


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty folder, on the build under test unless `PYTHONPATH` is given."""

    def python(*arguments, stdin="", **environment):
        build = str(Path(soarlike.__file__).resolve().parent.parent)
        return subprocess.run(
            [sys.executable, *arguments],
            input=stdin,
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": build, "PYTHONUTF8": "1", **environment},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return python


@pytest.fixture
def cli(python):
    return lambda *arguments, **options: python("-m", "soarlike", *arguments, **options)
