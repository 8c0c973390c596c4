"""A stored run is not counted once the code or the data behind it has changed."""

import importlib
import shutil
import sys
from pathlib import Path

import pandas
import pytest

import soarlike
from soarlike.lab.studies.identity import describe

MODULES = {
    "world": """
import numpy, maps
from base import Base
from moves import MOVER, cost

class World(Base):
    def step(self):
        return numpy.abs(cost(maps.SIZE)), MOVER.move()
""",
    "base": "class Base:\n    def reset(self):\n        return 11\n",
    "maps": "SIZE = 22\nUNUSED = 33\n",
    "moves": """
PRICE = 44
def cost(size):
    return size * PRICE
class Mover:
    def move(self):
        return 55
MOVER = Mover()
""",
}
DESCRIBE = """
import world
from soarlike.lab.studies.identity import describe
print(describe(world.World))
"""


@pytest.mark.parametrize("number", ["11", "22", "33", "44", "55"])
def test_a_world_is_followed_into_the_users_other_modules(python, number):
    def described(edit):
        for name, text in MODULES.items():
            Path(f"{name}.py").write_text(edit(text))
        done = python("-B", "-c", DESCRIBE)
        assert done.returncode == 0, done.stderr
        return done.stdout

    is_same = described(str) == described(lambda text: text.replace(number, "99"))
    assert is_same == (number == "33")


def test_a_change_to_the_kernel_changes_the_fingerprint(monkeypatch, tmp_path):
    from soarlike.lab.studies import trial

    copy = tmp_path / "soarlike"
    shutil.copytree(soarlike.__path__[0], copy, ignore=shutil.ignore_patterns("*.so", "*.pyc"))
    monkeypatch.setattr(soarlike, "__file__", str(copy / "__init__.py"))
    assert trial._source_digest() == trial.SOURCE
    with (copy / "learn" / "update.py").open("a") as file:
        file.write("RATE = 2\n")
    assert trial._source_digest() != trial.SOURCE


PAID = """
import functools, gymnasium

def prize():
    {prize}

class Paid(gymnasium.Env):
    observation_space = gymnasium.spaces.Discrete(4)
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self):
        {making}

    def reset(self, *, seed=None, options=None):
        return 0, {{}}

    def step(self, action):
        return 3, prize(), True, False, {{}}
"""
READING = "with open('prize.txt') as file: return int(file.read())"


@pytest.fixture
def paid(run, monkeypatch, tmp_path):
    """Run a study as a new process would, and give its reused runs and its mean return."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def forget():
        for name in ("paid", "prizes"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()

    def paid(prize, making="pass", more="", **options):
        Path("paid.py").write_text(PAID.format(prize=prize, making=making) + more)
        forget()
        worlds = {"corridor": importlib.import_module("paid").Paid}
        results = run(top="episodes = 1", worlds=worlds, **options)
        errors = [it["error"] for it in results.failures]
        return errors or (results.reused, results.summary["arms"]["a"]["return"]["mean"])

    yield paid
    forget()


@pytest.mark.parametrize(
    ("making", "more"),
    [
        ("pass", ""),
        ("pass", "prize = functools.cache(prize)"),
        ("prize()", "prize = functools.cache(prize)"),
    ],
)
def test_a_changed_data_file_reuses_nothing(paid, making, more):
    Path("prize.txt").write_text("1")
    assert paid(READING, making, more) == (0, 1)
    Path("prize.txt").write_text("1")
    assert paid(READING, making, more) == (2, 1)
    Path("prize.txt").write_text("2")
    assert paid(READING, making, more) == (0, 2)


def test_runs_on_two_versions_of_a_file_are_not_mixed(paid):
    def edit(progress):
        Path("prize.txt").write_text(str(progress.done))

    assert paid(READING, progress=edit) == ["prize.txt was not the same throughout the study"]


def test_a_worlds_own_log_is_no_input(paid):
    logging = "with open('log', 'a+') as file: return file.write('x')"
    assert [paid(logging), paid(logging)] == [(0, 1), (2, 1)]


@pytest.mark.parametrize(
    ("prize", "more"),
    [
        ("import prizes; return prizes.PRIZE", "import prizes as _"),
        ("from prizes import PRIZE; return PRIZE", "import prizes as _"),
        ("return __import__('prizes').PRIZE", ""),
    ],
)
def test_a_changed_module_that_a_function_imports_reuses_nothing(paid, prize, more):
    Path("prizes.py").write_text("PRIZE = 1")
    assert [paid(prize, more=more), paid(prize, more=more)] == [(0, 1), (2, 1)]
    Path("prizes.py").write_text("PRIZE = 2")
    assert paid(prize, more=more) == (0, 2)


def test_workers_do_not_keep_an_earlier_version_of_a_module(paid):
    assert [paid("return 1", jobs=2), paid("return 2", jobs=2)] == [(0, 1), (0, 2)]


def test_only_a_new_version_of_a_library_in_use_reuses_nothing(paid, tmp_path):
    def install(name, version):
        folder = tmp_path / f"{name}.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")

    paid("return 1")
    install("unused", "1")
    assert paid("return 1") == (2, 1)
    install("numpy", "99")
    assert paid("return 1") == (0, 1)


def test_what_a_repr_leaves_out_is_described():
    class Level:
        __slots__ = ("size",)

        def __init__(self, size):
            self.size = size

        def __repr__(self):
            return "Level"

    def table(middle):
        return pandas.DataFrame([0] * 100 + [middle] + [0] * 100)

    for make in Level, table:
        assert describe(make(1)) == describe(make(1)) != describe(make(2))
