import random

import pytest

import soarlike
from soarlike import bundled
from soarlike.planning import check_hierarchy
from soarlike.worlds import puzzles

NAV = (bundled.folder("domains") / "nav-switch.hierarchy").read_text(encoding="utf-8")
SMALL_NAV = puzzles.NavSwitch(3, [(1, 0), (2, 2)]).problem()
# Its `wander` may do nothing at no cost, any number of times.
IDLE = """(define (hierarchy idle) (:top (act))
  (:hla act
    (:refinement done :precondition (:goal) :steps ())
    (:refinement more :parameters (?to - column) :steps ((wander ?to) (act)))
    (:refinement down :parameters (?a ?b - row ?s - setting) :steps ((move-y ?a ?b ?s) (act))))
  (:hla wander :parameters (?to - column)
    (:refinement there :precondition (at-x ?to) :steps ())
    (:refinement on :parameters (?a ?b - column ?s - setting)
      :steps ((move-x ?a ?b ?s) (wander ?to)))
    (:exact :parameters (?x - column ?s - setting) :precondition (and (at-x ?x) (set ?s))
      :effect (and (not (at-x ?x)) (at-x ?to))
      :cost (* (x-cost ?s) (abs (- (index ?x) (index ?to)))))))"""


def search(name, **options):
    """Returns the result, and the cost that the world's own simulator puts on its plan."""
    puzzle = puzzles.named(name)
    result = soarlike.plan(puzzle.domain, name, hierarchy=puzzle.domain, **options)
    return result, None if result.plan is None else puzzle.replay(result.plan)


@pytest.mark.parametrize(("size", "cost"), [(20, 85), (100, 425), (500, 2161)])
def test_angelic_search_finds_the_nav_switch_optima(size, cost):
    result, replayed = search(f"nav-switch-{size}")
    assert result.cost == replayed == cost
    # Flat A* examines over half of the size * size * 2 states.
    assert result.evaluated < 1200 + 6 * size


@pytest.mark.parametrize("length", [7, 14, 16, 22, 50, 81, 97])
def test_angelic_search_finds_the_warehouse_optima(length):
    result, replayed = search(f"warehouse-{length}")
    assert (result.cost, replayed, result.optimal) == (length, length, True)


@pytest.mark.parametrize("options", [{}, {"search": "satisficing"}, {"budget": 10**6}])
def test_a_hierarchy_without_a_plan_does_not_claim_that_none_exists(options):
    assert search("warehouse-unsolvable", **options)[0].status == "not found"


@pytest.mark.parametrize(("name", "best"), [("nav-switch-20", 85), ("warehouse-22", 22)])
def test_satisficing_succeeds_at_the_optimum_and_fails_one_below(name, best):
    assert search(name, bound=best)[1] == best
    assert search(name, bound=best - 1)[0].status == "not found"
    assert best <= search(name, bound=best + 20)[1] <= best + 20


def test_satisficing_commits_to_a_plan_that_is_sure_to_do():
    result, cost = search("nav-switch-100", search="satisficing")
    assert cost <= 6 * 99
    assert result.expanded < 210
    assert not result.optimal


@pytest.mark.parametrize(("name", "best"), [("nav-switch-20", 85), ("warehouse-16", 16)])
def test_online_search_is_optimal_without_a_limit_and_still_arrives_with_none(name, best):
    assert search(name, budget=10**9)[1] == best
    hasty, cost = search(name, budget=0)
    assert cost > best
    assert hasty.expanded == 0
    careful = search(name, budget=3)[0]
    assert 0 < careful.expanded <= 3 * len(careful.plan)


def test_the_searches_agree_with_the_simulator_on_random_grids(optimum):
    for seed in range(15):
        chance = random.Random(seed)
        cells = [(chance.randrange(7), chance.randrange(7)) for _ in range(chance.randrange(6))]
        puzzle = puzzles.NavSwitch(7, cells)
        best = optimum(puzzle)
        for options in ({}, {"bound": best}, {"budget": 10**6}, {"heuristic": "top"}):
            result = soarlike.plan("nav-switch", puzzle.problem(), hierarchy=NAV, **options)
            assert puzzle.replay(result.plan) == best, (seed, options)


def test_actions_that_cost_nothing_do_not_trap_the_search():
    result = soarlike.plan("nav-switch", "nav-switch-4", hierarchy=IDLE, time_limit=20)
    assert result.cost == 3 * 2 + 3 * 4


def test_angelic_search_stops_when_its_time_is_up():
    left_recursive = IDLE.replace("((wander ?to) (act))", "((act) (act))")
    result = soarlike.plan("nav-switch", "nav-switch-4", hierarchy=left_recursive, time_limit=0.2)
    assert result.status == "out of time"


@pytest.mark.parametrize(
    ("domain", "problem"), [("nav-switch", SMALL_NAV), ("warehouse", "warehouse-7")], ids=["n", "w"]
)
def test_the_bundled_descriptions_are_sound(domain, problem):
    found = check_hierarchy(domain, problem, domain)
    assert (found.counter_examples, found.unused) == ([], [])
    assert found.cost == found.flat_cost


@pytest.mark.parametrize(
    ("old", "new", "kind", "fault"),
    [
        (":cost (* 2", ":cost (* 3", "optimistic", "says at least"),
        ("(and (set ?any) (not (set ?any)))", "(set ?any)", "optimistic", "leaves out a state"),
        ("(* (y-cost ?now)", "(* 2", "pessimistic", "says at most"),
        ("(:pessimistic", "(:pessimistic :possibly anything", "pessimistic", "has a state that"),
    ],
)
def test_the_check_gives_a_counter_example_for_each_kind_of_fault(old, new, kind, fault):
    found = check_hierarchy("nav-switch", SMALL_NAV, NAV.replace(old, new, 1))
    (example,) = found.counter_examples
    assert (example.action, example.description) == ("(go)", kind)
    assert example.fault.startswith(fault)
    assert NAV.splitlines()[example.place.line - 1].strip() == f"(:{kind}"
    puzzle = puzzles.NavSwitch(3, [(1, 0), (2, 2)])
    states = {frozenset(f"({it})" for it in puzzle.atoms(s)): s for s in puzzle.distances()}
    state = states[frozenset(example.start)]
    for action in example.plan or []:
        state = puzzle.moves(state)[action][0]
    assert (states.get(frozenset(example.end)) == state) == (example.plan is not None)


def test_the_check_says_when_a_hierarchy_rules_out_the_best_plan():
    found = check_hierarchy("nav-switch", puzzles.NavSwitch(3, [(0, 0)]).problem(), IDLE)
    assert (found.counter_examples, found.cost, found.flat_cost) == ([], 12, 9)


def test_the_check_refuses_a_problem_that_is_not_small():
    with pytest.raises(soarlike.CommandError, match="more than 10 states"):
        check_hierarchy("nav-switch", SMALL_NAV, NAV, max_states=10)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(:top (go))", "", "one :top, not 0"),
        (":steps ((nav ?x ?y)))", ":steps ((nave ?x ?y)))", "Did you mean nav"),
        (":steps ((nav ?x ?y)))", ":steps ((nav ?y ?x)))", r"\?x of nav has the type column"),
        (":steps ())", ")", "has no :steps"),
        (":steps ())", ":steps () :cost 1)", ":cost cannot stand here"),
        ("(set ?from)", "(or (set ?from))", "For `or`, write two"),
        ("(at-y ?y))\n      :possibly", "(next ?x ?x))\n      :possibly", "no action changes next"),
        ("(index ?x0)", "?x0", r"\?x0 is not a number"),
        (":cost (* 2", ":cost (* -2", "cannot be negative"),
        ("(index ?x0)", "(x-cost ?x0)", r"gives \(x-cost x2\) no value"),
        ("(index ?x0)", "(sum (?z) (at-x ?z) 1)", "a sum can stand only in"),
        ("(:hla nav", "(:hla flip", "already an action called flip"),
    ],
)
def test_a_mistake_in_a_hierarchy_has_its_place_and_cause(old, new, message):
    assert old in NAV
    with pytest.raises(soarlike.PddlError, match=message) as caught:
        soarlike.plan("nav-switch", SMALL_NAV, hierarchy=NAV.replace(old, new, 1))
    assert caught.value.place.source.name == "<hierarchy>"


@pytest.mark.parametrize("budget", [0, 5])
def test_online_search_gives_up_when_it_can_only_go_round(budget):
    domain = """(define (domain lamp) (:predicates (on) (off))
        (:action up :precondition (off) :effect (and (on) (not (off))))
        (:action down :precondition (on) :effect (and (off) (not (on)))))"""
    problem = "(define (problem both) (:domain lamp) (:init (off)) (:goal (and (on) (off))))"
    hierarchy = """(define (hierarchy any) (:top (act))
        (:hla act (:refinement done :steps ())
            (:refinement raise :steps ((up) (act))) (:refinement lower :steps ((down) (act)))))"""
    result = soarlike.plan(domain, problem, hierarchy=hierarchy, budget=budget, time_limit=10)
    assert result.status == "not found"
