"""Times `soarlike plan` beside pyperplan, with the same search and heuristic on the same files.

    python benchmarks/planning.py PATH/TO/pyperplan [--runs N]

pyperplan is under the GPL. Install it in an environment of its own: it is only run as a program.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from soarlike import bundled
from soarlike.worlds import puzzles

# Our options, and pyperplan's.
SEARCHES = {
    "breadth-first": ("--search bfs", "-s bfs"),
    "A*, h-max": ("--search astar --heuristic hmax", "-s astar -H hmax"),
    "A*, LM-cut": ("--search astar --heuristic lmcut", "-s astar -H lmcut"),
    "greedy, FF": ("--search greedy --heuristic ff", "-s gbf -H hff"),
}
# A small size and a large one for each search, in that order.
SIZES = {
    "blocks": [(7, 8), (7, 8), (8, 10), (12, 14)],
    "ferry": [(6, 8), (5, 6), (6, 8), (25, 40)],
    "parcels": [(4, 5), (3, 4), (6, 7), (12, 16)],
    "tiles": [(26, 40), (22, 34), (26, 40), (60, 200)],
}


def problem(domain, objects, facts, goal):
    declared = " ".join(f"{' '.join(names)} - {kind}" for kind, names in objects.items())
    init, wanted = (" ".join(f"({it})" for it in atoms) for atoms in (facts, goal))
    return (
        f"(define (problem p) (:domain {domain}) (:objects {declared})\n"
        f"  (:init {init})\n  (:goal (and {wanted})))\n"
    )


def named(stem, count):
    return [f"{stem}{it}" for it in range(count)]


def blocks(size, chance):
    """The competition's instance if it is bundled, and else three stacks to be made into one."""
    if (puzzle := puzzles.named(f"blocks-{size}-0")) is None:
        letters = "abcdefghijklmnopqrstuvwxyz"[:size]
        start, goal = ("".join(chance.sample(letters, size)) for _ in range(2))
        puzzle = puzzles.Blocks(" ".join(start[at::3] for at in range(3)), goal)
    return puzzle.problem()


def ferry(size, chance):
    cars, ports = named("car", size), named("port", max(4, size // 3))
    trips = {car: chance.sample(ports, 2) for car in cars}
    start, goal = ([f"waits {car} {it[end]}" for car, it in trips.items()] for end in (0, 1))
    return problem("ferry", {"car": cars, "port": ports}, ["empty", "moored port0", *start], goal)


def parcels(size, chance):
    """The towns are on a ring road."""
    things, towns = named("parcel", size), named("town", max(6, size // 2))
    facts = ["parked van0 town0", "parked van1 town3"]
    for here, there in zip(towns, towns[1:] + towns[:1], strict=True):
        facts += [f"road {here} {there}", f"road {there} {here}"]
    trips = {thing: chance.sample(towns, 2) for thing in things}
    start, goal = ([f"lies {thing} {it[end]}" for thing, it in trips.items()] for end in (0, 1))
    objects = {"van": named("van", 2), "parcel": things, "town": towns}
    return problem("parcels", objects, facts + start, goal)


def tiles(size, chance):
    """So many random moves from the goal: on 3 by 3 cells, or on 4 by 4 for more than 40."""
    side = 3 if size <= 40 else 4
    cells = range(side * side)
    near = {
        a: [b for b in cells if abs(a // side - b // side) + abs(a % side - b % side) == 1]
        for a in cells
    }
    board, blank, before = list(cells), 0, None
    for _ in range(size):
        before, blank = blank, chance.choice([it for it in near[blank] if it != before])
        board[before], board[blank] = board[blank], 0
    facts = [f"blank cell{blank}", *(f"touches cell{a} cell{b}" for a in cells for b in near[a])]
    facts += [f"covers tile{tile} cell{at}" for at, tile in enumerate(board) if tile]
    objects = {"tile": named("tile", len(cells))[1:], "cell": named("cell", len(cells))}
    return problem("tiles", objects, facts, [f"covers tile{it} cell{it}" for it in cells[1:]])


MAKERS = {it.__name__: it for it in (blocks, ferry, parcels, tiles)}


def domain_file(name):
    folder = bundled.folder("domains") if name == "blocks" else Path(__file__).parent / "domains"
    return folder / f"{name}.pddl"


def timed(command, seed):
    """The CPU seconds of a whole process, and what it prints. pyperplan's ties go by hash order."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def compare(pyperplan, name, size, search, runs, folder):
    path = Path(folder, "problem.pddl")
    path.write_text(MAKERS[name](size, random.Random(size)), encoding="utf-8")
    files, (our_options, its_options) = [domain_file(name), path], SEARCHES[search]
    ours = [sys.executable, "-P", "-m", "soarlike", "plan", *files, "--json", *our_options.split()]
    theirs = [pyperplan, *its_options.split(), *files]
    pairs = [(timed(ours, seed), timed(theirs, seed)) for seed in range(runs)]
    our_time, its_time = (median(pair[side][0] for pair in pairs) for side in (0, 1))
    our_length = len(json.loads(pairs[-1][0][1])["plan"])
    its_length = len(Path(f"{path}.soln").read_text(encoding="utf-8").splitlines())
    assert our_length == its_length or search == "greedy, FF"
    times = f"{our_time:.2f} | {its_time:.2f} | {its_time / our_time:.1f}"
    print(f"| {name} | {size} | {search} | {times} | {our_length} | {its_length} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pyperplan")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Domain | Size | Search | Seconds | pyperplan's | Ratio | Actions | pyperplan's |")
    print("| --- " * 8 + "|")
    cases = [("blocks", size, "A*, LM-cut") for size in (4, 7)]
    for name, sizes in SIZES.items():
        cases += [(name, it, by) for by, pair in zip(SEARCHES, sizes, strict=True) for it in pair]
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            compare(options.pyperplan, *case, options.runs, folder)


if __name__ == "__main__":
    main()
