"""A tiny agent for any world with numbered actions, and a way to run studies of it."""

import csv
from pathlib import Path

import gymnasium
import pytest
from joblib.externals.loky import get_reusable_executor

import soarlike
from soarlike.lab.reports import writing

WALKER = """
source world
source parts/values
rl --set learning-policy q-learning
decide indifferent-selection --boltzmann --temperature 1
goal root --top --cooling-rate 0.9 --threshold 100

sp {propose
   (state <s> ^in.step <step>)
-->
   (<s> ^operator <a> + =, <b> + =)
   (<a> ^name 0 ^step <step>)
   (<b> ^name 1 ^step <step>)}
sp {reward
   (state <s> ^in <in> ^reward-link <link>)
   (<in> ^reward <value> ^step)
-->
   (<link> ^reward.value <value>)}
sp {succeed (state <s> ^goal root ^in.observation 3) --> (<s> ^outcome success)}
"""
VALUES = """
gp {value
   (state <s> ^in.observation [0 1 2] ^operator <o> +)
   (<o> ^name [0 1])
-->
   (<s> ^operator <o> = 0)}
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study/parts").mkdir(parents=True)
    Path("study/walker.soar").write_text(WALKER)
    Path("study/parts/values.soar").write_text(VALUES)


@pytest.fixture(scope="package", autouse=True)
def _no_idle_workers():
    yield
    get_reusable_executor().shutdown(kill_workers=True)


@pytest.fixture
def corridor():
    # A local class is pickled whole, so workers need not import this file.
    class Corridor(gymnasium.Env):
        """Action 1 leads towards cell 3, and action 0 away. Each step costs 1; arriving pays 5."""

        def __init__(self):
            self.observation_space = gymnasium.spaces.Discrete(4)
            self.action_space = gymnasium.spaces.Discrete(2)

        def starts(self):
            return [0, 1, 2]

        def optimum_from(self, start):
            return 5 / (3 - start) - 1

        def optimum(self):
            return sum(map(self.optimum_from, self.starts())) / 3

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.cell = options["start"] if options else int(self.np_random.integers(3))
            return self.cell, {}

        def step(self, action):
            self.cell = max(0, self.cell + 2 * action - 1)
            return self.cell, 5 * (self.cell == 3) - 1, self.cell == 3, False, {}

    return Corridor


@pytest.fixture
def write():
    """Write a study. Its keys at the top are defaults, unless `top` gives them."""

    def write(rest="[arms.a]", top="", name="walk"):
        defaults = {"world": '"corridor"', "agent": '"walker"', "runs": 2, "episodes": 20}
        lines = [f"{key} = {value}" for key, value in defaults.items() if f"{key} =" not in top]
        evaluate = "" if "[evaluate]" in rest else "[evaluate]\nepisodes = 3\nmax-steps = 10"
        path = Path("study", f"{name}.toml")
        path.write_text("\n".join([*lines, top, rest, evaluate]), encoding="utf-8")
        return path

    return write


@pytest.fixture
def run(write, corridor, monkeypatch):
    """Write a study and run it, in this process and without plots unless told otherwise."""

    def run(rest="[arms.a]", top="", name="walk", plots=False, **options):
        options = {"jobs": 1, "worlds": {"corridor": corridor}, **options}
        with monkeypatch.context() as patch:
            if not plots:
                patch.setattr(writing, "_figures", lambda *_: iter(()))
            return soarlike.run_experiment(write(rest, top, name), **options)

    return run


@pytest.fixture
def rows():
    def rows(results, name):
        with (results.folder / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return rows


@pytest.fixture
def learning(rows):
    """Each run's curve and final score."""

    def learning(results):
        scores = [(row["arm"], row["seed"], row["score"]) for row in rows(results, "runs.csv")]
        return scores, rows(results, "curves.csv"), rows(results, "temperatures.csv")

    return learning
