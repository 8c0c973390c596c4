"""The functions that actions call."""

import math
import re

import pytest

from soarlike import RunError


@pytest.fixture
def evaluate(load):
    def evaluate(call, seed=0, **inputs):
        rule = f"""sp {{say (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>)
        --> (<out> ^said {call})}}"""
        return load(rule, seed=seed).step(inputs)["said"]

    return evaluate


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("(+ 1 2 3)", 6),
        ("(+ 1 2.0)", 3.0),
        ("(- 10 1 2)", 7),
        ("(- 4)", -4),
        ("(* 2 (+ 1 2) -1)", -6),
        ("(* 4294967296 4294967296 2)", 2**65),
        ("(+ 9007199254740993 2)", 9007199254740995),
        ("(/ 6 3)", 2.0),
        ("(/ 4)", 0.25),
        ("(div -7 2)", -3),
        ("(mod -7 2)", -1),
        ("(abs -3)", 3),
        ("(abs -2.5)", 2.5),
        ("(min 1 2.0)", 1.0),
        ("(max 1 5 2)", 5),
        ("(sqrt 4)", 2.0),
        ("(sin 0)", 0.0),
        ("(cos 0)", 1.0),
        ("(atan2 1 0)", math.pi / 2),
        ("(int -2.7)", -2),
        ("(int |12ab|)", 12),
        ("(float 2)", 2.0),
        ("(float |2.5|)", 2.5),
        ("(round-off 17 5)", 15),
        ("(round-off -18 5)", -20),
        ("(round-off 1.3 0.5)", 1.5),
        ("(round-off-heading 273 10)", -90),
        ("(compute-heading 0 0 1 0)", 90),
        ("(compute-range 0 0 3 4)", 5),
        ("(ifeq a a yes no)", "yes"),
        ("(ifeq 1 1.0 yes no)", "no"),
        ("(concat a 1 2.5)", "a12.500000"),
        ("(string 12)", "12"),
        ("(strlen crème)", 5),
        ("(trim | a b |)", "a b"),
        ("(capitalize-symbol abc)", "Abc"),
        ("(make-constant-symbol ab)", "ab1"),
        ("(crlf)", "\n"),
    ],
)
def test_a_function_gives_its_value(evaluate, call, result):
    assert repr(evaluate(call)) == repr(result)


def test_rand_int_includes_both_ends(evaluate):
    assert {evaluate("(rand-int 2)", seed) for seed in range(30)} == {0, 1, 2}


def test_rand_float_spans_its_range(evaluate):
    draws = [evaluate("(rand-float 10)", seed) for seed in range(30)]
    assert 0 <= min(draws) < 2
    assert 8 < max(draws) <= 10


def test_timestamp_gives_a_date_and_time(evaluate):
    assert re.search(r"\d{4}.*\d\d:\d\d:\d\d", evaluate("(timestamp)"))


def test_dc_rises_with_each_decision(written):
    rule = "sp {a (state <s> ^impasse) --> (write (dc) | |)} ; soar wait-snc off"
    assert written(rule, 4) == ["1", "2", "3"]


def test_size_counts_elements(written):
    rules = """sp {a (state <s> ^superstate nil) --> (<s> ^box <b>) (<b> ^x 1 2 ^y 3)}
    sp {b (state <s> ^box <b>) --> (write (size <b>))}"""
    assert written(rules) == ["3"]


def test_deep_copy_copies_a_structure_with_a_cycle(written):
    rules = """
    sp {a (state <s> ^superstate nil) --> (<s> ^old <a>) (<a> ^next <b>) (<b> ^next <a> ^n 5)}
    sp {b (state <s> ^old <a>) --> (<s> ^new (deep-copy <a>))}
    sp {c (state <s> ^old <a> ^new {<c> <> <a>}) (<c> ^next <d>) (<d> ^next <c> ^n <n>)
    --> (write <n>)}"""
    assert written(rules) == ["5"]


def test_the_controls_of_chunking_and_wait_let_the_rule_go_on(written):
    rule = "sp {a (state <s> ^type) --> (dont-learn <s>) (force-learn <s>) (wait 1) (write x)}"
    assert written(rule) == ["x"]


@pytest.mark.parametrize(
    "call",
    [
        "(/ 1 0)",
        "(div 1 0)",
        "(mod 1 0)",
        "(div 1.5 1)",
        "(sqrt -1)",
        "(+ 1 a)",
        "(+ 1 <s>)",
        "(* 1.0e200 1.0e200)",
        "(round-off 1 0)",
        "(size 1)",
        "(float |1e999|)",
    ],
)
def test_a_failing_action_is_reported_and_skipped(load, call):
    agent = load(f"sp {{a (state <s> ^superstate nil) --> (<s> ^bad {call}) (<s> ^good yes)}}")
    with pytest.raises(RunError, match="a skips an action"):
        agent.run(1)
    assert "^good yes" in agent.command("print S1")
    assert "^bad" not in agent.command("print S1")
