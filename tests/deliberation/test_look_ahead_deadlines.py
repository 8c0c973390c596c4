"""Look-ahead under a deadline, on walks through small graphs."""

import re
from itertools import count, pairwise
from random import Random

import pytest

from soarlike import RunError

WALKER = """
source look-ahead-anytime

sp {walk*propose*step
   (state <s> ^position.at <here> ^problem.<here> <there>)
-->
   (<s> ^operator <o> +)
   (<o> ^name step ^to <there> ^move (concat |to | <there>))}

sp {walk*reject*shut
   (state <s> ^problem.shut <there> ^operator <o> +) (<o> ^to <there>) --> (<s> ^operator <o> -)}

sp {walk*apply*step
   (state <s> ^operator.to <there> ^position <position>)
   (<position> ^at {<here> <> <there>})
-->
   (<position> ^at <here> - <there>)}

sp {walk*apply*send
   (state <s> ^operator.to <there> ^io.output-link <out>) --> (<out> ^go.to <there>)}

sp {walk*succeed (state <s> ^position.at 9) --> (<s> ^outcome success)}
sp {walk*fail (state <s> ^position.at <it> ^problem.pit <it>) --> (<s> ^outcome failure)}
"""
# The shortest way is 1, 4, 5, 9. Before it in the alphabet come a shut door and a blind alley.
MAZE = {0: [9], 1: [0, 2, 4], 2: [1], 4: [5], 5: [9]}


def problem(edges=MAZE, start=1, state="", facts="^shut 0"):
    pairs = " ".join(f"^{a} {b}" for a, ends in edges.items() for b in ends)
    return f"""sp {{walk*problem (state <s> ^superstate nil) -->
        (<s> ^start.at {start} ^problem <p> {state}) (<p> {pairs} {facts})}}"""


@pytest.fixture
def walker(load):
    class Walker:
        def __init__(self, *commands):
            self.text, self.times = [], []
            self.agent = load(WALKER, *commands, output=self.text.append, warnings=pytest.fail)
            self.agent.on("firing", self.note)

        def note(self, firing):
            if firing.rule == "walk*apply*send":
                self.times.append(firing.decisions)

        def walk(self, *commands):
            """The places reached, the last line, and the decisions that pass before each move."""
            self.agent.command("\n".join([*commands, "soar init"]))
            self.text.clear()
            self.times[:] = [1]  # the first decision copies the start
            assert self.agent.run(3000) == "This Agent halted."
            *moves, ending = "".join(self.text).splitlines()
            return (
                [int(it[3:]) for it in moves],
                ending,
                [b - a - 1 for a, b in pairwise(self.times)],
            )

    return Walker


@pytest.mark.parametrize(("chunking", "stride"), [("never", 7), ("always", 1)])
def test_every_known_deadline_is_kept_with_legal_moves_until_the_search_fits(
    walker, chunking, stride
):
    one = walker(f"chunk {chunking}")
    *unhurried, needed = one.walk(problem())
    assert unhurried == [[4, 5, 9], "Solved."]
    for deadline in [*range(0, needed[0], stride), needed[0]]:
        places, ending, waits = one.walk("excise --chunks", problem(state=f"^deadline {deadline}"))
        assert all(b in MAZE[a] and b != 0 for a, b in pairwise([1, *places]))
        assert (places[-1], ending) == (9, "Solved.")
        assert waits[0] == deadline == max(waits)
    assert (places, waits) == ([4, 5, 9], needed)


@pytest.mark.parametrize("seed", range(12))
def test_a_deadline_is_kept_among_pits_loops_and_dead_ends(walker, seed):
    random, one = Random(seed), walker("chunk always")
    edges = {a: random.sample(range(10), random.choice([0, 1, 2, 2, 3, 3])) for a in range(9)}
    for deadline in random.sample(range(16), 3):
        state = f"^deadline {deadline} ^depth-limit 6"
        places, ending, waits = one.walk(problem(edges, 1, state, "^shut 0 ^pit 2"))
        assert all(b in edges[a] and b != 0 and a != 2 for a, b in pairwise([1, *places]))
        assert max(waits, default=0) <= deadline
        assert (ending == "Solved.") == (places[-1:] == [9])
        assert ("failure" in ending) == (places[-1:] == [2])


def test_at_every_unknown_deadline_the_next_decision_is_the_move_that_a_known_one_gets(walker):
    stopped, told = walker(problem()).agent, walker()
    needed = told.walk(problem())[2][0]
    for deadline in range(needed + 1):
        stopped.command("soar init")
        with pytest.raises(RunError, match="no command"):
            stopped.step({}, max_decisions=deadline + 1)
        move = stopped.step({"time-up": True}, max_decisions=1)["go"]["to"]
        told.agent.command("soar init")
        assert move == told.agent.step({"deadline": deadline})["go"]["to"]
        assert move in (2, 4)
        assert stopped.decisions == told.agent.decisions == deadline + 2
    assert move == 4


def test_when_the_signal_is_withdrawn_the_agent_thinks_again(walker):
    agent = walker(problem()).agent
    assert agent.step({"time-up": 1}) == {"go": {"to": 2}}
    assert [agent.step({"time-up": 0})["go"]["to"] for _ in range(4)] == [1, 4, 5, 9]


def test_the_guess_is_the_move_that_was_seen_to_lead_nearest(walker):
    estimates = {1: 1, 2: 2, 4: 1, 5: 1}
    rule = "sp {{e{0} (state <s> ^position.at {0}) --> (<s> ^estimate {1})}}"
    one = walker(*(rule.format(*it) for it in estimates.items()))
    assert one.walk(problem(state="^deadline 0"))[0][0] == 2
    places, _, waits = one.walk(problem(state="^deadline 13"))
    assert (places[0], waits[0]) == (4, 13)


def test_every_move_gets_a_glance_before_a_deep_search_of_the_first(walker):
    estimates = {1: 3, 2: 2, 3: 2, 4: 1}
    rule = "sp {{e{0} (state <s> ^position.at {0}) --> (<s> ^estimate {1})}}"
    one = walker(*(rule.format(*it) for it in estimates.items()))
    edges = {1: [2, 3, 4], 2: [6, 7, 8], 3: [6], 4: [5], 5: [9]}
    assert one.walk(problem(edges, state="^deadline 19"))[0] == [4, 5, 9]


@pytest.mark.parametrize("chunking", ["never", "always"])
def test_with_time_to_see_one_move_it_finds_the_way_and_takes_no_step_blind(walker, chunking):
    # The first move always leads back, the last on, and any between them into the pit.
    edges = {1: [2], 2: [1, 3], 3: [2, 4, 5], 5: [3, 4, 6], 6: [3, 4, 9]}
    state = "^deadline 8"
    places, ending, _ = walker(f"chunk {chunking}").walk(problem(edges, 1, state, "^pit 4"))
    assert (places[-1], ending) == (9, "Solved.")


def test_a_guess_leads_to_a_new_position_rather_than_back(walker):
    edges = {at: [at - 1, at + 1] for at in range(2, 9)} | {1: [2]}
    assert walker().walk(problem(edges, state="^deadline 14"))[0] == list(range(2, 10))


def test_a_move_that_was_seen_to_fail_is_not_guessed(walker):
    one, pit = walker("chunk always"), "^shut 0 ^pit 2"
    failed = one.walk(problem(state="^deadline 0", facts=pit))
    assert failed[:2] == ([2], "No solution: a guess led to failure.")
    for deadline in 9, 1:  # the second time, it knows by a chunk
        assert one.walk(problem(state=f"^deadline {deadline}", facts=pit))[0][0] == 4


def test_guesses_end_at_ten_times_the_depth_limit_or_in_a_dead_end(walker):
    one, ending = walker(), "No solution in the time given."
    state = "^time-up yes ^depth-limit 3"
    assert one.walk(problem({1: [2], 2: [1]}, state=state))[:2] == ([2, 1] * 15, ending)
    assert one.walk(problem({1: [2]}, state=state))[:2] == ([2], ending)


def test_only_finished_searches_are_chunked(walker):
    def chunks(one):
        text = one.agent.command("print --chunks --full")
        return {" ".join(sorted(it.split()[1:])) for it in text.split("sp {") if it}

    whole, cut = walker("chunk always"), walker("chunk always")
    whole.walk(problem())
    for deadline in count():
        cut.agent.command(f"excise --chunks\n{problem(state=f'^deadline {deadline}')}\nsoar init")
        cut.agent.step({})
        assert chunks(cut) <= chunks(whole)
        if cut.agent.decisions < deadline + 2:
            break
    assert chunks(cut) == chunks(whole)
    assert not re.search("turn|late|nearest", "".join(chunks(whole)))


def test_what_was_learned_in_haste_leaves_later_answers_shortest(walker):
    one = walker("chunk always")
    for deadline in range(0, 30, 3):
        one.walk(problem(state=f"^deadline {deadline}"))
    assert [len(one.walk(problem(start=it))[0]) for it in (1, 2, 4, 5)] == [3, 4, 2, 1]


@pytest.mark.parametrize("deadline", ["-1", "soon", "2.5"])
def test_a_deadline_that_is_no_count_is_reported(walker, deadline):
    ending = walker().walk(problem(state=f"^deadline {deadline}"))[1]
    assert re.fullmatch(rf"deadline: the \^deadline is {deadline}0*, not a whole number.*", ending)
