"""Times soarlike beside C++ Soar on the same rule files and the same taxi world.

The two take turns, each run in a process of its own. Needs `pip install ".[benchmark]"`.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
COLUMNS = {
    "steps_per_second": ("Steps per CPU second", ",.0f"),
    "peak_megabytes": ("Peak memory, MB", ".0f"),
    "load_seconds": ("Load, s", ".2f"),
    "decisions_per_step": ("Decisions per step", ".2f"),
    "late_score": ("Score in the last tenth", ".2f"),
}


def measure(side, agent, episodes, seed):
    command = [sys.executable, HERE / "drivers.py", side, agent, str(episodes), str(seed)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", type=Path, default=sorted(HERE.glob("agents/*.soar")))
    parser.add_argument("--episodes", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=5, help="one for each seed from 0")
    arguments = parser.parse_args()

    subprocess.run([sys.executable, "-m", "soarlike", "--version"], cwd=HERE, check=True)
    print(f"Medians of {arguments.runs} runs of {arguments.episodes:,} episodes.\n")
    titles = ["Agent", "On", "Times Soar's speed", *(title for title, _ in COLUMNS.values())]
    print(f"| {' | '.join(titles)} |\n|{' --- |' * len(titles)}")
    for agent in arguments.agents:
        runs = {"soar": [], "soarlike": []}
        for seed in range(arguments.runs):
            for side, results in runs.items():
                results.append(measure(side, agent, arguments.episodes, seed))
        for side, results in runs.items():
            ratios = [
                ours["steps_per_second"] / theirs["steps_per_second"]
                for ours, theirs in zip(results, runs["soar"], strict=True)
            ]
            cells = [agent.stem, side, f"{statistics.median(ratios):.2f}"]
            for key, (_, form) in COLUMNS.items():
                cells.append(format(statistics.median(result[key] for result in results), form))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
