"""Fuzz soarlike: python tests/fuzz [TARGET]... [--minutes 10] [--first 0] [--cases N]"""

import argparse
import os
import sys
from pathlib import Path

# Each thread of NumPy's would take address space, which is capped.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from fuzz import samples
from fuzz.campaign import fuzz
from fuzz.targets import TARGETS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
parser.add_argument("--minutes", type=float, default=10, help="of CPU time, for each target")
parser.add_argument("--first", type=int, default=0, help="the number, and seed, of the first case")
parser.add_argument("--cases", type=int, default=sys.maxsize)
parser.add_argument("--keep", type=Path, default=Path("runs/fuzz"), help="where faults are put")
options = parser.parse_args()

samples.gather()
total = 0
for target in options.targets or TARGETS:
    tried, seconds, faults = fuzz(
        target, options.first, options.cases, 60 * options.minutes, options.keep
    )
    total += faults.total()
    print(f"{target}: {tried} cases in {seconds:.0f} s of CPU time, {faults.total()} faults")
    for fault, count in faults.most_common():
        print(f"{count:6} {fault}")
sys.exit(bool(total))
