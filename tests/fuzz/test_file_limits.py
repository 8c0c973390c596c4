"""Past a limit on files the answer is a refusal that names it, and Ctrl-C stops a load."""

import gzip
import os
import signal
from pathlib import Path

import pytest

import soarlike
from soarlike import CommandError, RuleError, SoarlikeError
from soarlike.check import check
from soarlike.lab.studies.reader import read_experiment
from soarlike.tools.formatter import format_text

posix = pytest.mark.skipif(os.name != "posix", reason="it needs devices, limits or timers")

HEADER = b"soarlike saved agent, format 1\n"
GREETING = "sp {greet (state <s> ^superstate nil) --> (write hello)}"
HUNDRED = "[" + " ".join(map(str, range(100))) + "]"
STUDY = 'agent = "cliff"\nepisodes = 1\n[arms.a]\n'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def errors_in(name):
    return " ".join(it.message for it in check(name).findings if it.severity == "error")


def goes_on(agent):
    return "hello" in agent.command(f"{GREETING}; run 1")


@pytest.fixture
def capped(python):
    """The command line, in a process that may take so many megabytes."""

    def capped(*arguments, megabytes=2048, before=""):
        limit = f"resource.setrlimit(resource.RLIMIT_AS, [{megabytes} << 20] * 2)"
        code = f"import os, resource; from soarlike.cli.main import main; {before}{limit}; main()"
        done = python("-c", code, *arguments, OPENBLAS_NUM_THREADS="1")
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout + done.stderr

    return capped


@posix
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("run huge.soar", "huge.soar is larger than 256 MB"),
        ("check huge.soar", "huge.soar is larger than 256 MB"),
        ("fmt huge.soar", "huge.soar is larger than 256 MB"),
        ("shell huge.agent", "huge.agent is larger than 256 MB"),
        ("run /dev/zero", "/dev/zero is a device"),
        ("plan blocks /dev/zero", "/dev/zero is larger than 32 MB"),
    ],
)
def test_a_huge_or_endless_file_is_refused(capped, command, words):
    for name in "huge.soar", "huge.agent":
        os.truncate(write(name, ""), 2**32)
    found = capped(*command.split())
    assert (found[0], words in found[1]) == (1, True), found


@posix
@pytest.mark.parametrize("command", ["shell", "fmt -"])
def test_endless_input_is_refused(capped, command):
    found = capped(*command.split(), before="os.dup2(os.open('/dev/zero', os.O_RDONLY), 0); ")
    assert (found[0], "MB" in found[1]) == (1, True), found


def test_a_command_on_the_pipe_that_never_closes_is_refused(cli):
    done = cli("shell", stdin="echo first\necho {" + "\n" * 100_001)
    assert (done.returncode, done.stdout) == (1, "first\n")
    assert "line 2 of the input goes on for more than 100,000 lines" in done.stderr


def test_a_saved_agent_that_unpacks_hugely_is_refused():
    Path("it.agent").write_bytes(HEADER + gzip.compress(b" " * 2**20) * 5000)
    with pytest.raises(soarlike.SavedAgentError, match=r"it\.agent, unpacked, is larger than 256"):
        soarlike.Agent.load("it.agent")


@posix
def test_a_file_within_its_limit_that_exhausts_memory_is_named(capped):
    Path("it.agent").write_bytes(HEADER + gzip.compress(b"[" + b"[]," * 10**7 + b"[]]", 1))
    refusal = "error: there is not enough memory for it.agent\n"
    assert capped("run", "it.agent", megabytes=300) == (1, refusal)


def test_files_that_fan_out_are_refused_by_name(agent):
    for level in range(60):
        write(f"{level}.soar", f"source {level + 1}\n" * 2)
    write("60.soar", "")
    with pytest.raises(CommandError, match=r"60\.soar is sourced more than 1,000 times"):
        agent.source("0")
    assert goes_on(agent)
    assert "is sourced more than 1,000 times" in errors_in("0.soar")


def test_the_deepest_rule_loads_from_the_deepest_file(python):
    for level in range(99):
        write(f"{level}.soar", f"source {level + 1}")
    write("99.soar", "sp {a (state <s>) --> (write " + "(+ 1 " * 47 + "1" + ")" * 48 + "}")
    for code in "Agent(0).source('0')", "check.check('0')":
        assert python("-c", f"import soarlike.check; soarlike.{code}").stderr == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gp {a (state <s> ^a " + "[0 1]" * 20 + ") -->}", "more than 1,000,000 rules"),
        ("gp {a (state <s> ^a " + "[0 1] " * 20_000 + ") -->}", "more than 1,000,000 rules"),
        ("sp {a (state <s>) --> (write " + "a " * 200_000 + ")}", "this rule is too long"),
        ("sp {a (state <s>)" + " -(state <s>)" * 200 + " -->}", "states and negations"),
        ("time " * 2000 + "stats", "120 deep"),
        ("echo " + "a " * 200_001, "more than 200,000 words"),
    ],
    ids=["gp", "lists", "words", "states", "time", "echo"],
)
def test_a_command_past_a_limit_is_refused_and_the_agent_goes_on(agent, text, words):
    write("it.soar", f"soar max-gp 99999999999\n{text}")
    with pytest.raises(SoarlikeError, match=words):
        agent.source("it.soar")
    assert goes_on(agent)
    assert words in errors_in("it.soar")


def test_only_the_first_errors_of_a_file_are_reported(agent):
    for read in agent.command, format_text:
        with pytest.raises(RuleError) as caught:
            read("sp {a}\n" * 500)
        assert str(caught.value).count("has no arrow") == 100


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("commands = " + "[" * 5000 + "]" * 5000, "nested more than 20 deep"),
        ("settings" + ".a" * 5000 + " = 1", "nested more than 20 deep"),
        ("settings" + '."a"' * 5000 + " = 1", "nested more than 20 deep"),
        ("runs = " + "9" * 5000, "too many digits"),
        ("runs = 1_000_001", "over 1,000,000 runs"),
        (f"grid = {{a = {list(range(300))}, b = {list(range(300))}}}", "over 1,000,000 runs"),
        (
            "sample = 9_999_999_999\n" + "".join(f"grid.a{it} = [1, 2]\n" for it in range(60)),
            "over 100,000 variants",
        ),
    ],
    ids=["lists", "dots", "quoted", "digits", "runs", "grid", "sample"],
)
def test_an_experiment_past_a_limit_is_refused(text, words):
    with pytest.raises(CommandError, match=words):
        read_experiment(write("it.toml", f"{text}\n{STUDY}"))


def test_a_large_experiment_file_is_refused():
    with pytest.raises(CommandError, match="larger than 1 MB"):
        read_experiment(write("it.toml", STUDY + "#" * 2**20))


def test_brackets_and_digits_in_an_experiments_text_are_no_nesting():
    title = "[" * 50 + "1" * 200
    assert read_experiment(write("it.toml", f'title = "{title}" # {title}\n{STUDY}')).title == title


def test_ctrl_c_stops_a_file_between_two_rules():
    agent = soarlike.Agent(0, warnings=lambda _: signal.raise_signal(signal.SIGINT))
    rule = "sp {%s (state <s> ^a %s) --> (halt)}\n"
    write("it.soar", rule % ("one", 1) + rule % ("doubtful", "2 '") + rule % ("three", 3))
    with pytest.raises(KeyboardInterrupt):
        agent.source("it.soar")
    assert agent.command("print --all").split() == ["one", "doubtful"]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert goes_on(agent)


@posix
@pytest.mark.parametrize("values", [f"{HUNDRED} ^b {HUNDRED} ^c {HUNDRED}", f"{HUNDRED}x" * 3])
def test_ctrl_c_stops_a_gp(agent, values):
    agent.command("soar max-gp 1000000")
    before = signal.signal(signal.SIGVTALRM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            agent.command(f"gp {{a (state <s> ^a {values}) --> (halt)}}")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    assert len(agent.command("print --all").split()) < 500_000
    assert goes_on(agent)
