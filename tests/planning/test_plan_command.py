import csv
import json

from soarlike import bundled


def test_the_plan_is_printed_in_the_competitions_format(cli):
    done = cli("plan", "blocks", "blocks-4-0", "--optimal")
    moves = "(pick-up b)\n(stack b a)\n(pick-up c)\n(stack c b)\n(pick-up d)\n(stack d c)\n"
    assert (done.returncode, done.stdout) == (0, moves + "; cost = 6 (unit cost)\n")


def test_each_answer_has_its_own_exit_status(cli, tmp_path):
    blocks = (bundled.folder("domains") / "blocks.pddl").read_text(encoding="utf-8")
    (tmp_path / "adl.pddl").write_text(blocks.replace("(and (clear ?x)", "(or (clear ?x)"))
    for status, word, *arguments in [
        (0, "solved", "warehouse", "warehouse-7", "--hierarchy", "warehouse"),
        (11, "unsolvable", "warehouse", "warehouse-unsolvable"),
        (12, "not found", "warehouse", "warehouse-7", "--hierarchy", "warehouse", "--bound", "6"),
        (23, "out of time", "blocks", "blocks-9-0", "--search", "bfs", "--time-limit", "0.01"),
        (34, "unsupported", "adl.pddl", "blocks-4-0"),
    ]:
        done = cli("plan", *arguments, "--json")
        answer = json.loads(done.stdout)
        assert (done.returncode, answer["status"]) == (status, word)
        assert (len(answer["plan"] or []), answer["cost"]) == ((0, None) if status else (7, 7))
    assert "adl.pddl:14:20" in done.stderr


def test_the_check_prints_a_counter_example(cli, tmp_path):
    text = (bundled.folder("domains") / "nav-switch.hierarchy").read_text(encoding="utf-8")
    (tmp_path / "bold.hierarchy").write_text(text.replace(":cost (* 2", ":cost (* 3"))
    done = cli("check-hierarchy", "nav-switch", "nav-switch-3", "bold.hierarchy")
    assert done.returncode == 3
    assert "of (go) says at least 12, where 9 will do\n  bold.hierarchy:19:6" in done.stdout


def test_neither_the_package_nor_its_help_nor_an_agent_loads_a_planning_library(python):
    program = """
import sys, soarlike, soarlike.cli.main
soarlike.Agent().source("water-jug")
try:
    soarlike.cli.main.app(["--help"])
except SystemExit:
    sys.exit(" ".join({"pddl", "lark", "psutil", "soarlike.planning"} & set(sys.modules)) or 0)
"""
    done = python("-c", program)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_experiment_compares_the_searches_and_draws_the_plans(cli, tmp_path):
    assert cli("experiment", "angelic", "--quick").returncode == 0
    folder = tmp_path / "runs" / "angelic-quick"
    with (folder / "results.csv").open() as file:
        rows = [it for it in csv.DictReader(file) if it["domain"] == "warehouse"]
    optimal = [it for it in rows if it["search"] not in ("online", "satisficing")]
    assert len(optimal) == 8
    assert all(it["cost"] == it["size"] for it in optimal)
    work = {it["search"]: int(it["evaluated"]) for it in optimal}
    assert work["angelic A*"] < work["hierarchy alone"]
    report = (folder / "report.html").read_text(encoding="utf-8")
    for name in ("sizes.svg", "online.svg", "warehouse.svg", "nav-switch.svg"):
        assert name in report
        assert (folder / name).stat().st_size > 5000


def test_a_plan_is_called_optimal_only_as_far_as_is_known(cli):
    met = "(define (problem met) (:domain blocks) (:init (handempty)) (:goal (handempty)))"
    assert json.loads(cli("plan", "blocks", met, "--json").stdout)["optimal"]
    guided = "--hierarchy", "nav-switch", "--heuristic", "top"
    assert "optimal, unless" in cli("plan", "nav-switch", "nav-switch-3", *guided).stderr
