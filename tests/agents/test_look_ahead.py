"""The look-ahead library, on walks through small graphs."""

import re
from random import Random

import pytest

WALKER = """
source look-ahead
chunk always

sp {walk*propose*step
   (state <s> ^position.at <here> ^problem.<here> <there>)
-->
   (<s> ^operator <o> +)
   (<o> ^name step ^to <there> ^move (concat |to | <there>))}

sp {walk*apply*step
   (state <s> ^operator.to <there> ^position <position>)
   (<position> ^at {<here> <> <there>})
-->
   (<position> ^at <here> - <there>)}

sp {walk*succeed (state <s> ^position.at <it> ^problem.goal <it>) --> (<s> ^outcome success)}
sp {walk*fail (state <s> ^position.at <it> ^problem.pit <it>) --> (<s> ^outcome failure)}
"""


class Walk:
    def __init__(self, edges, start, goal, pits=(), limit=6):
        self.edges, self.start, self.goal, self.pits, self.limit = edges, start, goal, pits, limit

    def rule(self):
        facts = [*self.edges, ("goal", self.goal), *(("pit", it) for it in self.pits)]
        return f"""sp {{walk*problem (state <s> ^superstate nil) -->
            (<s> ^problem <p> ^start <x> ^depth-limit {self.limit})
            (<x> ^at {self.start}) (<p> {" ".join(f"^{a} {b}" for a, b in facts)})}}"""

    def solved(self, position):
        return position == self.goal

    def moves(self, position):
        return {f"to {b}": b for a, b in self.edges if a == position and b not in self.pits}


def line(length):
    return [(place, place + 1) for place in range(length)]


@pytest.mark.parametrize("seed", range(6))
def test_every_start_in_a_graph_gets_a_shortest_walk_from_one_learning_agent(solver, check, seed):
    random = Random(seed)
    edges = [(a, b) for a in range(7) for b in random.sample(range(7), 2)]
    agent = solver(WALKER, seed=seed)
    for pits in ([], [6]):
        for start in random.sample(range(6), 6):
            walk = Walk(edges, start, goal=0, pits=pits, limit=random.randint(2, 5))
            check(walk, agent.solve(walk.rule()))


def test_a_move_that_was_dropped_as_a_repeat_is_still_found_from_another_start(solver):
    edges = [(0, 1), (1, 0), *((a + 1, b + 1) for a, b in line(3)[1:]), (0, 2)]
    agent = solver(WALKER)
    assert agent.solve(Walk(edges, 0, goal=4).rule()).moves == ["to 2", "to 3", "to 4"]
    assert agent.solve(Walk(edges, 1, goal=4).rule()).moves == ["to 0", "to 2", "to 3", "to 4"]


def test_a_repeated_position_is_not_searched_again(solver):
    def decisions(limit):
        walk = Walk([(0, 1), (1, 2), (2, 0)], 0, goal=3, limit=limit)
        return solver(WALKER, "chunk never").solve(walk.rule()).decisions

    # Once the search has been round the ring, a deeper one costs no more than the last.
    assert decisions(9) - decisions(8) == decisions(4) - decisions(3)


def test_a_move_into_failure_is_learned_once_for_every_depth(solver):
    agent = solver(WALKER)
    agent.solve(Walk([(0, 1)], 0, goal=2, pits=[1], limit=1).rule())
    deeper = agent.solve(Walk([(0, 1)], 0, goal=2, pits=[1], limit=9).rule())
    # The copy, and one conclusion for each allowance from 0 to 9.
    assert deeper.decisions == 11


@pytest.mark.parametrize(
    ("walk", "ending"),
    [
        (Walk(line(2), 2, goal=2), "Solved."),
        (Walk(line(2), 0, goal=2, pits=[0]), "No solution: the start is a failure."),
        (Walk(line(2), 2, goal=2, pits=[2]), "No solution: the start is a failure."),
        (Walk(line(2), 0, goal=2, pits=[2]), "No solution within the depth limit of 6."),
        (Walk(line(2), 2, goal=0), "No solution within the depth limit of 6."),
        (Walk(line(2), 0, goal=2, limit=0), "No solution within the depth limit of 0."),
        (Walk(line(2), 0, goal=2, limit=1), "No solution within the depth limit of 1."),
    ],
)
def test_a_search_that_makes_no_move_says_why(solver, walk, ending):
    assert solver(WALKER).solve(walk.rule())[:2] == ([], ending)


COUNTER = """
source look-ahead
sp {count*propose (state <s> ^position.n <n>) --> (<s> ^operator.move up)}
sp {count*apply
   (state <s> ^operator.move up ^position <x>) (<x> ^n <n>) --> (<x> ^n <n> - (+ <n> 1))}
sp {count*succeed (state <s> ^position.n 0) --> (<s> ^outcome success)}
sp {count*estimate (state <s> ^position.n <n>) --> (<s> ^estimate (- 0 <n>))}
chunk always
"""


def counting(start, more=""):
    return f"sp {{start (state <s> ^superstate nil) --> (<s> ^start.n {start} {more})}}"


def test_the_problem_and_the_depth_limit_may_be_left_out(solver):
    agent = solver(COUNTER)
    assert agent.solve(counting(-20))[:2] == (["up"] * 20, "Solved.")
    assert agent.solve(counting(-21))[:2] == ([], "No solution within the depth limit of 20.")


def test_a_search_may_go_deeper_than_the_usual_goal_stack(solver):
    assert solver(COUNTER).solve(counting(-60, "^depth-limit 60")).moves == ["up"] * 60


def test_an_estimate_saves_decisions_and_keeps_the_answer(solver):
    guided = solver(COUNTER).solve(counting(-5))
    blind = solver(COUNTER, "excise count*estimate").solve(counting(-5))
    assert guided.moves == blind.moves
    assert guided.decisions < blind.decisions


def test_an_agent_may_go_on_after_the_search(solver):
    carry_on = """
    sp {propose*rest
       (state <s> ^look-ahead.result <result>) --> (<s> ^operator <o> +) (<o> ^rest <result>)}
    sp {apply*rest (state <s> ^operator.rest <result>) --> (write |after | <result>) (halt)}
    """
    agent = solver(COUNTER, "excise look-ahead*halt", carry_on)
    assert agent.solve(counting(-2))[:2] == (["up", "up"], "after success")
    assert agent.solve(counting(-2, "^depth-limit 1"))[:2] == ([], "after too-far")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("(state <s> ^start <x>) --> (<x> ^bag.holds 1)", "^bag holds an object"),
        ("(state <s> ^start <x>) --> (<x> ^weight 0.5)", "^weight holds a float"),
        ("(state <s> ^start) --> (<s> ^depth-limit deep)", "not a number"),
        ("(state <s> ^position) --> (<s> ^operator.move up)", 'have the ^move "up"'),
        ("(state <s> ^position) --> (<s> ^operator.name rest)", "without a ^move ties"),
        ("(state <s> ^operator <o> +) (<o> ^move) --> (<s> ^operator <o> >)", "without a search"),
        ("(state <s> ^start ^position) --> (<s> ^operator.move jump)", '"jump" is not proposed'),
    ],
)
def test_a_mistake_in_using_the_library_halts_with_a_message(solver, rule, message):
    run = solver(COUNTER).solve(counting(-2), f"sp {{mistake {rule}}}")
    assert run.ending.startswith("look-ahead: ")
    assert message in run.ending


def test_the_example_in_the_manual_prints_what_it_shows(solver, checkout):
    page = (checkout / "docs" / "agents.md").read_text(encoding="utf-8")
    rules, shown = re.search(r"```soar\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    run = solver(rules).solve()
    assert [*run.moves, run.ending] == shown.splitlines()
