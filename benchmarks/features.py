"""Prints the tables of features in docs/speed.md: each interface's CPU time, at two sizes.

python benchmarks/features.py [WORD...]    # only the features that have one of these words
"""

import gc
import io
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from pathlib import Path

from featurelist import STARTS, features, files

import soarlike

# The first is not shown. It takes the cost of imports out of the others.
SIZES = (1, 10, 100)


def chosen(size, words):
    return [it for it in features(size) if not words or any(word in it.name for word in words)]


def timed(work, *arguments):
    gc.collect()  # or else one feature pays for what another has left
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def in_python(feature, agents):
    if feature.python is None and feature.shell is None:
        return None
    if feature.given not in agents:
        agents.clear()
        agents[feature.given] = soarlike.Agent(seed=0)
        agents[feature.given].command(feature.given)
    if feature.python:
        return timed(feature.python, agents[feature.given])
    return timed(list, map(agents[feature.given].command, feature.shell))


def in_shell(feature, shells):
    from soarlike.cli.shell import Shell

    def pipe(shell, lines):
        sys.stdin = io.StringIO("\n".join(lines))
        with open(os.devnull, "w", encoding="utf-8") as sink, redirect_stdout(sink):
            shell._session.console.sink = sink.write
            if shell.read_all(None):
                sys.exit(f"{feature.name} failed in the shell")

    if feature.shell is None:
        return None
    if feature.given not in shells:
        shells.clear()
        shells[feature.given] = Shell(seed=0)
        pipe(shells[feature.given], [feature.given])
    return timed(pipe, shells[feature.given], feature.shell)


def within_one_process(interface, size, words):
    """Features with the same `given` follow one another on one agent."""
    for each in SIZES[0], size:
        with chdir(str(each)):
            kept = {}
            seconds = [interface(it, kept) for it in chosen(each, words)]
    return seconds


def as_a_command(line):
    """The CPU seconds and peak megabytes of a whole process and its workers."""
    arguments, _, typed = line.partition(" < ")
    command = [sys.executable, "-P", "-m", "soarlike", *arguments.split()]
    with open(typed or os.devnull, "rb") as given, open("printed", "wb") as printed:
        process = subprocess.Popen(command, stdin=given, stdout=printed, stderr=printed)
        _, status, usage = os.wait4(process.pid, 0)
    has_findings = arguments.startswith("check ") or "--check" in arguments
    if os.waitstatus_to_exitcode(status) not in (0, int(has_findings)):
        sys.exit(f"soarlike {line} failed:\n{Path('printed').read_text('utf-8')[-2000:]}")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte


def measure(size, words):
    """For each feature, its time in each interface, and then its command's memory."""
    columns = []
    for interface in in_python, in_shell:
        # Each has a process of its own, and this one stays small: a child's peak starts from it.
        with ProcessPoolExecutor(1) as worker:
            columns.append(worker.submit(within_one_process, interface, size, words).result())
    with chdir(str(size)):
        whole = [as_a_command(it.line) if it.line else (None, None) for it in chosen(size, words)]
    return [(*within, *command) for *within, command in zip(*columns, whole, strict=True)]


def line(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def figures(numbers, factor):
    """Two significant digits are all that one run is good for."""
    return " → ".join(f"{float(f'{it * factor:.2g}'):,g}" for it in numbers if it is not None)


def print_starts():
    with chdir(str(SIZES[0])):
        starts = {it: min(as_a_command(it) for _ in range(3)) for it in STARTS}
    line("Start of", *(f"`{it.split()[0]}`" for it in starts))
    line(*["---"] * (len(starts) + 1))
    line("Time, ms", *(figures([seconds], 1000) for seconds, _ in starts.values()))
    line("Memory, MB", *(figures([peak], 1) for _, peak in starts.values()))
    print()


def main(words):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    for size in SIZES:
        Path(str(size)).mkdir()
        for name, text in files(size).items():
            Path(str(size), name).write_text(text, encoding="utf-8", newline="")
    if not words:
        print_starts()
    line("Feature", "Python, ms", "Shell, ms", "Command, ms", "Command, MB")
    line(*["---"] * 5)
    smaller, larger = (measure(it, words) for it in SIZES[1:])
    for feature, *sizes in zip(chosen(SIZES[1], words), smaller, larger, strict=True):
        line(feature.name, *map(figures, zip(*sizes, strict=True), (1000, 1000, 1000, 1)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(sys.argv[1:])
