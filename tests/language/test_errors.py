"""A rule that cannot be read gives its place and a hint."""

import re

import pytest

from soarlike import RuleError, SoarlikeError


# The @ marks where the error should point.
@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("sp {a (state <s> ^fuel < @<limit>) --> (<s> ^low yes)}", "nothing binds <limit>"),
        ("sp {a (state <s> ^n <n>) -->\n (<s> ^next (@<n> + 1))}", "(+ <n> 1)"),
        ("sp {a\n  @(state <s> ^superstate nil\n-->\n (<s> ^a 1)}", "("),
        ("sp {a (state <s> ^x 1) --> (<s> ^y (@sqrt 4 5))}", "takes 1"),
        ("sp {a (state <s> ^x 1) --> (@+ 1 2)}", "cannot be an action"),
        ("sp {a (state <s> ^x 1) --> (<s> ^y (@halt))}", "gives no value"),
        ("sp {a @:o-suport (state <s> ^x 1) --> (<s> ^y 1)}", ":o-support"),
        ("sp {a (state <s> ^x 1) --> (@<t> ^y 1)}", "<t>"),
        ("sp {a (state <s> @x 1) --> (<s> ^y 1)}", "^"),
        ("sp {a (state <s> ^x << a @<b> >>) --> (<s> ^y 1)}", "constant"),
        ("sp {a (state <s> ^n <n>) --> (<s> ^y (@<n> * (+ <n> 1)))}", "(* <n> (...))"),
        ("sp {a (state <s> ^n <n>) --> (<s> ^y (@(+ <n> 1) / 2))}", "(/ (...) 2)"),
        ("sp {@(state <s> ^x 1) --> (halt)}", "name comes first"),
        ("sp {my @rule (state <s> ^x 1) --> (halt)}", "one word"),
        ("sp {a @--> (halt)}", "needs a condition"),
        ("sp {@}", "empty"),
        ("@sp\n{a (state <s> ^x 1) --> (halt)}", "same line"),
        ("sp {a (state <s> ^x 1) @-> (halt)}", "no arrow"),
        ("sp {a (state <s> ^x 1) --> (halt) @--> (halt)}", "one arrow"),
        ("sp {a (state <s> ^x 1)@) --> (halt)}", "closes nothing"),
        ("sp {a (goal @<s> ^x 1) --> (halt)}", "word state"),
        ("sp {a (state @s ^x 1) --> (halt)}", "variable"),
        ("sp {a (state <s> ^x 1@, 2) --> (halt)}", "Commas"),
        ("sp {a (state <s> ^x 1 @-) --> (halt)}", "-^done"),
        ("sp {a (state <s> ^x @!= 1) --> (halt)}", "<>"),
        ("sp {a (state <s> ^operator @+) --> (halt)}", "<o> +"),
        ("sp {a (state <s> ^x <<a b @>>) --> (halt)}", "spaces"),
        ("sp {a (state <s> ^x <y>@.z) --> (halt)}", "another condition"),
        ("sp {@a -(state <s> ^x 1) --> (halt)}", "not negated"),
        ('sp {a (state <s> ^x 1) --> (write @"a b")}', "between bars"),
        ("sp {a (state <s> ^x 1) --> (write <s>@.)}", "full stop"),
        ("sp {a (state <s> ^x 1) --> (<s> ^y 1 + @&)}", "parallel"),
        ("sp {a (state <s> ^x 1) --> (<s> ^y 1 @> 2)}", "only operators"),
        ("sp {a (state <s> ^x 1) --> (<s> @-^y 1)}", "removes"),
        ("sp {a (state <s> ^x 1) --> (<s> ^y (@^z 1))}", "structured"),
        ("sp {a (state <s> ^x 1) --> (@state <s> ^y 1)}", "variable alone"),
        ("sp {a (state <s> ^x 1) --> (s @^y 1)}", "angle brackets"),
        ("sp @{a (state <s> ^x 1) --> (halt) # done }", "comment"),
        ("sp {a (state <s> ^x 1) --> (write @|done)}", "Add the matching |"),
        ('sp {a @"notes (state <s> ^x 1) --> (halt)}', 'Add the matching "'),
        ('sp "a (state <s> ^x 1) --> (write @|done)"', "never closed"),
        ("gp {a (state <s> ^x @[1 2) --> (halt)}", "no partner"),
        ("gp {a (state <s> ^x @[]) --> (halt)}", "empty"),
        ("sp {a (state <s> ^x @1.0e300) --> (<s> ^y 1)}", "large"),
        ("sp @{a (state <s> ^x 1) --> (<s> ^y 1)", "clos"),
        ("gp @(a (state <s> ^x [1 2]) --> (<s> ^y 1))", "braces"),
    ],
)
def test_an_error_gives_file_line_column_and_advice(agent, tmp_path, text, says):
    before = "# heading\n" + text.partition("@")[0]
    (tmp_path / "bad.soar").write_text("# heading\n" + text.replace("@", ""))
    with pytest.raises(RuleError) as caught:
        agent.source(tmp_path / "bad.soar")
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert says in caught.value.message + caught.value.hint
    assert str(caught.value.place).endswith(f"bad.soar:{line}:{column}")
    assert caught.value.hint


TWO_ERRORS = """\
sp {zeroth (state <s> ^a 1) --> (<s> ^b 2)}
sp {first
   (state <s> ^superstate nil
-->
   (<s> ^a 1)}
sp {second (state <s> ^a 1) --> (<s> ^b 2)}
sp {third (state <s> ^b 2) (write |done|)}
"""


def test_one_exception_lists_all_errors_and_only_earlier_commands_take_effect(agent):
    with pytest.raises(SoarlikeError, match=r"(?s):3:4\n.*:7:\d+\n.*-->"):
        agent.command(TWO_ERRORS)
    assert agent.command("print --all").split() == ["zeroth"]


def places(agent, path):
    with pytest.raises(RuleError) as caught:
        agent.source(path)
    return re.findall(r"^  .*?(\w+\.soar:\d+:\d+)$", str(caught.value), re.M)


@pytest.mark.parametrize(
    ("fault", "column"),
    [
        ("sp {b (state <s> ^x 1) --> (write |text|)", 4),
        ("sp {b (state <s> ^x {<x> > 1) --> (write |text|)}", 4),
        ("sp {b (state <s> ^x 1) --> (write |text)}", 35),
        ('sp {b "notes (state <s> ^x 1) --> (halt)}', 7),
    ],
    ids=["brace", "inner brace", "bar", "quote"],
)
@pytest.mark.parametrize("last", ["(write |text|)", "(write |text| ^)}"])
def test_a_mark_that_is_never_closed_hides_no_later_error(agent, tmp_path, fault, column, last):
    (tmp_path / "bad.soar").write_text(f"""sp {{a (state <s> ^x 1) --> (write |fine|)}}
{fault}
sp {{c "notes" (state <s> ^x 2) --> (write |fine|)}}
sp {{d (state <s> ^x 3) --> {last}
""")
    first, second = places(agent, tmp_path / "bad.soar")
    assert first == f"bad.soar:2:{column}"
    assert second.startswith("bad.soar:4:")
    assert agent.command("print --all") == "a"


def test_two_forgotten_bars_earn_a_warning(agent):
    rules = "sp {a (state <s> ^x) --> (write |one)}\nsp {b (state <s> ^y) --> (write |two)}"
    assert "runs on into the rules below\n  <command>:1:33" in agent.command(rules)


def test_errors_in_a_sourced_file_come_with_those_of_the_file_that_sources_it(agent, tmp_path):
    (tmp_path / "part.soar").write_text(TWO_ERRORS)
    (tmp_path / "main.soar").write_text("source part.soar\nsp {last (state <s> ^a) --> (<s>)}")
    found = places(agent, tmp_path / "main.soar")
    assert found == ["part.soar:3:4", "part.soar:7:28", "main.soar:2:33"]


def test_several_unreadable_rules_are_a_rule_error_as_one_is(agent):
    with pytest.raises(RuleError):
        agent.command(TWO_ERRORS)


def test_every_error_is_listed_however_many(agent):
    with pytest.raises(SoarlikeError) as caught:
        agent.command("sp {a (state <s> ^x 1)}\n" * 30)
    assert str(caught.value).count("<command>:") == 30


def test_a_faulty_rule_does_not_replace_the_one_of_its_name(load):
    agent = load("sp {a (state <s> ^io.output-link <o>) --> (<o> ^old yes)}")
    with pytest.raises(RuleError):
        agent.command("sp {a (state <s> ^x 1) --> (<s> ^y (halt))}")
    assert agent.step({}) == {"old": "yes"}


def nested_sum(depth):
    calls = depth - 1
    return f"sp {{a (state <s> ^superstate nil) --> (write {'(+ 1 ' * calls}0{')' * calls})}}"


def nested_negation(depth):
    negations = "-{" * (depth - 1) + "(<s> ^x)" + "}" * (depth - 1)
    return f"sp {{a (state <s> ^type) {negations} --> (write 49)}}"


def nested_value(depth):
    inner = "^self (" * (depth - 1) + "^type" + ")" * (depth - 1)
    return f"""sp {{a (state <s> {inner}) --> (write 49)}}
    sp {{b (state <s> ^type) --> (<s> ^self <s>)}}"""


@pytest.mark.parametrize("rule", [nested_sum, nested_negation, nested_value])
def test_brackets_nest_50_deep(written, rule):
    assert written(rule(50)) == ["49"]
    with pytest.raises(RuleError, match="50"):
        written(rule(51))


def test_a_rule_tests_250_attributes(written):
    def rules(count):
        elements = " ".join(f"^at{n} {n}" for n in range(count))
        return f"""sp {{a (state <s> ^type) --> (<s> {elements})}}
        sp {{b (state <s> {elements}) --> (write all)}}"""

    assert written(rules(250)) == ["all"]
    with pytest.raises(RuleError, match="250"):
        written(rules(251))


def test_any_one_missing_character_gives_a_rule_or_a_proper_error(agent):
    rule = """sp {a "d" :o-support (state <s> ^j.k <j> -^d) (<j> ^c {<c> < 1.5} ^e << a |b| >>)
    -{(<s> ^t (^u <> <c>))} --> (<s> ^operator <o> + = 2) (<o> ^n (- <c> 1))}"""
    refused = 0
    for at in range(len(rule)):
        try:
            agent.command(rule[:at] + rule[at + 1 :])
        except SoarlikeError as error:
            refused += error.place is not None
        else:
            agent.command("print --all --full")
    assert refused > len(rule) / 3


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("(state <s> ^x 1) (<t> ^y 1) --> (<s> ^y 1)", "<t>"),
        ("(<s> ^superstate nil) --> (<s> ^y 1)", "state"),
        ("(state <s> ^x 1) --> (<s> ^operater <o> + >)", "operat"),
    ],
    ids=["unconnected condition", "no state", "preference for no operator"],
)
def test_a_rule_that_soar_warns_about_is_not_loaded_in_silence(agent, rule, says):
    try:
        printed = agent.command(f"sp {{a {rule}}}")
    except RuleError as error:
        printed = str(error)
    assert says in printed


def test_the_error_for_an_unclosed_brace_can_be_collected(python):
    program = """
import gc, soarlike
try:
    soarlike.Agent().command("echo {")
except soarlike.RuleError as error:
    print(error.message)
gc.collect()
"""
    done = python("-c", program)
    assert (done.returncode, done.stdout) == (0, "this { is never closed\n")


def test_a_long_rule_matches_a_new_state_in_one_go(written):
    tests = " ".join(f"-^at{n}" for n in range(245))
    assert written(f"sp {{b (state <s> ^type {tests}) --> (write all)}}; soar init") == ["all"]
