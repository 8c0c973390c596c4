"""PDDL as rules, on soarlike and on real Soar."""

import runpy
from pathlib import Path

from soarlike.planning import translate
from soarlike.worlds import puzzles

RandomProblem = runpy.run_path(str(Path(__file__).parents[1] / "planning" / "conftest.py"))[
    "RandomProblem"
]


def test_look_ahead_solves_a_translated_problem_and_its_chunks_spare_the_search(solver):
    agent = solver(translate("blocks", puzzles.Blocks("ca b", "bca").problem()))
    first, second = agent.solve(), agent.solve()
    assert first[:2] == second[:2] == (["(pick-up b)", "(stack b c)"], "Solved.")
    assert second.decisions < first.decisions / 2


def test_the_rules_mean_what_the_pddl_does_on_random_problems(solver):
    lengths = []
    for seed in range(40):
        puzzle = RandomProblem(seed, has_costs=False, size=2)
        best = min((n for it, n in puzzle.distances().items() if puzzle.is_solved(it)), default=9)
        if 1 <= best <= 2 and lengths.count(best) < 4:
            lengths.append(best)
            run = solver(translate(*puzzle.files())).solve()
            assert (puzzle.replay(run.moves), run.ending) == (best, "Solved."), seed
    assert len(lengths) == 8


def test_reinforcement_learning_finds_the_cheapest_plan(solver):
    agent = solver(translate("nav-switch", "nav-switch-3", control="learning"))
    for _ in range(60):
        agent.solve()
    run = agent.solve("decide indifferent-selection --epsilon 0")
    assert puzzles.named("nav-switch-3").replay(run.moves) == 9
