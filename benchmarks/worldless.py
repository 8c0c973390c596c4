"""Times agents that need no world beside Soar.

Unless an agent chooses at random, both must make the same decisions, memory and RL values.
"""

import gc
import sys
from pathlib import Path
from typing import NamedTuple

from peers import Row, Soar, Soarlike, contents, counts, decisions_of, in_turns, loaded, seconds_for

HERE = Path(__file__).resolve().parent
SOARS_OWN = HERE.parent.parent / "shared/conformance/agents/performance"

# For each agent, its ^size and its decisions: as usual, and with ten times the work or the data.
OURS = {
    "empty": [(0, 100_000), (0, 1_000_000)],
    "arithmetic": [(0, 10_000), (0, 100_000)],
    "hanoi": [(0, 4000), (0, 40_000)],
    "joins": [(40, 2000), (400, 2000)],
    "negation": [(30, 2000), (300, 2000)],
    "ties": [(20, 500), (200, 500)],
    "substates": [(10, 10_000), (100, 10_000)],
    "look-ahead": [(47, 100_000), (183, 100_000)],
    "chunking": [(1000, 8000), (10_000, 80_000)],
    "templates": [(300, 2000), (3000, 20_000)],
    "traces": [(300, 1000), (3000, 10_000)],
    "life": [(12, 200), (120, 10)],
    "sorting": [(6, 4000), (60, 300)],
    "words": [(100, 4000), (1000, 4000)],
    "circuit": [(60, 1000), (600, 500)],
    "orders": [(20, 5000), (200, 5000)],
}
# For each of Soar's, its usual decisions and seeds. Those with several seeds choose at random.
THEIRS = {
    "wait": (50_000, 1),
    "FactorizationStressTest": (2000, 1),
    "FactorizationStressTest_learning": (2000, 1),
    "arithmetic": (2000, 3),
    "arithmetic_learning": (400, 8),
    "water-jug-lookahead": (300, 3),
    "water-jug-lookahead_learning": (60, 12),
    "fifteen": (200, 3),
    "mac-planning": (30, 12),
}
MOST_COMPARED = 10_000


class Workload(NamedTuple):
    name: str
    path: Path
    size: int
    decisions: int
    seeds: int = 1

    def commands(self):
        size = f"sp {{size (state <s> ^superstate nil) --> (<s> ^size {self.size})}}"
        return [f'source "{self.path.as_posix()}"', *[size] * bool(self.size)]


def workloads(soars_own=SOARS_OWN):
    for name, sizes in OURS.items():
        for size, decisions in sizes:
            yield Workload(name, HERE / f"workloads/{name}.soar", size, decisions)
    for name, (decisions, seeds) in THEIRS.items() if soars_own.is_dir() else ():
        for times in (1, 10):
            yield Workload(
                f"Soar's {name}", soars_own / f"{name}.soar", 0, decisions * times, seeds
            )


def timed(peer, workload, seed=1):
    """CPU seconds for a run, and its counts. Loading and tearing down are not timed."""
    engine = loaded(peer, workload.commands(), seed)
    gc.collect()
    result = seconds_for(engine.run, workload.decisions), counts(engine)
    engine.close()
    return result


def microseconds(peer, workload):
    runs = [timed(peer, workload, seed + 1) for seed in range(workload.seeds)]
    return 1e6 * sum(seconds for seconds, _ in runs) / sum(made for _, (made, _) in runs)


def check(workload):
    """Stop unless the two make the same first decisions, and end alike."""
    seen = []
    for peer in (Soar, Soarlike):
        engine = loaded(peer, workload.commands())
        first = min(workload.decisions, MOST_COMPARED)
        trace = decisions_of(engine, first)
        if first < workload.decisions:
            engine.command("trace 0")
            engine.run(workload.decisions - first)
        seen.append((trace, counts(engine), contents(engine)))
        engine.close()
    if seen[0] != seen[1] or not seen[0][0]:
        sys.exit(f"{workload.name} does not do the same on both sides")


def rows(runs, soars_own=SOARS_OWN):
    """Two rows for each agent, under the name of the first."""
    names = {}
    for it in workloads(soars_own):
        if it.seeds == 1:
            check(it)
        size = f"size {it.size:,}" if it.size else f"{it.decisions:,} decisions"
        name = names.setdefault(it.name, f"{it.name}{' †' * (it.seeds > 1)}, {size}")
        yield Row(name, *in_turns(runs if it.seeds == 1 else 1, microseconds, it), "µs")
