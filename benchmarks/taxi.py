"""Times soarlike beside C++ Soar on the same rule files and the same taxi world.

The two take turns, each run in a process of its own.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from peers import Row

HERE = Path(__file__).resolve().parent
EPISODES = 5000


def measure(side, agent, seed, episodes=EPISODES, **options):
    command = [sys.executable, HERE / "drivers.py", side, agent, str(episodes), str(seed)]
    return json.loads(subprocess.check_output(command, **options))


def rows(runs):
    """Their random draws differ, so the check is that they decide as often and learn as well."""
    for agent in sorted(HERE.glob("agents/*.soar")):
        taken = [[measure(it, agent, seed) for it in ("soar", "soarlike")] for seed in range(runs)]
        medians = {
            key: [statistics.median(it[key] for it in side) for side in zip(*taken, strict=True)]
            for key in taken[0][0]
        }
        for key, tolerance in (("decisions_per_step", 0.05), ("late_score", 0.3)):
            if abs(medians[key][0] - medians[key][1]) > tolerance:
                sys.exit(f"the {agent.stem} taxi's {key} differs: {medians[key]}")
        yield Row(f"{agent.stem} taxi", *medians["microseconds"], "µs")
