"""Each file in mistakes/ gives the result that its first line states."""

import re
from pathlib import Path

import pytest

from soarlike import RuleError
from soarlike.check import check

FOLDER = Path(__file__).parent / "mistakes"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("accents", "crème 水"),
        ("constant-then-variable", "amber"),
        ("dotted-constant", "map.txt"),
        ("double-negation", "some"),
        ("negation-before-binding", "2"),
        ("pasted-from-pdf", "wait \u2013 go"),
        ("windows/main", "loaded"),
    ],
)
def test_an_awkward_file_writes_what_its_author_meant(load, name, text):
    written = []
    agent = load(output=written.append)
    assert agent.source(FOLDER / f"{name}.soar") == ""
    agent.run(3)
    assert "".join(written).strip() == text


@pytest.mark.parametrize(
    ("name", "report"),
    [
        ("gp-round-brackets", r"a rule goes in braces\n.*:2:4\n"),
        ("infix-arithmetic", r".*\n.*:5:16\n.*\n.*\n  Write \(\+ <n> 1\)\.$"),
        ("unbound-comparison", r"nothing binds <limit>\n.*:3:23\n"),
        (
            "two-syntax-errors",
            r"(?s)this \( is never closed\n.*:3:4\n.*third has no arrow.*:7:28\n",
        ),
    ],
)
def test_a_faulty_file_is_refused_at_the_fault(agent, name, report):
    with pytest.raises(RuleError) as caught:
        agent.source(FOLDER / f"{name}.soar")
    assert re.match(report, str(caught.value))
    assert agent.command("print --all") == ""


def test_the_shell_goes_on_after_a_rule_in_round_brackets(cli):
    done = cli("shell", stdin=(FOLDER / "gp-round-brackets.soar").read_text() + "echo next\n")
    assert "<input>:2:4" in done.stderr
    assert done.stdout == "next\n"


def test_a_name_used_twice_replaces_the_rule_with_a_warning_that_gives_both_lines(agent):
    warning = agent.source(FOLDER / "same-name-twice.soar")
    assert re.findall(r"twice\.soar:(\d)", warning) == ["2", "3"]
    agent.run(1)
    assert re.findall(r"\^door|\^window", agent.command("print S1")) == ["^window"]


def test_a_template_keeps_to_one_rule_for_each_side_across_a_reload(load, values):
    first, second = load(), load()
    first.source(FOLDER / "template-duplicates.soar")
    first.run(40)
    second.source(FOLDER / "template-duplicates.soar")
    second.command(first.command("print --rl --full"))
    second.run(40)
    assert sorted(re.findall(r"\^side (\w+)", second.command("print --rl --full"))) == [
        "left",
        "right",
    ]
    assert values(first).keys() == values(second).keys()


def test_tiny_values_survive_an_export_bit_for_bit(agent, load):
    agent.source(FOLDER / "tiny-values.soar")
    again = load(agent.command("print --all --full")).command("print --all --full")
    assert sorted(map(float, re.findall(r"= ([^)\s]+)", again))) == [1.25e-9, 0.1234567890123456]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("attribute-typo", r"(?s)nothing creates \^temperture.*Did you mean \^temperature\?"),
        ("learning-left-off", "there are RL rules and rewards, but learning is off"),
        ("missing-indifferent", "(?s)no preference settles the tie.*Add = "),
        ("proposal-never-retracts", "applying paint changes nothing that its proposal tests"),
        ("reward-never-removed", r"coin\*apply\*take persists, and is counted at every later"),
    ],
)
def test_check_finds_a_silent_mistake(name, said):
    [finding] = check(FOLDER / f"{name}.soar").findings
    assert re.search(said, str(finding))


@pytest.mark.parametrize(
    ("name", "decisions", "question", "said"),
    [
        ("attribute-typo", 1, "why-not stove*propose*cool", r"fails at\s+\(<s> \^temperture high"),
        ("missing-indifferent", 1, "why", "(?s)way=left.*way=right.*=, .* would settle it"),
        ("proposal-never-retracts", 2, "why", "paint.* changes nothing that its proposal tests"),
    ],
)
def test_a_run_explains_a_silent_mistake(agent, name, decisions, question, said):
    agent.source(FOLDER / f"{name}.soar")
    agent.run(decisions)
    assert re.search(said, agent.command(question))
