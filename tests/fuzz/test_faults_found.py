"""A small case of each fault that fuzzing has found."""

import copy
import gzip
import json

import pytest

import soarlike
from soarlike.check import check
from soarlike.tools.formatter import format_text

BODY = "{a (state <s> ^type state) --> (halt)}"


@pytest.mark.parametrize("text", ["a\rb", "a\r", "\r\n", "a\\\r\\\n\r\r\n|"])
def test_a_carriage_return_in_a_constant_survives_export(load, cli, tmp_path, text):
    spelled = "".join("\\" + it for it in text)
    agent = load(f'sp {{a "{spelled}" (state <s> ^io.output-link <o>) --> (<o> ^say |{spelled}|)}}')
    exported = agent.export(tmp_path / "it.soar")
    (tmp_path / "windows.soar").write_bytes(format_text(exported).replace("\n", "\r\n").encode())
    for name in "it.soar", "windows.soar":
        again = soarlike.Agent(0)
        again.source(tmp_path / name)
        assert again.export() == exported
        assert again.step({}) == {"say": text}
    cli("shell", stdin=exported + "save agent piped.soar\n")
    assert (tmp_path / "piped.soar").read_bytes() == exported.encode()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((f"{it} {BODY}", f"a rule starts with sp, not {it}") for it in ["ps", "s", "p", "SP"]),
        (f"spp {BODY}", "a rule starts with sp, not spp"),
        (f"gpp {BODY}", "a rule starts with gp, not gpp"),
        (BODY, "a rule starts with sp"),
    ],
)
def test_a_mistyped_sp_is_named(agent, tmp_path, text, message):
    with pytest.raises(soarlike.RuleError) as caught:
        agent.command(text)
    assert (caught.value.message, caught.value.place.line) == (message, 1)
    (tmp_path / "it.soar").write_text(text)
    assert message in [it.message for it in check(tmp_path / "it.soar").findings]


def test_a_rule_may_still_be_echoed_or_timed(agent):
    assert agent.command(f"echo {BODY}") == BODY[1:-1]
    agent.command(f"time sp {BODY}")
    assert agent.command("print --all") == "a"


@pytest.mark.parametrize("name", ["~nobody-by-this-name/a", "x" * 5000, "a\\u0000"])
def test_an_experiment_with_an_odd_path_for_its_agent_is_refused(tmp_path, name):
    (tmp_path / "it.toml").write_text(f'agent = "{name}"\nepisodes = 1\n[arms.a]')
    with pytest.raises(soarlike.CommandError, match="in the arm a"):
        soarlike.run_experiment(tmp_path / "it.toml", out=tmp_path / "out")


def test_text_that_is_no_unicode_can_still_be_written(agent, tmp_path):
    agent.command(f'cd "{tmp_path}"; clog log; echo \ud800; ctf echoed echo \ud800')
    assert (tmp_path / "echoed").read_text() == "\\ud800\n"


def test_a_colour_code_in_pddl_is_named(tmp_path):
    (tmp_path / "it.pddl").write_text("\x1b[32m(define (problem a))")
    with pytest.raises(soarlike.PddlError, match=r"(?s)U\+001B.*colour code"):
        soarlike.plan("blocks", tmp_path / "it.pddl")


def test_an_agent_with_a_rule_that_is_linked_to_no_state_can_be_saved(load):
    rules = "sp {a (<x> ^name it) --> (write found)}", "sp {b (<x> ^operator <o> +) --> (halt)}"
    agent = copy.deepcopy(load(*rules))
    assert "found" in agent.command("wm add I2 ^name it; run 1")


def test_a_rule_with_every_kind_of_test_can_be_saved(load):
    tests = "<> 1 < 2 <= 3 > 4 >= 5 <=> 6 @ <s> !@ <s> @+ @- << a b >>"
    agent = load(f"sp {{a (state <s> ^a {{<a> {tests}}}) --> (halt)}}; pwatch a")
    assert copy.deepcopy(agent).export() == agent.export()


def test_the_checker_ends_on_a_rule_that_copies_a_subject_linked_to_nothing(tmp_path):
    conditions = "(state <s> ^superstate.operator <name>) (<door> ^name <name>)"
    actions = "(<s> ^operator <o> +) (<o> ^name leave ^door <door>)"
    (tmp_path / "it.soar").write_text(f"sp {{a {conditions} --> {actions}}}")
    assert "unlinked" in [it.code for it in check(tmp_path / "it.soar").findings]


def test_a_finding_in_a_later_rule_of_a_gp_points_at_its_list(tmp_path):
    (tmp_path / "it.soar").write_text("gp {a (state <s> ^[type superstate lost] <x>) --> (halt)}")
    (finding,) = check(tmp_path / "it.soar").findings
    assert (finding.rule, finding.place.column) == ("a*3", 18)


def part(name, **changes):
    return lambda it: it["parts"][name].update(changes)


def first(table, **changes):
    return lambda it: it[table][1]["has"].update(changes)


def shared_negations(document):
    """Sixty entries that stand for 2**60 conditions."""
    syntax = document["syntax"]
    inner = next(number for number, it in enumerate(syntax) if it[0] == "Element")
    for _ in range(60):
        syntax.append(["Negation", [{"syntax": inner}] * 2])
        inner = len(syntax) - 1


@pytest.mark.parametrize(
    "spoil",
    [
        part("cycle", phase=7),
        part("chunker", counts={"dict": []}),
        lambda it: it["rule"][0].__setitem__(6, "much"),
        lambda it: (part("cycle", phase=0)(it), part("elaborator", paused_after=1)(it)),
        part("commands", aliases={"dict": [["p", {"list": []}]]}),
        part("commands", aliases={"dict": [["p", 1]]}),
        part("goal 1", results={"list": [None]}),
        part("goal 1", state={"identifier": 0}),
        part("goal 1 experience", caller=9),
        part("thread", children={"list": ["nobody"]}),
        part("updater", depth=2**40),
        first("preference", clone={"preference": 1}),
        first("instantiation", level=2**40),
        first("identifier", anchor={"element": 0}, is_state=True),
        lambda it: it["element"][1]["preferences"].extend(it["element"][1]["preferences"]),
        lambda it: it["identifier"][1]["links"].clear(),
        lambda it: it["rule"][0][2].append("surplus"),
        shared_negations,
    ],
)
def test_a_saved_agent_that_no_agent_could_be_is_refused(agent, tmp_path, spoil):
    agent.command(f"sp {BODY.replace('(halt)', '(<s> ^a.b 1)')}; run 2")
    agent.save(path := tmp_path / "it.agent")
    soarlike.Agent.load(path)
    header, _, packed = path.read_bytes().partition(b"\n")
    document = json.loads(gzip.decompress(packed))
    spoil(document)
    path.write_bytes(header + b"\n" + gzip.compress(json.dumps(document).encode()))
    with pytest.raises(soarlike.SavedAgentError, match="damaged"):
        soarlike.Agent.load(path)
