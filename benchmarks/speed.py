"""Prints the tables of docs/speed.md: soarlike beside C++ Soar, in CPU time and in turns.

Needs `pip install ".[benchmark]"`. It stops if a check finds that the two do different work.
"""

import argparse
import statistics
import subprocess
import sys
from itertools import chain, groupby
from pathlib import Path

import burdens
import inputs
import loading
import taxi
import taxi_v4
import worldless

PARTS = ("worlds", "agents", "loading", "burdens")


def line(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def head(*titles):
    print()
    line(*titles)
    line(*["---"] * len(titles))


def figure(number, unit=""):
    digits = 0 if number >= 100 else 1 if number >= 10 else 2 if number >= 0.1 else 3
    return f"{number:,.{digits}f} {unit}".strip()


def compare(title, rows, second=""):
    """Print a table, and return its ratios. Two rows for one piece of work share a line."""
    sides = "Soar", "soarlike", "Ratio"
    head(title, *sides, *([f"{second}: Soar", *sides[1:]] if second else []))
    ratios = []
    for work, same in groupby(rows, lambda row: row.work):
        cells = []
        for _, soar, ours, unit in same:
            ratios.append((work, soar / ours))
            cells += [figure(soar, unit), figure(ours, unit), f"**{figure(soar / ours)}**"]
        line(work, *cells, *[""] * (6 - len(cells) if second else 0))
    return ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=3, help="a figure is the median of so many")
    parser.add_argument("--soars-own", type=Path, default=worldless.SOARS_OWN, metavar="FOLDER")
    arguments = parser.parse_args()
    runs, parts = arguments.runs, arguments.parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    subprocess.run([sys.executable, "-P", "-m", "soarlike", "--version"], check=True)
    if "worlds" in parts:
        compare("A step", chain(taxi.rows(runs), taxi_v4.rows(runs), inputs.rows(runs)))
    if "agents" in parts:
        ratios = compare("A decision", worldless.rows(runs, arguments.soars_own), "Ten times")
        checked = [it for work, it in ratios if "†" not in work]
        for which, these in (("Of all", [it for _, it in ratios]), ("Without †", checked)):
            mean, median = statistics.geometric_mean(these), statistics.median(these)
            print(f"\n{which}: mean {mean:.2f}, median {median:.2f}, least {min(these):.2f}.")
    if "loading" in parts:
        compare("Loading", loading.rows(runs), "Peak memory")
    if "burdens" in parts:
        head("With", "Times as long")
        for name, factor in burdens.factors(runs):
            line(name, figure(factor))


if __name__ == "__main__":
    main()
