"""What a student is told after the slips that are easy to make in the lessons."""

from pathlib import Path

import pytest


@pytest.fixture
def enter(course):
    return course["Terminal"]().enter


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("check typo.soar", "for the terminal, with soarlike before it"),
        ("train walker.soar --episodes 10", "for the terminal"),
        ("python study.py", "for the terminal"),
        ("q", "`exit` ends the shell"),
        ("reload", "`source FILE`"),
        ("undo", "soarlike debug"),
        ("// a remark", "A comment starts with #"),
        ("run --help", "run [N]"),
        ("rl --set epsilon 0.1", "decide indifferent-selection --epsilon"),
        ("trace off", "`trace 0`"),
        ("print stack", "Did you mean --stack?"),
        ("print ^buy", "print (* ^name *)"),
        ("print * ^buy *", "in parentheses"),
        ("why not pantry*low", "`why-not pantry*low`"),
        ("why s1 buy milk", "`why s1 ^buy milk`"),
        ("why ^buy milk", "(S1 ^buy milk): i-support from pantry*low"),
        ("why ^superstate", "(S2 ^superstate S1)"),
        ("why-not s1 ^buy tea", "a rule that makes ^buy: pantry*low."),
        ("why-not (s1 ^sell)", "No rule's actions name ^sell."),
    ],
)
def test_the_shell_says_what_to_type(enter, typed, told):
    enter("$", "soarlike shell pantry.soar")
    enter("soar>", "run 1")
    assert told in enter("soar>", typed)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("help", "Commands:"),
        ("help train", "--episodes"),
        ("run -h", "--trace"),
        ("pantry.soar", "soarlike run pantry.soar"),
    ],
)
def test_the_terminal_gives_help_however_it_is_asked(enter, typed, told):
    assert told in enter("$", f"soarlike {typed}")


def test_help_ends_with_the_first_steps(enter):
    enter("$", "soarlike shell pantry.soar")
    assert "`exit`" in enter("soar>", "help").splitlines()[-1]


def test_why_not_names_a_proposed_operator_that_is_spelt_alike(enter):
    enter("$", "soarlike shell breakfast.soar")
    enter("soar>", "run 1")
    assert "The nearest that is proposed is eggs." in enter("soar>", "why-not egg")
    assert "nearest that" not in enter("soar>", "why-not bacon")


@pytest.mark.parametrize(
    ("name", "right", "wrong", "told"),
    [
        ("pantry", "< 2", "<2", "needs a space: < 2."),
        ("pantry", "< 2", "== 0", "no sign before it"),
        ("pantry", "< 2", "0 or 1", "<< red green >>"),
        ("pantry", "< 2", "> 0 and < 2", "{> 0 < 5}"),
        ("pantry", "^count < 2", "count < 2", "the attribute ^count?"),
        ("pantry", "^name <name>", "^name <name", "both brackets: <name>."),
        ("pantry", "^name <name>", "^name name>", "both brackets: <name>."),
        ("pantry", "(write", "(print", "Did you mean write?"),
        ("kettle", ">= 100", "=> 100", "Did you mean >=?"),
        ("kettle", "-^degrees", "^-degrees", "Did you mean -^degrees?"),
        ("kettle", "-^degrees", "not ^degrees", "a minus sign"),
    ],
)
def test_check_mends_a_slip_of_punctuation(enter, name, right, wrong, told):
    path = Path(f"{name}.soar")
    path.write_text(path.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")
    assert told in enter("$", f"soarlike check {path}")


@pytest.mark.parametrize(
    ("world", "told"),
    [
        ("corridor", "There is a module corridor. Name its class"),
        ("Corridor", "module:Class"),
        ("corridor.py:Corridor", "Write corridor:Corridor"),
        ("corridor:corridor", "Did you mean Corridor?"),
        ("CliffWalking", "Did you mean CliffWalking-v1?"),
    ],
)
def test_a_misnamed_world_is_put_right(enter, world, told):
    assert told in enter("$", f"soarlike new escape --world {world}")


def test_a_forgotten_world_is_asked_for(enter):
    assert "--world module:Class" in enter("$", "soarlike train forgetful.soar")
    assert "Give one with --world" in enter("$", "soarlike run forgetful.soar")


def test_an_agent_with_nothing_left_to_do_is_told_to_halt(enter):
    assert "(halt)" in enter("$", "soarlike run pantry.soar")
    assert "(halt)" not in enter("$", "soarlike run pantry.soar --decisions 5")


def test_the_shell_says_once_that_it_has_no_world(enter):
    assert enter("$", "soarlike shell walker.soar") == ""
    assert "no input from CliffWalking-v1" in enter("soar>", "run 1")
    assert "warning" not in enter("soar>", "run 1")
