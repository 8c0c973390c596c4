"""A stored run is not counted once the code behind it has changed."""

import shutil
from pathlib import Path

import pytest

import soarlike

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
