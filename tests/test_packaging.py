"""What a build without a C compiler ships, and what the package says that it needs."""

import ast
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

BUNDLED = ["agents", "domains", "experiments", "rules"]
FOR_THE_TESTS = ["benchmarks", "docs", "editors", "examples", "tests", "tools"]
LEFT_BY_TOOLS = shutil.ignore_patterns(
    ".*", "__pycache__", "*.so", "*.pyd", "*.vsix", "node_modules", "package-lock.json"
)


def files(root, folders):
    found = [path for folder in folders for path in (root / folder).rglob("*")]
    return {path.relative_to(root).as_posix() for path in found if path.is_file()}


@pytest.fixture(scope="module")
def project(checkout, tmp_path_factory):
    """A copy of the project, built where an earlier build has left a module behind."""
    copy = tmp_path_factory.mktemp("project")
    for folder in ["soarlike", *BUNDLED, *FOR_THE_TESTS]:
        shutil.copytree(checkout / folder, copy / folder, ignore=LEFT_BY_TOOLS)
    for path in filter(os.path.isfile, checkout.glob("[!.]*")):
        shutil.copy(path, copy)
    (copy / "build/lib/soarlike").mkdir(parents=True)
    (copy / "build/lib/soarlike/gone.py").touch()
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-x", "--sdist", "--wheel"],
        cwd=copy,
        env={**os.environ, "CC": "false"},
        check=True,
    )
    return copy


@pytest.mark.skipif(sys.platform == "win32", reason="CC does not choose the compiler there")
class TestABuildWithoutACompiler:
    def test_its_wheel_is_pure(self, project):
        [wheel] = project.glob("dist/*.whl")
        assert wheel.name.endswith("-py3-none-any.whl")

    def test_its_wheel_holds_the_package_and_the_bundled_files_alone(self, project):
        with zipfile.ZipFile(*project.glob("dist/*.whl")) as wheel:
            shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
        bundled = {f"soarlike/{name}" for name in files(project, BUNDLED)}
        assert shipped == files(project, ["soarlike"]) | bundled

    def test_its_sdist_holds_all_that_the_tests_and_the_manual_need(self, project):
        with tarfile.open(*project.glob("dist/*.tar.gz")) as sdist:
            shipped = {name.partition("/")[2] for name in sdist.getnames()}
        needed = files(project, ["soarlike", *BUNDLED, *FOR_THE_TESTS])
        assert needed | {"LICENSE", "Makefile", "NOTICE", "mkdocs.yml", "setup.py"} <= shipped


def test_the_dependencies_are_what_the_package_imports(checkout):
    modules = set()
    for path in (checkout / "soarlike").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {it.name.partition(".")[0] for it in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module.partition(".")[0])
    optional = {"distributed"}
    homes = packages_distributions()
    others = modules - sys.stdlib_module_names - optional - {"soarlike"}
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {canonicalize_name(Requirement(it).name) for it in project["dependencies"]}
    assert {canonicalize_name(homes[it][0]) for it in others} == declared
