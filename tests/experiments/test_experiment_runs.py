"""Runs depend on their seeds alone, are stored under what determines them, and fail alone."""

import os
import shutil
from pathlib import Path

import gymnasium
import pytest

import soarlike
from soarlike import CommandError, bundled
from soarlike.lab.evaluation import Examiner
from soarlike.lab.link import make_world
from soarlike.lab.training import practise, train

TWO_ARMS = "[arms.a]\n[arms.b]\nsettings = { learning-rate = 1 }"
CUSTOM = "settings = { root.schedule = 'mine' }"


def test_a_run_is_what_train_gives_for_its_seed(run, rows, corridor):
    agent = soarlike.Agent(6)
    agent.source("study/walker.soar")
    history = train(agent, corridor(), 20)
    row = rows(run(top="first-seed = 5"), "runs.csv")[1]
    assert (row["seed"], int(row["training_steps"])) == ("6", sum(history.steps))


def test_results_are_the_same_in_other_processes(run, learning):
    assert learning(run(TWO_ARMS, out="one")) == learning(run(TWO_ARMS, out="two", jobs=2))


def test_checks_find_the_first_optimal_episode_and_leave_training_alone(run, rows, learning):
    checked = run("[arms.a]\n[evaluate]\nepisodes = 0\ncheck-every = 2", out="checked")
    assert learning(checked) == learning(run())
    first = int(rows(checked, "runs.csv")[0]["first_optimal"])
    assert rows(run(top=f"episodes = {first}"), "runs.csv")[0]["optimal"] == "true"
    for episodes in range(2, first, 2):
        assert rows(run(top=f"episodes = {episodes}"), "runs.csv")[0]["optimal"] == "false"


def test_examining_a_hierarchy_leaves_its_training_alone():
    def history(examined):
        agent, world = soarlike.Agent(1), make_world("taxi")
        agent.source("taxi-maxq")
        examiner = Examiner(agent, world, 1, 10)
        agent.configure("learning", True)
        return practise(agent, world, 12, lambda _: examined and examiner.is_optimal(), 25)

    examined, plain = history(True), history(False)
    assert (examined.returns, examined.temperatures) == (plain.returns, plain.temperatures)


def test_more_runs_and_arms_reuse_the_rest(run):
    assert run().ran == 2
    results = run(TWO_ARMS, "title = 'Renamed'", runs=3)
    assert (results.reused, results.ran) == (2, 4)


@pytest.mark.parametrize(
    "top",
    ["episodes = 21", "max-steps = 9", "settings = { gate = true }", "commands = ['trace 0']"],
)
def test_a_changed_study_reuses_nothing(run, top):
    run()
    assert run(top=top).reused == 0


def test_a_change_to_soarlikes_learning_reuses_nothing_and_one_to_its_reports_all(write, python):
    package = Path(soarlike.__file__).parent
    shutil.copytree(package, "soarlike", ignore=shutil.ignore_patterns("__pycache__"))
    for library in package.parent.glob("*__mypyc*"):
        shutil.copy(library, ".")
    shutil.copytree(bundled.folder("rules"), "rules")
    code = f"""
import sys; sys.path.insert(0, ".")
from soarlike.lab.studies import planning, reader
design = reader.read_experiment({str(write(top="world = 'FrozenLake-v1'"))!r})
print(planning.plan_arm(design, design.arms[0], {{}}, {{}}).trials[0][0].fingerprint)"""

    def fingerprint_after_editing(name):
        with Path("soarlike", name).open("a", encoding="utf-8") as file:
            file.write("EDITED = True\n")
        return python("-c", code).stdout

    first = python("-c", code).stdout
    assert fingerprint_after_editing("lab/reports/curves.py") == first
    assert fingerprint_after_editing("lab/link.py") not in ("", first)


def test_a_changed_rule_file_reuses_nothing_and_a_moved_one_everything(run):
    run()
    values = Path("study/parts/values.soar")
    values.write_text(values.read_text().replace("= 0", "= 1"))
    assert run().reused == 0
    shutil.copy("study/walker.soar", "study/rambler.soar")
    assert run(top="agent = 'rambler.soar'").reused == 2


def test_files_edited_during_a_study_do_not_reach_its_runs(run, learning):
    Path("study/extra.soar").write_text("rl --set learning-rate 1")
    top = "commands = ['source extra.soar']"
    expected = learning(run(top=top, out="before"))

    def spoil(_):
        for path in Path("study").rglob("*.soar"):
            path.write_text("nonsense")

    assert learning(run(top=top, progress=spoil)) == expected


def test_a_changed_schedule_reuses_nothing(run, rows):
    def constant(temperature):
        return {"mine": lambda _: temperature}

    assert (
        rows(run(top=CUSTOM, schedules=constant(7)), "temperatures.csv")[-1]["temperature"] == "7.0"
    )
    assert run(top=CUSTOM, schedules=constant(7)).reused == 2
    assert run(top=CUSTOM, schedules=constant(8)).reused == 0


def test_a_schedule_with_state_starts_each_run_afresh(run, rows):
    calls = []

    def count(_):
        calls.append(1)
        return len(calls)

    table = rows(run(top=CUSTOM, schedules={"mine": count}), "temperatures.csv")
    assert [row["temperature"] for row in table if row["episode"] == "20"] == ["20.0", "20.0"]


def test_a_stopped_study_goes_on_and_redoes_a_damaged_run(run, learning):
    def stop(progress):
        if progress.done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(TWO_ARMS, progress=stop)
    damaged = next(Path("runs/walk/stored").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:200])
    results = run(TWO_ARMS)
    assert (results.reused, results.ran) == (2, 2)
    assert learning(results) == learning(run(TWO_ARMS, out="whole"))


def test_another_studys_folder_is_refused(run):
    before = run(out="shared").report.read_bytes()
    with pytest.raises(CommandError, match="another study"):
        run(name="other", out="shared")
    with pytest.raises(CommandError, match="another study"):
        run(top="agent = '../walker'", name="parts/walk", out="shared")
    with pytest.raises(CommandError, match="another study"):
        soarlike.run_experiment("anytime", out="shared", quick=True)
    with pytest.raises(CommandError, match="full version"):
        run(out="shared", quick=True)
    assert Path("shared/report.html").read_bytes() == before
    assert run(quick=True).folder == Path("runs/walk-quick")


@pytest.mark.parametrize("name", ["summary.json", "study.json", "runs.csv"])
def test_unrelated_files_are_not_overwritten(run, name):
    Path(name).write_text("[1]")
    with pytest.raises(CommandError, match=name):
        run(out=".")
    assert Path(name).read_text() == "[1]"


@pytest.mark.parametrize(
    ("fault", "jobs", "words"),
    [(lambda: 1 / 0, 1, "ZeroDivisionError"), (lambda: os._exit(1), 2, "died")],
)
def test_a_failed_run_costs_no_other(run, corridor, fault, jobs, words):
    class Broken(corridor):
        def step(self, action):
            fault()

    worlds = {"corridor": corridor, "broken": Broken}
    results = run("[arms.a]\nworld = 'broken'\n[arms.b]", runs=1, worlds=worlds, jobs=jobs)
    [failure] = results.failures
    assert (failure["arm"], failure["seed"]) == ("a", 0)
    assert words in failure["error"]
    assert words in results.report.read_text(encoding="utf-8")
    assert results.summary["arms"]["b"]["runs"] == 1


def test_a_world_that_the_user_registered_reaches_the_workers(run, corridor, monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Corridor-v0", corridor, max_episode_steps=1)
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    results = run(top="world = 'Corridor-v0'", jobs=2)
    assert results.summary["arms"]["a"]["training_steps"]["max"] == 20
    assert run(top="world = 'Corridor-v0'").reused == 2


def test_a_copy_of_a_study_does_not_take_its_folder_and_a_moved_study_does(run, corridor):
    run()
    options = {"worlds": {"corridor": corridor}, "jobs": 1}
    shutil.copytree("study", "copy")
    with pytest.raises(CommandError, match="another study"):
        soarlike.run_experiment("copy/walk.toml", **options)
    shutil.rmtree("study")
    assert soarlike.run_experiment("copy/walk.toml", **options).reused == 2


def test_an_arm_can_turn_learning_off(run):
    arms = run("[arms.a]\n[arms.b]\nsettings = { learning = false }").summary["arms"]
    assert arms["a"]["training_score"]["mean"] > arms["b"]["training_score"]["mean"]
