"""A reload brings in the edits, and keeps the run and what it has learned."""

import pytest

LEARNER = """
rl --set learning on
rl --set learning-rate 0.5
sp {propose (state <s> ^superstate nil -^tick) --> (<s> ^operator <o> +) (<o> ^name a)}
sp {propose*b (state <s> ^tick) --> (<s> ^operator <o> +) (<o> ^name b)}
sp {apply*a (state <s> ^operator.name a) --> (<s> ^tick 1)}
sp {apply*b (state <s> ^operator.name b) --> (<s> ^tick 1 -)}
sp {value*a (state <s> ^operator <o> +) (<o> ^name a) --> (<s> ^operator <o> = 0)}
sp {value*b (state <s> ^operator <o> +) (<o> ^name b) --> (<s> ^operator <o> = 0)}
sp {pay (state <s> ^reward-link <r>) --> (<r> ^reward.value 1)}
"""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def learner(tmp_path):
    path = tmp_path / "learner.soar"
    path.write_text(LEARNER)
    return path


def test_an_edited_rule_acts_from_here_on_and_the_past_keeps_the_old(debug, counter):
    ask = debug(counter)
    ask("decision", number=4)
    edit(counter, "(+ <n> 1)", "(+ <n> 100)")
    edit(counter, "notice*five", "notice*it")
    assert ask("look")["stale"]
    view = ask("reload")
    assert (
        view["notice"]
        == "Reloaded: 1 production changed, 1 production added, 1 production removed."
    )
    assert not view["stale"]
    ask("decision", number=5)
    assert "^count 102" in ask.command("print s1")
    ask("decision", number=3)
    assert "(+ <n> 1)" in ask.command("print apply*add")
    assert "1 production changed" in ask("reload")["notice"]
    ask("decision", number=4)
    assert "^count 101" in ask.command("print s1")


def test_rules_that_were_not_edited_keep_their_values(debug, learner):
    ask = debug(learner)
    ask("decision", number=3)
    edit(learner, "b) --> (<s> ^operator <o> = 0)", "b) --> (<s> ^operator <o> = 7)")
    ask("reload")
    values = {
        row.split()[0]: float(row.split()[2]) for row in ask.command("print --rl").splitlines()
    }
    assert values == {"value*a": 0.5, "value*b": 7}


def test_a_setting_follows_the_file_only_when_the_file_changes_it(debug, learner):
    ask = debug(learner)
    ask.command("rl --set discount-rate 0.25")
    edit(learner, "rl --set learning-rate 0.5", "")
    assert ask("reload")["notice"] == "Reloaded: learning-rate set to 0.3."
    assert ask.command("rl --get discount-rate") == "0.25"


@pytest.mark.parametrize("how", ["reload", "restart"])
def test_a_file_with_a_mistake_changes_nothing(debug, counter, how):
    ask = debug(counter)
    before = ask("decision", number=4)
    edit(counter, "(+ <n> 1))}", "(+ <n> 1)}")
    after = ask(how)
    assert "counter.soar:5" in after["error"]
    assert (after["moments"], after["last"]) == (before["moments"], before["last"])


def test_a_reload_with_nothing_edited_keeps_the_future(debug):
    ask = debug("taxi-maxq")
    last = ask("decision", number=5)["last"]
    ask("decision", number=1)
    assert ask("reload")["last"] == last


def test_a_goal_and_a_template_can_be_edited(debug, tmp_path):
    path = tmp_path / "cooled.soar"
    path.write_text("""
        goal root --top --cooling-rate 0.5
        sp {propose (state <s> ^goal root) --> (<s> ^operator <o> +) (<o> ^name a)}
        sp {value :template (state <s> ^operator <o> +) (<o> ^name <n>)
            --> (<s> ^operator <o> = 1)}
    """)
    ask = debug(path)
    ask("decision", number=1)
    edit(path, "0.5", "0.25")
    edit(path, "= 1", "= 2")
    ask("reload")
    ask("decision", number=2)
    assert "--cooling-rate 0.25" in ask.command("goal")
    assert [float(it.split()[2]) for it in ask.command("print --rl").splitlines()] == [2]


def test_a_restart_begins_again_with_the_files_and_keeps_the_breakpoints(debug, counter):
    ask = debug(counter)
    ask("break", text="rule notice*five")
    ask("decision", number=4)
    edit(counter, "^count 0", "^count 4")
    assert ask("restart")["last"] == 0
    ask("run", unit="decision", count=50)
    assert ask.state()["decisions"] == 2
