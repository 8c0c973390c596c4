"""Commands that write files and move among folders."""

import os

import pytest

from soarlike import CommandError

STATE = """print --all --full; rl; soar; decide; maxq; chunk; chunk singleton
goal; world; multi-attributes"""


def test_a_saved_agent_loads_as_the_same_agent(load, jugs_rules, folder):
    agent = load(
        jugs_rules,
        r'sp {|odd } name| "a \" {" :o-support (state <s> ^|a;b| |#}|) --> (write |x\|y|)}',
        "rl -s learning on; rl -s discount-rate 0.123456789; waitsnc --on; multi-attributes jug 2",
        "inds -b -t 3 -a on -p epsilon linear -r epsilon linear 0.01; numeric-indifferent-mode -a",
        "chunk only; chunk max-dupes 7; chunk singleton state jug any; run 4",
    )
    agent.command("save agent saved.soar")
    assert load("source saved.soar").command(STATE) == agent.command(STATE)


def test_a_saved_agent_keeps_its_goals(load, folder):
    agent = load("source taxi-maxq", "save agent saved.soar")
    assert load("source saved.soar").command(STATE) == agent.command(STATE)


def test_save_chunks_writes_only_chunks(load, jugs_rules, folder):
    load(jugs_rules, "sp {learned :chunk (state <s> ^a) --> (<s> ^b 1)}", "save chunks c.soar")
    assert load("source c.soar").command("print --all") == "learned"


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(jugs, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (folder / "a.soar").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CommandError, match="No space"):
        jugs.command("save agent a.soar")
    assert [it.read_text() for it in folder.iterdir()] == ["old"]


@pytest.mark.parametrize("command", ["save agent {}", "clog {}", "ctf {} stats"])
@pytest.mark.parametrize("path", ["missing/x", ".", "x" * 5000 + "/x"], ids=len)
def test_a_file_that_cannot_be_written_is_an_error(agent, folder, command, path):
    with pytest.raises(CommandError):
        agent.command(command.format(path))


def test_the_log_holds_commands_output_and_errors_until_it_is_closed(agent, folder):
    assert agent.command("output log run.txt; echo {a  b}; clog --add note") == "a  b"
    with pytest.raises(CommandError):
        agent.command("nonsense")
    agent.command("clog -c; echo unseen; clog -A run.txt; echo again")
    lines = (folder / "run.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith(" ")] == [
        "soar> echo {a  b}",
        "a  b",
        "soar> clog --add note",
        "note",
        "soar> nonsense",
        "error: soarlike has no command nonsense",
        "soar> clog -c",
        "soar> echo again",
        "again",
    ]


def test_the_log_gets_a_run_that_no_one_else_hears(load, folder):
    load("sp {a (state <s> ^superstate nil) --> (write hello)}; output log run.txt").run(1)
    assert (folder / "run.txt").read_text() == "hello\n"


def test_a_command_goes_to_a_file_instead_of_the_screen(jugs, folder):
    assert jugs.command("ctf out.txt echo one; command-to-file -a out.txt print -D") == ""
    assert (folder / "out.txt").read_text() == "one\nnever\n"


def test_folders_are_shown_and_listed(agent, folder):
    (folder / "a" / "b").mkdir(parents=True)
    (folder / "a" / "c.soar").touch()
    here = os.getcwd()
    below = os.path.join(here, "a")
    shown = agent.command("pushd a; pwd; dirs; ls; cd; pwd").splitlines()
    assert shown == [below, f"{below} {here}", "[b]", "c.soar", here]


def test_source_counts_rules_when_asked(agent, folder):
    (folder / "part.soar").write_text("sp {a (state <s> ^a) --> (<s> ^b 1)}")
    (folder / "all.soar").write_text("source part.soar\nsp {b (state <s> ^b) --> (<s> ^c 1)}")
    assert agent.command("source all.soar --all").splitlines() == [
        "part.soar: 1 production sourced.",
        "all.soar: 2 productions sourced.",
        "Total: 2 productions sourced.",
    ]
    assert agent.command("source -v part.soar").splitlines() == [
        "Total: 1 production sourced. 1 production excised.",
        "Excised productions:",
        "\ta",
    ]
