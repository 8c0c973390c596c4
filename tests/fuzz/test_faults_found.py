"""A small case of each fault that fuzzing has found."""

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
