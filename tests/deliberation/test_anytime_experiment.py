import csv

from soarlike.lab.deliberation.movers import Planner, Tiles


def test_the_quick_experiment_reports_profiles_and_what_is_planned_with_them(cli, tmp_path):
    assert cli("experiment", "anytime", "--quick", "--runs", "2").returncode == 0

    def table(name):
        text = (tmp_path / "runs" / "anytime-quick" / f"{name}.csv").read_text(encoding="utf-8")
        return list(csv.reader(text.splitlines()))[1:]

    assert [row[0] for row in table("profiles")] == ["0", "1", "2", "4", "8", "16"]
    assert {float(it) for row in table("profiles") for it in row[1:]} <= {0, 0.5, 1}
    assert all(sum(map(int, row[1:4])) <= int(row[0]) for row in table("shares"))
    assert (tmp_path / "runs" / "anytime-quick" / "profiles.png").is_file()


def test_with_time_enough_both_searches_move_optimally_and_with_none_they_do_not():
    for mover in Tiles(), Planner("warehouse-7"):
        positions = mover.positions()[:12]
        assert not all(mover.quality(it, 0) for it in positions)
        assert all(mover.quality(it, 10_000) for it in positions[:4])
