"""Working agents in several styles are passed in silence, and one slip in them is found."""

from pathlib import Path

import pytest

from soarlike.check import Checker
from soarlike.cli.check import describe_world

FOLDER = Path(__file__).resolve().parent / "agents"
LIST = """
sp {start (state <s> ^superstate nil) --> (<s> ^box <a> <b> ^wanted 2)
   (<a> ^size 1 ^next <b> ^lid on ^first yes) (<b> ^size 2 ^lid on)}
sp {derive (state <s> ^box <x>) (<x> ^size 1) --> (<x> ^small yes)}
sp {apply (state <s> ^operator.box <x>) --> (<x> ^taken yes) (halt)}
sp {propose (state <s> ^box <x>) TESTS --> (<s> ^operator <o> +) (<o> ^box <x>)}
"""


def codes(text):
    path = FOLDER / "unsaved.soar"
    return [it.code for it in Checker(describe_world).check(path, texts={path: text}).findings]


@pytest.mark.parametrize("name", sorted(it.name for it in FOLDER.glob("*.soar")))
def test_a_working_agent_has_no_findings(name):
    assert codes((FOLDER / name).read_text()) == []


@pytest.mark.parametrize(
    ("name", "right", "wrong", "code"),
    [
        ("lift", "+ =", "+", "tie"),
        ("lift", "nil -^name", "nil", "never-retracts"),
        ("lift", "^door ajar - closed", "^door closed", "never-retracts"),
        ("lift", "waiting - served", "wating - served", "never-made"),
        ("tea", "+, =", "+", "tie"),
        ("tea", "gather -^seen", "gather", "never-retracts"),
        ("sorter", "sp {prefer", "# sp {prefer", "tie"),
        ("sorter", "<one> > <two>", "<one>", "tie"),
        ("rover", "^status complete", "^status compete", "never-made"),
        ("bandit", "^last left ^reward", "^operator.arm left ^reward", "reward-persists"),
        ("cab", "sp {reward", "excise rl*act\nsp {reward", "tie"),
        ("cab", "^action.name <action>", "^action.name nroth", "never-tested"),
    ],
)
def test_one_slip_is_found(name, right, wrong, code):
    assert code in codes((FOLDER / f"{name}.soar").read_text().replace(right, wrong, 1))


@pytest.mark.parametrize(
    "tests",
    [
        "",
        "(<x> ^lid on)",
        "(<x> -^taken)",
        "(<x> ^size > 0)",
        "(<s> ^box {<y> <> <x>})",
        "(<x> ^size 1)",
        "(<x> ^first)",
        "(<x> -^next)",
        "(<x> -^small)",
        "(<x> ^size <n>) (<s> ^wanted <n>)",
        "(<x> ^size <n>) (<s> -^box.size > <n>)",
        "(<x> ^size <n>) (<s> ^box {<y> <> <x>}) (<y> ^size > <n>)",
        "(<s> ^box {<y> <> <x>}) (<y> ^first yes)",
        "(<s> ^box {<y> <> <x>}) (<y> ^small yes)",
        "(<s> ^box {<y> <> <x>}) (<y> -^small)",
        "(<s> ^box {<y> <> <x>}) (<x> ^next <y>)",
    ],
)
def test_a_tie_among_the_items_of_a_list_is_found_just_when_a_run_has_it(load, tests):
    text = LIST.replace("TESTS", tests)
    assert ("tie" in codes(text)) == ("operator tie" in load(text).command("run 1"))


def test_a_list_whose_items_come_and_go_may_have_only_one_by_then():
    swap = "sp {swap (state <s> ^operator.box <x>) --> (<s> ^box <x> - <y>) (<y> ^size 3)}"
    assert "tie" not in codes(LIST.replace("TESTS", "") + swap)


@pytest.mark.parametrize(
    "more",
    [
        "",
        "sp {r (state <s> ^operator <o> +) (<o> ^box.taken) --> (<s> ^operator <o> -)}",
        "sp {r (state <s> ^operator <o> + <p> +) (<o> ^any) (<p> -^any) --> (<s> ^operator <o> -)}",
        "sp {r (state <s> ^operator <o> +) (<o> -^any) --> (<s> ^operator <o> >)}",
    ],
)
def test_one_proposal_without_a_mark_among_others_on_its_list_ties_unless_ordered(load, more):
    text = LIST.replace("TESTS", "(<x> ^size 1)") + more
    text += """
    sp {any (state <s> ^box <b>) (<b> ^lid on) --> (<s> ^operator <o> + =) (<o> ^box <b> ^any 1)}"""
    assert ("tie" in codes(text)) == ("operator tie" in load(text).command("run 1"))


@pytest.mark.parametrize("first", ["", "^washed"])
def test_two_chores_tie_unless_one_waits_for_the_other(load, first):
    text = f"""
    sp {{wash (state <s> ^superstate nil -^washed) --> (<s> ^operator.name wash)}}
    sp {{dry (state <s> ^superstate nil {first} -^dried) --> (<s> ^operator.name dry)}}
    sp {{apply*wash (state <s> ^operator.name wash) --> (<s> ^washed yes)}}
    sp {{apply*dry (state <s> ^operator.name dry) --> (<s> ^dried yes)}}"""
    assert ("tie" in codes(text)) == ("operator tie" in load(text).command("run 2"))


def test_a_rule_that_handles_ties_excuses_them():
    handler = "sp {h (state <s> ^impasse tie ^item <o> ^superstate <t>) --> (<t> ^operator <o> =)}"
    assert codes(LIST.replace("TESTS", "") + handler) == []
