"""A few seeded cases of each fuzzer. docs/limits.md has the command for a long run."""

import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it forks, and sets timers")

FUZZ = str(Path(__file__).parent)


@pytest.mark.parametrize(
    ("targets", "cases"),
    [(["rules", "hierarchies", "experiments"], 100), (["commands", "sessions", "saved"], 6)],
)
def test_only_our_own_errors_come_out(python, tmp_path, targets, cases):
    done = python(FUZZ, *targets, "--cases", str(cases), "--keep", "kept")
    reports = "".join(it.read_text(encoding="utf-8") for it in tmp_path.glob("kept/*/report"))
    assert done.returncode == 0, done.stdout + done.stderr + reports
    assert done.stdout.count(f": {cases} cases") == len(targets)


def test_faults_are_collected_and_files_outside_are_left_alone(python, tmp_path):
    code = f"""if True:
        import os, pathlib, sys
        sys.path.insert(0, {str(Path(FUZZ).parent)!r})
        from fuzz import campaign
        outside = pathlib.Path("outside").resolve()
        faults = [lambda: outside.write_text(""), os.abort, lambda: 1 / 0]
        campaign.TARGETS["planted"] = lambda random: random.choice(faults)()
        print(*campaign.fuzz("planted", 0, 12, 60, pathlib.Path("kept"))[2])"""
    found = python("-c", code).stdout.splitlines()[-1]
    assert all(it in found for it in ("PermissionError", "SIGABRT", "ZeroDivisionError"))
    assert len(list(tmp_path.glob("kept/*/report"))) == 3
    assert not (tmp_path / "outside").exists()
