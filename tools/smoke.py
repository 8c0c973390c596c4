"""Tries the soarlike that is installed beside this Python, from an empty folder.

Its argument is the build to expect: `compiled` or `uncompiled`.
"""

import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

# Each command, with something that it must print.
COMMANDS = {
    "run water-jug": "Solved.",
    "run taxi-maxq --decisions 3 --record replay.html": "Recorded 3 decisions",
    "train cliff --episodes 300 --out trained": "-13 (from -13 to -13)",
    "evaluate trained/cliff.agent": "-13 (from -13 to -13)",
    "plan blocks blocks-6-0 --optimal": "cost = 12",
    "experiment gifts --quick --runs 2 --jobs 2": "report.html",
}


def main(build: str) -> None:
    program = Path(sysconfig.get_path("scripts"), "soarlike")
    with TemporaryDirectory() as folder:
        for command, expected in {"--version": f"({build})", **COMMANDS}.items():
            print("soarlike", command, flush=True)
            done = subprocess.run(
                [program, *command.split()],
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            if done.returncode or expected not in done.stdout:
                sys.exit(f"{done.stdout}\nExpected {expected!r}. The status is {done.returncode}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
