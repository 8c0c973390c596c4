"""An agent that plans online under a deadline, against the planner and the simulators."""

import copy

import pytest

import soarlike
from soarlike.deliberation import Doubling
from soarlike.planning.soar import advising
from soarlike.worlds import puzzles
from soarlike.worlds.puzzles.env import PuzzleEnv

WAREHOUSE = "pddl warehouse warehouse-7 warehouse --online"
PUZZLE = puzzles.named("warehouse-7")
START = {"step": 0} | {f"({it})": 1 for it in PUZZLE.atoms(PUZZLE.start)}


def deadline_of(count):
    return f"sp {{hurry (state <s> ^superstate nil) --> (<s> ^deadline {count})}}"


def played(agent, lines):
    lines.clear()
    assert agent.run(3000) == "This Agent halted."
    *moves, ending = "".join(lines).splitlines()
    return moves, ending


@pytest.mark.parametrize("problem", ["warehouse-7", "nav-switch-6"])
def test_with_a_deadline_the_agent_acts_as_online_search_does_with_that_budget(load, problem):
    domain, lines = problem.rpartition("-")[0], []
    agent = load(f"pddl {domain} {problem} {domain} --online", "chunk always", output=lines.append)
    for deadline in 0, 1, 2, 5, 10, 1000:
        agent.command(f"{deadline_of(deadline)}\nsoar init")
        moves, ending = played(agent, lines)
        plan = soarlike.plan(domain, problem, hierarchy=domain, budget=deadline)
        assert (moves, ending) == (plan.plan, "Solved.")
        assert puzzles.named(problem).replay(moves) == plan.cost
        # Besides refinements there are a tie and a move for each step, a beginning and an end.
        assert agent.decisions == plan.expanded + 2 * len(moves) + 2
    assert agent.command("print --chunks") == ""


def test_without_a_deadline_it_acts_optimally(load):
    agent = load(WAREHOUSE, output=(lines := []).append)
    assert PUZZLE.replay(played(agent, lines)[0]) == 7


def test_every_deadline_known_or_not_is_kept_with_the_same_legal_action(load):
    told, surprised = load(WAREHOUSE), load(WAREHOUSE)
    told.step(START)
    needed = told.decisions - 2
    assert needed > 5
    for deadline in range(needed + 1):
        for agent in told, surprised:
            agent.command("soar init")
        action = told.step(START | {"deadline": deadline})["action"]["name"]
        assert action in PUZZLE.moves(PUZZLE.start)
        with pytest.raises(soarlike.RunError, match="no command"):
            surprised.step(START, max_decisions=deadline + 1)
        assert surprised.step(START | {"time-up": True}, 1)["action"]["name"] == action
        assert told.decisions == surprised.decisions == deadline + 2


def test_no_refinement_is_made_beyond_the_deadline(load, monkeypatch):
    efforts, make = [], advising.Effort
    monkeypatch.setattr(advising, "Effort", lambda: efforts.append(make()) or efforts[-1])
    agent = load(WAREHOUSE)
    for signal, spent in ({"deadline": 0}, 0), ({"deadline": 7}, 7), ({"time-up": "yes"}, 0):
        agent.command("soar init")
        efforts.clear()
        agent.step(START | signal)
        assert [it.expanded for it in efforts] == [spent]


def test_doubling_the_real_planner_matches_one_told_a_quarter_of_the_deadline():
    def cost(budget):
        return soarlike.plan(
            "nav-switch", "nav-switch-20", hierarchy="nav-switch", budget=budget
        ).cost

    doubling = Doubling(cost)
    assert doubling.answer == cost(0) > 85
    assert doubling.run(4 * 3) == cost(3) == 85


def test_the_agents_own_rules_narrow_the_choice(load):
    rule = "sp {no (state <s> ^operator <o> +) (<o> ^name flip) --> (<s> ^operator <o> -)}"
    lines = []
    agent = load("pddl nav-switch nav-switch-6 nav-switch --online", rule, output=lines.append)
    assert puzzles.NavSwitch(6).replay(played(agent, lines)[0]) >= 5 * 2 + 5 * 4
    agent.command(rule.replace("^name flip", "^cost") + "\nsoar init")
    assert played(agent, lines) == ([], "No way to the goal.")


@pytest.mark.parametrize("deadline", [0, 3, 1000])
def test_it_gives_up_where_it_can_only_go_round(load, tmp_path, deadline):
    files = {
        "lamps.pddl": """(define (domain lamps) (:predicates (on ?l) (off ?l))
            (:action up :parameters (?l) :precondition (off ?l)
                :effect (and (on ?l) (not (off ?l))))
            (:action down :parameters (?l) :precondition (on ?l)
                :effect (and (off ?l) (not (on ?l)))))""",
        "both.pddl": """(define (problem both) (:domain lamps) (:objects a b c)
            (:init (off a) (off b) (off c)) (:goal (and (on a) (off a))))""",
        "any.hierarchy": """(define (hierarchy any) (:top (act))
            (:hla act (:refinement done :steps ())
                (:refinement raise :parameters (?l) :steps ((up ?l) (act)))
                (:refinement lower :parameters (?l) :steps ((down ?l) (act)))))""",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    paths = " ".join(f'"{(tmp_path / it).as_posix()}"' for it in files)
    agent = load(f"pddl {paths} --online", deadline_of(deadline), output=(lines := []).append)
    assert played(agent, lines)[1] == "No way to the goal."


def test_an_agent_copied_in_the_midst_of_thought_goes_on_the_same(load):
    agent = load(WAREHOUSE, deadline_of(10))
    agent.run(41)
    twin = copy.deepcopy(agent)
    assert "O: " in (rest := agent.command("run"))
    assert twin.command("run") == rest


def test_it_reaches_the_goal_of_a_world_that_slips(load):
    world = PuzzleEnv(PUZZLE, slip=0.2)
    returns = soarlike.evaluate(load(WAREHOUSE, deadline_of(20)), world, 3, max_steps=300).returns
    assert -300 < min(returns) <= max(returns) <= -7


def test_ctrl_c_within_a_refinement_changes_no_action(load, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    agent = load(WAREHOUSE, deadline_of(5), output=(lines := []).append)
    expected = played(agent, lines)
    for decisions in range(1, 6):
        agent.command("soar init")
        agent.run(decisions)
        with monkeypatch.context() as patch:
            patch.setattr(advising.Thought, "after", interrupted)
            with pytest.raises(KeyboardInterrupt):
                agent.run(4)
        assert played(agent, lines) == expected


def test_a_wrong_pairing_of_problem_and_library_is_reported(load):
    with pytest.raises(soarlike.CommandError, match="--online needs a hierarchy"):
        load("pddl blocks blocks-4-0 --online")
    for commands in (
        ("pddl blocks blocks-4-0", "source pddl-online"),
        (WAREHOUSE, "source pddl-plan"),
    ):
        with pytest.raises(soarlike.RunError, match="not loaded for this library"):
            load(*commands).run(10)


FREE_ROOMS = {
    "rooms.pddl": """(define (domain rooms) (:predicates (at ?a) (door ?a ?b))
      (:functions (total-cost) (toll ?a))
      (:action walk :parameters (?a ?b) :precondition (and (at ?a) (door ?a ?b))
        :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?b)))))""",
    "out.pddl": """(define (problem out) (:domain rooms) (:objects a b c d)
      (:init (at a) (door a b) (door b a) (door b c) (door c b) (door c d)
        (= (toll a) 0) (= (toll b) 0) (= (toll c) 5) (= (toll d) 0))
      (:goal (at d)) (:metric minimize (total-cost)))""",
    "rooms.hierarchy": """(define (hierarchy roam) (:domain rooms) (:top (roam))
      (:hla roam (:refinement done :precondition (:goal) :steps ())
        (:refinement on :parameters (?a ?b) :steps ((walk ?a ?b) (roam)))))""",
}


@pytest.mark.parametrize("budget", [0, 100])
def test_online_search_leaves_a_loop_that_costs_nothing(load, tmp_path, monkeypatch, budget):
    monkeypatch.chdir(tmp_path)
    for name, text in FREE_ROOMS.items():
        (tmp_path / name).write_text(text)
    domain, problem, hierarchy = FREE_ROOMS
    plan = soarlike.plan(domain, problem, hierarchy=hierarchy, budget=budget, time_limit=3)
    assert (plan.status, plan.cost) == ("solved", 5)
    rules = f"pddl {' '.join(FREE_ROOMS)} --online"
    agent = load(rules, deadline_of(budget), output=(lines := []).append)
    assert played(agent, lines) == (plan.plan, "Solved.")
