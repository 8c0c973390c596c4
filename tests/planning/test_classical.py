import signal
import subprocess
import sys
import time

import pytest

import soarlike
from soarlike.planning import heuristics
from soarlike.worlds import puzzles

OPTIMAL = [{"optimal": True}, {"heuristic": "hmax"}, {"heuristic": "blind"}]


@pytest.mark.parametrize(("size", "cost"), [(4, 6), (5, 12), (6, 12), (7, 20), (8, 18)])
def test_lm_cut_finds_the_optima_of_the_competitions_blocks(size, cost):
    result = soarlike.plan("blocks", f"blocks-{size}-0", optimal=True)
    assert (result.status, result.cost, result.optimal) == ("solved", cost, True)
    assert puzzles.named(f"blocks-{size}-0").replay(result.plan) == cost


def test_nine_blocks_are_solved_optimally():
    if heuristics.__file__.endswith(".py"):
        pytest.skip("it takes half a minute uncompiled")
    result = soarlike.plan("blocks", "blocks-9-0", optimal=True)
    assert puzzles.named("blocks-9-0").replay(result.plan) == 30


@pytest.mark.parametrize("length", [7, 14, 16, 22, 50, 81, 90, 97])
def test_breadth_first_search_finds_the_warehouse_optima(length):
    result = soarlike.plan("warehouse", f"warehouse-{length}", search="bfs")
    assert puzzles.named(f"warehouse-{length}").replay(result.plan) == length


@pytest.mark.parametrize("options", [{}, {"search": "bfs"}, *OPTIMAL])
def test_every_search_proves_that_a_warehouse_has_no_plan(options):
    result = soarlike.plan("warehouse", "warehouse-unsolvable", **options)
    assert (result.status, result.plan, result.cost) == ("unsolvable", None, None)


def test_flat_search_adds_up_action_costs():
    result = soarlike.plan("nav-switch", "nav-switch-20", heuristic="hmax")
    assert result.cost == puzzles.named("nav-switch-20").replay(result.plan) == 85
    assert str(result).endswith("\n; cost = 85 (general cost)")


@pytest.mark.parametrize(("block", "cost"), [("b", 1), ("c", 2)])
def test_an_existential_goal_takes_the_nearest_way(block, cost):
    problem = f"""(define (problem some) (:domain blocks-gripperless) (:objects a b c - block)
        (:init (on a c) (on b table) (on c table) (clear a) (clear b))
        (:goal (exists (?x - block) (on {block} ?x))))"""
    assert soarlike.plan("blocks-gripperless", problem, optimal=True).cost == cost


def test_the_searches_agree_with_a_plain_simulator_on_random_problems(random_problem, optimum):
    outcomes = []
    for seed in range(60):
        puzzle = random_problem(seed)
        outcomes.append(best := optimum(puzzle))
        for options in ({}, {"search": "bfs"}, *OPTIMAL):
            result = soarlike.plan(*puzzle.files(), **options)
            assert (result.status == "unsolvable") == (best is None), (seed, options)
            is_known = options in OPTIMAL or result.cost == 0
            assert result.optimal == (is_known and best is not None)
            if best is not None:
                assert puzzle.replay(result.plan) == result.cost
                assert result.cost == best or not result.optimal, (seed, options)
    assert outcomes.count(None) > 5
    assert len(set(outcomes)) > 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": "astra"}, "Did you mean astar"),
        ({"optimal": True, "heuristic": "ff"}, "astar with ff is not optimal"),
        ({"optimal": True, "search": "bfs"}, "bfs is not optimal here"),
        ({"search": "bfs", "heuristic": "ff"}, "takes no heuristic"),
        ({"bound": 3}, "satisficing needs a hierarchy"),
        ({"search": "greedy", "hierarchy": "nav-switch"}, "takes no hierarchy"),
        ({"time_limit": float("nan")}, "a time limit is a number above 0"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(soarlike.CommandError, match=message):
        soarlike.plan("nav-switch", "nav-switch-3", **options)


def endless(objects, arguments):
    """No plan exists, but no heuristic can tell, and there are far too many states to try."""
    names, variables = " ".join(f"o{it}" for it in range(objects)), " ".join(arguments)
    domain = f"""(define (domain endless) (:predicates (on {variables}) (yes) (no))
        (:action set :parameters ({variables}) :effect (on {variables}))
        (:action yes :parameters ({variables})
          :precondition (on {variables}) :effect (and (yes) (not (no))))
        (:action no :effect (and (no) (not (yes)))))"""
    goal = "(:goal (and (yes) (no)))"
    return domain, f"(define (problem p) (:domain endless) (:objects {names}) (:init) {goal})"


@pytest.mark.parametrize("options", [{}, {"search": "bfs"}, {"optimal": True}])
def test_a_search_stops_when_its_time_is_up(options):
    result = soarlike.plan(*endless(60, ["?x"]), time_limit=0.15, **options)
    assert (result.status, result.plan) == ("out of time", None)


def test_grounding_stops_when_its_time_is_up():
    files = endless(60, ["?a", "?b", "?c", "?d", "?e", "?f"])
    assert soarlike.plan(*files, time_limit=0.15).status == "out of time"


def test_a_search_stops_at_its_memory_limit(cli):
    done = cli("plan", *endless(60, ["?x"]), "--search", "bfs", "--memory-limit", "70")
    assert (done.returncode, done.stdout) == (22, "")
    assert done.stderr.startswith("Out of memory.")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_stops_a_search(tmp_path):
    program = (
        f"import sys; sys.path.insert(0, {soarlike.__path__[0]!r} + '/..')\n"
        "from soarlike.cli import main, plan\n"
        "print(flush=True)\n"
        "main.main()"
    )
    command = [sys.executable, "-c", program, "plan", *endless(60, ["?x"]), "--time-limit", "30"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=-1, stderr=-1, text=True) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
