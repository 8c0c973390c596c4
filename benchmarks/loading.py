"""Times loading and start-up beside C++ Soar.

The two take turns, each in a fresh Python process. A load's time is the CPU time of `source`, and
a start-up's that of the whole process. Memory is the whole process's peak resident size.
"""

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rulefiles
from peers import Row

SIDES = {
    "soar": """
import soar_sml
kernel = soar_sml.Kernel.CreateKernelInCurrentThread(True, 0)  # opens no port
command = kernel.CreateAgent("agent").ExecuteCommandLine
""",
    "soarlike": """
import soarlike
command = soarlike.Agent().command
""",
}
# Linux's ru_maxrss starts from the parent's size, and VmHWM does not. On macOS it is in bytes.
LOAD = """
import resource, sys, time
started = time.process_time()
printed = command(f'source "{sys.argv[1]}" --all')
seconds = time.process_time() - started
if sys.platform == "linux":
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 2**10
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
print(seconds, peak, printed[-200:])
"""
COPY = """
import sys
command(f'source "{sys.argv[1]}"')
print(command("print --full --rl"))
"""
RUN = """
import sys
command(f'source "{sys.argv[1]}"')
print(command("run 5"))
"""


class Bench:
    def __init__(self, folder: Path, runs: int) -> None:
        self.folder, self.runs = folder, runs
        # Both sides have their bytecode cached, as they have once installed.
        self.environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder)}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.hello = self.write("hello", rulefiles.HELLO)
        self.python("-m", "soarlike", "run", self.hello)
        self.python("-c", SIDES["soar"])

    def write(self, name: str, text: str) -> str:
        path = self.folder / f"{name}.soar"
        path.write_text(text, encoding="utf-8")
        return path.as_posix()

    def python(self, *arguments: str) -> str:
        command = [sys.executable, "-P", *arguments]
        return subprocess.check_output(command, env=self.environment, text=True)

    def in_turns(self, measure) -> list[list[float]]:
        """For each figure that `measure` gives, its median on each side."""
        taken = [[measure(side) for side in SIDES] for _ in range(self.runs)]
        sides = [map(statistics.median, zip(*it, strict=True)) for it in zip(*taken, strict=True)]
        return [list(figure) for figure in zip(*sides, strict=True)]

    def load(self, what: str, path: str) -> Iterator[Row]:
        counts = set()

        def measure(side):
            printed = self.python("-c", SIDES[side] + LOAD, path)
            counts.add(re.search(r"Total: (\d+) production", printed)[1])
            return [float(it) for it in printed.split()[:2]]

        seconds, peaks = self.in_turns(measure)
        if len(counts) > 1:
            sys.exit(f"the two sides loaded different numbers of {what}: {counts}")
        yield Row(what, *seconds, "s")
        yield Row(what, *peaks, "MB")

    def rl_rules(self, count: int) -> Iterator[Row]:
        patterns = self.write("patterns", rulefiles.patterns(count))
        yield from self.load(f"{count:,} RL rules from gp", patterns)
        saved = self.write("saved", "")
        saving = f"""command('source "{patterns}"; save agent "{saved}"')"""
        self.python("-c", SIDES["soarlike"] + saving)
        self.write("saved", rulefiles.with_learned_values(Path(saved).read_text("utf-8"), count))
        yield from self.load(f"{count:,} RL rules as exported", saved)
        printed = self.write("printed", self.python("-c", SIDES["soar"] + COPY, saved))
        yield from self.load(f"{count:,} RL rules as Soar prints them", printed)

    def varied_rules(self, count: int) -> Iterator[Row]:
        yield from self.load(
            f"{count:,} varied rules", self.write("varied", rulefiles.varied(count))
        )

    def start_up(self) -> Iterator[Row]:
        making = {side: ["-c", program] for side, program in SIDES.items()}
        greeting = {
            "soar": ["-c", SIDES["soar"] + RUN, self.hello],
            "soarlike": ["-m", "soarlike", "run", self.hello],
        }
        for what, commands in (("make an agent", making), ("run hello world", greeting)):
            (seconds,) = self.in_turns(lambda side, it=commands: [self.whole_process(it[side])])
            yield Row(f"start Python and {what}", *seconds, "s")

    def whole_process(self, arguments: list[str]) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        self.python(*arguments)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def rows(runs: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), runs)
        for count in (30_000, 300_000):
            bench.runs = runs if count == 30_000 else 1
            yield from bench.rl_rules(count)
        bench.runs = runs
        for count in (1_000, 10_000):
            yield from bench.varied_rules(count)
        yield from bench.start_up()
