"""The same seed gives the same run in any process, compiled or not."""

import pytest

PROGRAM = """
import sys
import soarlike
from soarlike.lab.link import make_world
from soarlike.lab.training import train

agent = soarlike.Agent(seed=int(sys.argv[1]), output=sys.stdout.write)
agent.source("taxi-maxq")
print(list(train(agent, make_world("taxi"), 60).returns), agent.temperatures)
print([it for it in agent.command("print --rl").splitlines() if not it.endswith(" 0.000000")])
agent.command("trace 5")
train(agent, make_world("taxi"), 1)

other = soarlike.Agent(seed=int(sys.argv[1]))
other.command('''source world
sp {pick (state <s> ^in <in>) (<in> ^word <w> ^step <n>)
--> (<s> ^operator <o> + =) (<o> ^name <w> ^step <n>)}''')
print([other.step({"step": n, "word": set("abcdefgh")}) for n in range(20)])
"""


@pytest.fixture
def run(python):
    def run(seed, **environment):
        done = python("-c", PROGRAM, str(seed), **environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_run_depends_on_its_seed_and_not_on_the_process_or_build(run, checkout):
    first = run(3, PYTHONHASHSEED="1")
    assert run(3, PYTHONHASHSEED="2", PYTHONPATH=str(checkout)) == first
    assert run(4, PYTHONHASHSEED="1") != first
