"""Forms that old agents contain. Each expected result is what Soar 9.6.5 gives."""

import pytest

WHEN = "(state <s> ^superstate nil)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'sp "a \\"notes\\" {WHEN} --> (write |x\\ny\\\\|z|)"', "x y|z"),
        (f'gp "a {WHEN} --> (write [x y] | |)"', "x y"),
        ("sp {a (state <s> \\\n ^superstate nil) --> (write x)}", "x"),
        (f"sp {{a {WHEN} --> (write x)}}# note\n", "x"),
        (f"sp {{a {WHEN} # don't \"x | }} {{\n --> (write x)}} ;# note", "x"),
        (f"sp {{:a {WHEN} --> (write x)}}", "x"),
        ("sp {a(state <s>^superstate nil)-->(write x)}", "x"),
        ("sp {a (state ^ superstate nil - ^done) --> (write x)}", "x"),
        (f"sp {{a {WHEN} --> (write it's | | `x | | b007 | | 007 | | +5)}}", "its x B7 7 5"),
        (
            f"sp {{a {WHEN} --> (write 1. | | 1.E2 | | 1E2 | | 0x1F)}}",
            "1.000000 100.000000 1E2 0x1F",
        ),
        ("sp {a (impasse <s> ^superstate nil) --> (write x)}", ""),
        (f"sp {{a {WHEN} -(impasse <s> ^type) --> (write x)}}", "x"),
        ("sp {a (state <s> ^io {<i> @- !@ <s>}) --> (write x)}", "x"),
        ("sp {a (state <s> ^io @+) --> (write x)}", ""),
        ("sp {a (state <s> ^io <i> ^io @ <i>) --> (write x)}", ""),
    ],
)
def test_a_rule_writes(written, text, words):
    assert sorted(written(text)) == sorted(words.split())


@pytest.mark.parametrize(
    ("action", "condition", "words"),
    [
        ("^v a, b +, c + =", "^v <x>", "a b c"),
        ("^v a + -", "^v <x>", ""),
        ("^v a ! b ~", "^v <x>", "a b"),
        ("^v [a b]", "^v <x>", "a b"),
        ("^v.1.2 a", "^v.<x> a", "1.200000"),
        ("^1.2.v a", "^<x>.v a", "1.200000"),
        ("^v.1.w a", "^v.<x>.w a", "1"),
        ("^v .5", "^v <x>", "0.500000"),
        ("^(concat v w).u a", "^vw . u <x>", "a"),
        ("^v 1 2 ^w 1", "^{<x> << v w >>} 1 2", "v"),
        ("^v 1 2 ^w 1", "^{<x> << v w >>} 1 -^<x> 1 2", "w"),
        ("^v.w.u a", "^v.{<x> <> u}.<< t u >> a", "w"),
        ("^operator p >, q = r", "^operator <x> +", ""),
        ("^operator p + >, q", "^operator <x> +", "p q"),
        ("^operator p + > q", "^operator <x> +", "p"),
    ],
)
def test_what_an_action_makes_is_matched(written, action, condition, words):
    rules = f"""sp {{make {WHEN} --> (<s> {action})}}
    sp {{show (state <s> {condition}) --> (write <x> | |)}}"""
    assert sorted(written(rules)) == words.split()


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (":o-support :i-support", ":i-support"),
        (":i-support :o-support", ":o-support"),
        (":chunk :default", ":default"),
    ],
)
def test_of_two_rival_flags_the_last_holds(load, flags, kept):
    printed = load(f"sp {{a {flags} {WHEN} --> (<s> ^v 1)}}").command("print a")
    assert [word for word in printed.split() if word[0] == ":"] == [kept]


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        (f"{WHEN} --> (<s> ^v [a b])", "belong in gp"),
        (f"{WHEN} --> (write it's)", "between bars"),
        ("(impasse <s> ^type state) --> (halt)", "never matches"),
    ],
)
def test_a_form_that_is_probably_a_slip_loads_with_a_warning(agent, rule, says):
    assert says in agent.command(f"sp {{a {rule}}}")
    assert agent.command("print --all") == "a"
