"""The functions that actions call."""

import io
import math
import re

import pytest

from soarlike import RunError
from soarlike.errors import Place, Source
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.events import Observer
from soarlike.language.lexer import tokenize
from soarlike.language.reader import Reader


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
        ("(round-off 2.7 1)", 2),
        ("(round-off 1.29 0.1)", 1.2),
        ("(round-off 3.14159 0.01)", 3.14),
        ("(round-off-heading 273 10)", -90),
        ("(round-off-heading -180 10)", 180),
        ("(round-off-heading 526.432 0.5)", 166.5),
        ("(compute-heading 0 0.5 32.5 28)", 48),
        ("(compute-heading 0 0 1 1)", 44),
        ("(compute-heading 0 0 -1 1)", -45),
        ("(compute-heading 0 0 0 -1)", -179),
        ("(extrapolate-x-position 1 120 10 2)", 18),
        ("(extrapolate-y-position 1 120 10 2)", 11),
        ("(int (haversine 42.3 -83.7 51.5 -0.1))", 6081),
        ("(compute-dice-probability 2 6 1 ge)", 11 / 36),
        ("(compute-dice-probability 2 6 1 eq)", 10 / 36),
        ("(compute-dice-probability 2 6 1 lt)", 25 / 36),
        ("(compute-dice-probability 2 6 -1 ne)", 1.0),
        ("(compute-dice-probability 7 6 7 eq)", 0.0),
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
        "(extrapolate-x-position 0.5 0 1 1)",
        "(select-point-closest-to-vector 0 0 0 <s>)",
        "(compute-dice-probability 2 6 1 about)",
        "(compute-dice-probability 1000000000 6 1 eq)",
        "(from-st-xml |<a|)",
        "(accept)",
        "(float |1e999|)",
    ],
)
def test_a_failing_action_is_reported_and_skipped(load, call):
    agent = load(f"sp {{a (state <s> ^superstate nil) --> (<s> ^bad {call}) (<s> ^good yes)}}")
    with pytest.raises(RunError, match="a skips an action"):
        agent.run(1)
    assert "^good yes" in agent.command("print S1")
    assert "^bad" not in agent.command("print S1")


SETS = """sp {facts (state <s> ^superstate nil)
--> (<s> ^bag <bag> ^whole <w>) (<w> ^p 2 3 ^q 7)
    (<bag> ^n 1 2 4.5 word ^part <a> <b>) (<a> ^n 2 4 ^part <b>) (<b> ^n 4 6)}
"""


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("(sum <w>)", "12"),
        ("(product <w>)", "42"),
        ("(set-count <bag> n)", "4"),
        ("(set-sum <bag> n)", "7.500000"),
        ("(set-multiply <bag> n)", "9.000000"),
        ("(set-min <bag> n)", "1.000000"),
        ("(set-max <bag> n)", "4.500000"),
        ("(set-range <bag> n)", "3.500000"),
        ("(set-mean <bag> n)", "2.500000"),
        ("(set-count <bag> part n)", "4"),
        ("(set-stdev <bag> part n)", "1.414214"),
        ("(set-sum <bag> part part n)", "10.000000"),
        ("(set-count <bag> n n)", "0"),
        ("(set-count <bag>)", "0"),
        ("(set-mean <bag> part)", "NaN"),
    ],
)
def test_a_set_function_follows_its_path(written, call, result):
    rule = f"sp {{a (state <s> ^bag <bag> ^whole <w>) --> (write {call})}}"
    assert written(SETS + rule) == [result]


def test_a_set_function_sees_the_input(evaluate):
    assert evaluate("(set-max <in> sensor range)", sensor={"range": 4}) == 4.0


@pytest.mark.parametrize(("heading", "point"), [(120, "down"), (350, "up"), (-100, "left")])
def test_the_point_closest_to_a_heading_has_north_towards_lesser_y(written, heading, point):
    rules = f"""sp {{a (state <s> ^type) --> (<s> ^points <p>) (<p> ^point <a> <b> <c>)
    (<a> ^x 6 ^y 6 ^id down) (<b> ^x 1 ^y -5 ^id up) (<c> ^x -5 ^y 1 ^id left)}}
    sp {{b (state <s> ^points <p>)
    --> (write (select-point-closest-to-vector 1 1 {heading} <p>))}}"""
    assert written(rules) == [point]


def test_xml_becomes_a_structure_with_types_and_links(written):
    xml = """<top><first link="it"/><n type="integer" value="3"/>
    <second link-id="it"><x type="double">1.5</x><name>a b</name></second></top>"""
    rules = f"""sp {{a (state <s> ^type) --> (<s> ^read (from-st-xml |{xml}|))}}
    sp {{b (state <s> ^read <r>) (<r> ^n 3 ^first <f> ^second <f>) (<f> ^x 1.5 ^name <name>)
    --> (write <name>)}}"""
    assert written(rules) == ["a", "b"]


@pytest.mark.parametrize(("call", "text"), [("deep-copy", "not id"), ("set-sum", "ERROR")])
def test_a_constant_in_place_of_a_structure_gives_soars_text_and_a_warning(load, call, text):
    warnings = []
    rule = f"sp {{a (state <s> ^io.output-link <o>) --> (<o> ^said ({call} 12))}}"
    assert text in load(rule, warnings=warnings.append).step({})["said"]
    assert "12" in "".join(warnings)


def test_accept_reads_the_first_word_of_a_line(evaluate, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n 12 apples\nyes\n"))
    assert [evaluate("(accept)"), evaluate("(accept)")] == [12, "yes"]


@pytest.mark.parametrize(("level", "shown"), [(0, ""), (1, "1"), (2, "12")])
def test_trace_writes_up_to_the_trace_level(load, level, shown):
    agent = load("sp {a (state <s> ^superstate nil) --> (trace 1 |#1|) (trace 2 |#2|) (count x)}")
    assert "".join(re.findall(r"#(\d)", agent.command(f"trace {level}; run 1"))) == shown


def read(actions):
    text = f"a (state <s> ^superstate nil) --> {actions}"
    source = Source("test", text)
    return Reader().read(tokenize(source, 0, len(text)), Place(source, 0, len(text)))


def test_cmd_and_log_go_to_the_observer():
    heard = []

    class Listener(Observer):
        def commanded(self, words):
            heard.append(words)
            return "printed"

        def logged(self, channel, text):
            heard.append((channel, text))

    kernel = Kernel(0)
    kernel.events.observer = Listener()
    kernel.rules.add(read("(log 3 it- (cmd print -d 2 <s>)) (cmd stats)"))
    kernel.run(1)
    assert heard == [["print", "-d", "2", "S1"], (3, "it-printed"), ["stats"]]


@pytest.mark.parametrize(
    ("action", "says"),
    [
        ("(<s> ^n (@ <s>))", "semantic memory"),
        ("(link-stm-to-ltm <s> 1)", "semantic memory"),
        ("(exec beep 1)", "calls beep"),
        ("(beep 1)", "calls beep"),
        ("(log 0 text)", "1 to 100"),
    ],
)
def test_a_call_that_cannot_be_made_loads_and_is_an_error_when_used(load, action, says):
    agent = load(f"sp {{a (state <s> ^superstate nil) --> {action}}}")
    with pytest.raises(RunError, match=says):
        agent.run(1)


def test_a_host_function_has_the_value_that_soar_gives_without_a_host(load):
    agent = load("sp {a (state <s> ^superstate nil) --> (<s> ^n (beep 1))}")
    with pytest.raises(RunError):
        agent.run(1)
    assert "registered to implement rhs function beep|" in agent.command("print S1")


@pytest.mark.parametrize(
    ("call", "says"), [("(sqr 4)", "Did you mean sqrt?"), ("(rand-int 1 6)", "takes 0 or 1")]
)
def test_a_doubtful_call_earns_a_warning_with_its_place(agent, call, says):
    warning = agent.command(f"sp {{a (state <s> ^type) --> (<s> ^n {call})}}")
    assert says in warning
    assert "<command>:1:38" in warning
