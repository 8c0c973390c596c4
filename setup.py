"""Compiles the kernel with mypyc, unless there is no C compiler or SOARLIKE_PLAIN is 1."""

import os
import sys
from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# These folders stand beside the package in a checkout, and inside it once installed.
BUNDLED = {f"soarlike.{it}": it for it in ("agents", "domains", "experiments", "rules")}
KERNEL = ["memory", "match", "decide", "learn", "kernel", "teams"]
OTHER_HOT_MODULES = [
    "settings.py",
    "commands/adding.py",
    "language/binding.py",
    "language/diagnosis.py",
    "language/expansion.py",
    "language/generator.py",
    "language/lexer.py",
    "language/phrases.py",
    "language/reader.py",
    "language/rules.py",
    "language/script.py",
    "language/stencils.py",
    "planning/angelic/clauses.py",
    "planning/angelic/descriptions.py",
    "planning/angelic/plans.py",
    "planning/angelic/searches.py",
    "planning/angelic/space.py",
    "planning/grounding.py",
    "planning/heuristics.py",
    "planning/joins.py",
    "planning/search.py",
    "planning/task.py",
]
NEVER_COMPILED = {"__init__.py", "signals.py", "looking.py"}
COMPILER_FLAGS = [
    "-g0",  # debugging tables take a quarter of the build's time
    "-ffp-contract=off",  # fused operations round differently, and both builds must agree
    "-fvisibility=hidden",  # lets the compiler inline one module's functions in another's
    # The kernel is one large unit of small functions, where GCC's own limits stop inlining early.
    "--param=inline-unit-growth=150",
    "--param=max-inline-insns-auto=70",
    "--param=large-function-growth=200",
    *(["-fno-plt"] if sys.platform == "linux" else []),  # calls into Python without a detour
]


def extensions() -> list:
    if os.environ.get("SOARLIKE_PLAIN") == "1":
        return []
    from mypyc.build import mypycify

    paths = [Path("soarlike", name) for name in OTHER_HOT_MODULES]
    paths += [path for part in KERNEL for path in sorted(Path("soarlike", part).rglob("*.py"))]
    sources = [path.as_posix() for path in paths if path.name not in NEVER_COMPILED]
    modules = mypycify(
        ["--config-file=", "--follow-imports=silent", *sources], group_name="soarlike.compiled"
    )
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *COMPILER_FLAGS]
    return modules


class BuildAllOrNothing(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"the kernel stays uncompiled, and will be slower: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


setup(
    packages=[*find_namespace_packages(include=["soarlike", "soarlike.*"]), *BUNDLED],
    package_dir=BUNDLED,
    # An editable install stays plain, since a compiled module would hide edits to its source.
    ext_modules=[] if {"editable_wheel", "develop"} & set(sys.argv) else extensions(),
    cmdclass={"build_ext": BuildAllOrNothing},
)
