"""Compiles the kernel with mypyc, unless there is no C compiler or SOARLIKE_PLAIN is 1."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, find_namespace_packages, setup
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
    "language/shapes.py",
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
    "worlds/tetris/board.py",
]
NEVER_COMPILED = {"__init__.py", "signals.py", "looking.py"}
MSVC_FLAGS = ["/utf-8"]  # the generated C quotes our strings, which are not all ASCII
GCC_AND_CLANG_FLAGS = [
    "-Wno-error",  # a newer compiler's warning about generated code must not cost the kernel
    "-g0",  # debugging tables take a quarter of the build's time
    "-ffp-contract=off",  # fused operations round differently, and both builds must agree
    # The kernel is one large unit of small functions, where GCC's own limits stop inlining early.
    # Clang passes over these.
    "--param=inline-unit-growth=150",
    "--param=max-inline-insns-auto=70",
    "--param=large-function-growth=200",
    *(["-fno-plt"] if sys.platform == "linux" else []),  # calls into Python without a detour
]
PROBE = "#include <Python.h>\nPyMODINIT_FUNC PyInit_probe(void) { return NULL; }\n"


class BuildAllOrNothing(build_ext):
    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"the kernel stays uncompiled, and will be slower: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []

    def build_extension(self, module: Extension) -> None:
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GCC_AND_CLANG_FLAGS
        module.extra_compile_args = [*module.extra_compile_args, *flags]
        super().build_extension(module)


def can_compile() -> bool:
    """Try an empty module, so that a plain install generates no C and its wheel is a pure one."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "probe.c")
        source.write_text(PROBE, encoding="utf-8")
        build = BuildAllOrNothing(Distribution({"ext_modules": [Extension("probe", [source])]}))
        build.build_lib = build.build_temp = folder
        build.ensure_finalized()
        build.run()
        return bool(build.extensions)


def extensions() -> list[Extension]:
    # Installers run this file for the metadata too, which needs no C. An editable install stays
    # plain, since a compiled module would hide edits to its source.
    is_building = {"bdist_wheel", "build", "build_ext"} & set(sys.argv)
    if not is_building or os.environ.get("SOARLIKE_PLAIN") == "1" or not can_compile():
        return []
    from mypyc.build import mypycify

    paths = [Path("soarlike", name) for name in OTHER_HOT_MODULES]
    paths += [path for part in KERNEL for path in sorted(Path("soarlike", part).rglob("*.py"))]
    sources = [path.as_posix() for path in paths if path.name not in NEVER_COMPILED]
    return mypycify(
        ["--config-file=", "--follow-imports=silent", *sources], group_name="soarlike.compiled"
    )


if "bdist_wheel" in sys.argv:
    # A wheel takes in all that is here, even an earlier build's modules that are gone since.
    for earlier in Path("build").glob("lib*"):
        shutil.rmtree(earlier)

setup(
    packages=[*find_namespace_packages(include=["soarlike", "soarlike.*"]), *BUNDLED],
    package_dir=BUNDLED,
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildAllOrNothing},
)
