"""Times agents that need no world beside Soar, and checks that both make the same decisions."""

import gc
from pathlib import Path
from typing import NamedTuple

from peers import Soar, Soarlike, counts, decisions_of, loaded, seconds_for

HERE = Path(__file__).resolve().parent
SOARS_OWN = HERE.parent.parent / "shared/conformance/agents/performance"


class Workload(NamedTuple):
    name: str
    path: Path
    size: int
    decisions: int

    def commands(self):
        size = f"sp {{size (state <s> ^superstate nil) --> (<s> ^size {self.size})}}"
        return [f'source "{self.path.as_posix()}"', *[size] * bool(self.size)]


# For each agent, its ^size and its decisions: as usual, and for ten times the work or the data.
OURS = {
    "empty": [(0, 100_000), (0, 1_000_000)],
    "arithmetic": [(0, 10_000), (0, 100_000)],
    "hanoi": [(0, 4000), (0, 40_000)],
    "joins": [(40, 2000), (400, 2000)],
    "negation": [(30, 2000), (300, 2000)],
    "ties": [(20, 1000), (200, 1000)],
    "substates": [(10, 5000), (100, 5000)],
    "look-ahead": [(47, 100_000), (183, 100_000)],
    "chunking": [(1000, 8000), (10_000, 80_000)],
    "templates": [(300, 3000), (3000, 30_000)],
    "traces": [(300, 3000), (3000, 30_000)],
}
THEIRS = {
    "wait": 50_000,
    "arithmetic": 3000,
    "arithmetic_learning": 3000,
    "water-jug-lookahead": 1000,
    "water-jug-lookahead_learning": 1000,
    "FactorizationStressTest": 2000,
    "FactorizationStressTest_learning": 2000,
    "fifteen": 300,
    "mac-planning": 60,
}


def workloads(soars_own=SOARS_OWN):
    for name, sizes in OURS.items():
        for size, decisions in sizes:
            yield Workload(name, HERE / f"workloads/{name}.soar", size, decisions)
    if soars_own.is_dir():
        for name, decisions in THEIRS.items():
            for times in (1, 10):
                yield Workload(f"Soar's {name}", soars_own / f"{name}.soar", 0, decisions * times)


def timed(peer, workload):
    """CPU seconds for the run, and its counts. Loading and tearing down are not timed."""
    engine = loaded(peer, workload.commands())
    gc.collect() if not __import__("os").environ.get("NOGC") else 0
    result = seconds_for(engine.run, workload.decisions), counts(engine)
    engine.close()
    return result


def agreement(workload, most=5000):
    """For how many decisions the two agree, and how many were compared."""
    traces = []
    for peer in (Soar, Soarlike):
        engine = loaded(peer, workload.commands())
        traces.append(decisions_of(engine, min(workload.decisions, most)))
        engine.close()
    pairs = enumerate(zip(*traces, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(map(len, traces))), len(traces[0])
