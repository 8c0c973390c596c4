"""The deadline library is standard Soar."""


def test_a_deadline_that_the_search_fits_changes_nothing(solver):
    rule = "sp {hurry (state <s> ^superstate nil) --> (<s> ^deadline 200)}"
    hurried = solver("source blocks-world", "source look-ahead-anytime", rule)
    assert hurried.solve() == solver("source blocks-world").solve()


def test_guesses_go_round_the_failures_that_there_was_time_to_see(solver):
    rule = "sp {hurry (state <s> ^superstate nil) --> (<s> ^deadline 50)}"
    run = solver("source missionaries", "source look-ahead-anytime", "chunk never", rule).solve()
    assert (len(run.moves), run.ending) == (13, "Solved.")


def test_a_short_deadline_is_kept_before_each_move(solver):
    agent = solver("source blocks-world", "source look-ahead-anytime", "chunk never")
    for deadline in 0, 1, 8, 9:
        run = agent.solve(
            f"sp {{hurry (state <s> ^superstate nil) --> (<s> ^deadline {deadline})}}"
        )
        assert (len(run.moves), run.ending) == (4, "Solved.")
        assert deadline + 4 + 2 <= run.decisions <= 4 * (deadline + 1) + 2
