import subprocess
import sys

import pytest

from soarlike.worlds import BUNDLED


@pytest.mark.parametrize(
    ("name", "starts"), [("taxi", 3200), ("taxi-infinite", 400), ("taxi-fickle", 400)]
)
def test_a_bundled_world_is_made_by_name(name, starts):
    env = BUNDLED[name](render_mode="ansi")
    env.reset(seed=0)
    assert len(env.starts()) == starts
    assert "passenger" in env.render()


def test_worlds_register_nothing_and_load_matplotlib_only_to_draw():
    program = """
import sys, gymnasium
registered = set(gymnasium.registry)
from soarlike.worlds import BUNDLED
env = BUNDLED["taxi"](render_mode="rgb_array")
env.reset()
assert set(gymnasium.registry) == registered
assert "matplotlib" not in sys.modules
env.render()
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
