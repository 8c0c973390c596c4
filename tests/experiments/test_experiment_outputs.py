"""The numbers, tables, plots and page that an experiment writes."""

import json
import re
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

import pytest
from scipy import stats

import soarlike
from soarlike.lab.reports.estimates import censored_median, estimate, paired_difference
from soarlike.lab.training import train


def test_a_paired_interval_is_that_of_the_paired_t_test():
    one, other = {0: 1.0, 1: 2.5, 2: 2.0, 3: 9.0}, {0: 0.5, 1: 1.0, 2: 2.25}
    expected = stats.ttest_rel([1.0, 2.5, 2.0], [0.5, 1.0, 2.25]).confidence_interval()
    found = paired_difference(one, other)
    assert (found["n"], found["low"], found["high"]) == pytest.approx((3, *expected))
    assert estimate([1.0])["low"] is None


def test_a_run_that_never_reaches_the_optimum_counts_as_late():
    assert censored_median([10, None, 30]) == 30
    assert censored_median([10, None, None]) is None


def test_a_curve_is_a_moving_average_of_reward_per_step(run, rows, corridor):
    agent = soarlike.Agent(0)
    agent.source("study/walker.soar")
    scores = train(agent, corridor(), 2003).scores
    curve = rows(run(top="episodes = 2003", runs=1), "curves.csv")
    assert len(curve) <= 500
    assert (curve[0]["episode"], curve[-1]["episode"]) == ("200", "2003")
    for row in curve:
        end = int(row["episode"])
        assert float(row["score"]) == pytest.approx(fmean(scores[end - 200 : end]), abs=1e-6)


def test_a_score_can_be_the_return_of_the_last_episodes_of_training(run, rows, corridor):
    agent = soarlike.Agent(0)
    agent.source("study/walker.soar")
    returns = train(agent, corridor(), 20).returns
    run(runs=1)
    results = run(top="score = { per = 'episode', last = 15 }", runs=1)
    arm = results.summary["arms"]["a"]
    assert results.reused == 1
    assert arm["score"]["mean"] == pytest.approx(fmean(returns[5:]))
    assert (arm["every_start_score"]["mean"], arm["optimum"]) == (3, None)
    assert float(rows(results, "curves.csv")[0]["score"]) == fmean(returns[:2])
    assert "the last 15 episodes of training" in results.report.read_text(encoding="utf-8")


def test_a_sweep_is_ranked_and_shown_by_its_best(run, rows):
    results = run("[arms.a]\ngrid = { learning-rate = [0, 1] }\n[arms.b]", "baseline = 'b'")
    assert json.loads((results.folder / "summary.json").read_bytes()) == results.summary
    arm, baseline = results.summary["arms"].values()
    assert [it["settings"]["learning-rate"] for it in arm["variants"]] == [1, 0]
    assert (arm["best_variant"], arm["optimal_runs"]) == (2, 2)
    assert arm["score"]["mean"] == pytest.approx((2 / 3 + 3 / 2 + 4) / 3)
    assert arm["return"]["mean"] == 3
    assert (arm["difference"]["score"]["mean"], baseline["difference"]) == (0, None)
    assert {row["variant"] for row in rows(results, "curves.csv") if row["arm"] == "a"} == {"2"}
    assert len(rows(results, "runs.csv")) == 6


def test_a_users_text_stays_text(run, rows, capsys):
    text = r"<script>$\nonsense{$ 日本"
    arms = f"[arms.'=1+1/../x']\nlabel = '{text}'\ngrid = {{ gate = [true, false] }}\n[arms.b]"
    results = run(arms, f"title = '{text}'\ndescription = '{text}'", plots=True)
    page = results.report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert rows(results, "runs.csv")[0]["arm"] == "'=1+1/../x"
    for target in re.findall(r'(?:src|href)="(?!#|data:)([^"]*)"', page):
        assert (results.folder / target).is_file()
    plots = list((results.folder / "plots").glob("*.svg"))
    assert {it.stem for it in plots} == {"learning", "scores", "temperatures", "sweep-1-1-x"}
    for plot in plots:
        ElementTree.parse(plot)
    assert capsys.readouterr() == ("", "")

    Path(results.folder, "plots/mine.png").touch()
    run()
    assert [it.name for it in (results.folder / "plots").iterdir()] == ["mine.png"]


def test_a_grid_of_two_settings_is_drawn_as_lines_and_a_sample_of_it_as_dots(run):
    grid = "grid = { learning-rate = [0, 1], discount-rate = [0, 0.5, 1] }"
    results = run("[arms.whole]\n[arms.part]\nsample = 5", grid, runs=1, plots=True)
    plots = {it.stem for it in (results.folder / "plots").iterdir()}
    assert plots == {"learning", "scores", "temperatures", "grids", "sweep-part"}


def test_the_taxi_gets_maps(run):
    top = "world = 'taxi-infinite'\nagent = 'taxi-maxq'\nepisodes = 1\nmax-steps = 5"
    rest = "[arms.a]\n[evaluate]\nepisodes = 0\nevery-start = false"
    results = run(rest, top, runs=1, plots=True)
    assert (results.folder / "plots/maps-a.png").read_bytes().startswith(b"\x89PNG")
    assert results.summary["arms"]["a"]["scored_on"] == "late training"


def test_a_study_in_which_every_run_fails_still_has_a_report(run):
    results = run(top="commands = ['excise propose']", plots=True)
    assert len(results.failures) == 2
    assert "Failed runs" in results.report.read_text(encoding="utf-8")
