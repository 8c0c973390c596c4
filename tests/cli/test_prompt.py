"""The shell at a terminal."""

import os
import sys
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import soarlike
from soarlike.cli.completion import CommandCompleter
from soarlike.commands.interpreter import execute
from soarlike.commands.session import Session
from soarlike.errors import Source
from soarlike.kernel.cycle import Kernel

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
# The prompt turns bracketed paste on when it starts to read, and off when it has an entry.
READY, TAKEN = "\x1b[?2004h", "\x1b[?2004l"
GREET = "sp {greet*world\r(state <s> ^superstate nil)\r-->\r\t(write hello 1)}"


class Terminal:
    def __init__(self, folder, data):
        environment = {
            **os.environ,
            "PYTHONPATH": str(Path(soarlike.__file__).resolve().parent.parent),
            "HOME": str(data),
            "XDG_DATA_HOME": "",
            "TERM": "xterm",
            "PROMPT_TOOLKIT_NO_CPR": "1",
        }
        arguments = ["-m", "soarlike", "shell"]
        self.child = pexpect.spawn(
            sys.executable, arguments, cwd=folder, env=environment, encoding="utf-8", timeout=60
        )
        self.greeting = self.answer()

    def answer(self):
        self.child.expect_exact(READY)
        return self.child.before

    def start(self, keys):
        self.child.send(keys)
        self.child.expect_exact(TAKEN)

    def type(self, keys):
        """Press keys that end one entry, and return what the shell prints before it asks again."""
        self.start(keys)
        return self.answer()

    def status(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def terminal(data=tmp_path / "home"):
        opened.append(Terminal(tmp_path, data))
        return opened[-1]

    yield terminal
    for it in opened:
        it.child.close(force=True)


def test_a_rule_over_several_lines_is_one_entry_of_a_history_that_is_kept(terminal):
    first = terminal()
    first.type(GREET + "\r")
    first.start(CTRL_D)
    assert first.status() == 0
    second = terminal()
    second.child.expect_exact("soar>")
    second.child.send(UP)
    second.child.expect_exact("greet*world")
    second.type("\r")
    assert "hello1" in second.type("run 1\r")


def test_pasted_commands_run_in_turn_until_exit(terminal):
    shell = terminal()
    shell.start(f"\x1b[200~{GREET}\r\nnonsense\rrun 1\rexit\recho later\r\x1b[201~\r")
    assert shell.status() == 0
    assert "<input>:5:1" in shell.child.before
    assert "hello1" in shell.child.before
    assert "later" not in shell.child.before


def test_ctrl_c_clears_the_line_and_tab_completes(terminal):
    shell = terminal()
    shell.type(GREET + "\r")
    shell.type("sp {unfinished\r(state" + CTRL_C)
    shell.child.send("print gre\t")
    shell.child.expect_exact("et*world")
    assert "(write hello 1)" in shell.type("\r")
    shell.start("quit\r")
    assert shell.status() == 0


@pytest.mark.parametrize("action", ["", "(wait 600000)"])
def test_ctrl_c_stops_a_run_and_the_file_that_began_it_and_keeps_the_agent(
    terminal, tmp_path, action
):
    (tmp_path / "endless.soar").write_text(f"""soar wait-snc on; trace 0
    sp {{a (state <s> ^superstate nil) --> (<s> ^kept yes) (write begun (crlf)) {action}}}
    run
    run""")
    shell = terminal()
    shell.start("source endless.soar\r")
    shell.child.expect_exact("begun")
    shell.child.send(CTRL_C)
    assert "Interrupt received" in shell.answer()
    assert "^kept yes" in shell.type("print S1\r")
    assert "error" not in shell.type("run 1\r")


def test_ctrl_c_stops_a_file_that_is_loading_and_keeps_the_agent(terminal, tmp_path):
    values = f"[{' '.join(map(str, range(1000)))}]"
    rule = f"gp {{a (state <s> ^a {values} ^b {values}) --> (halt)}}"
    (tmp_path / "long.soar").write_text(f"soar max-gp 1000000; echo begun\n{rule}\necho ended")
    shell = terminal()
    shell.start("source long.soar\r")
    shell.child.expect_exact("begun")
    shell.child.send(CTRL_C)
    answer = shell.answer()
    assert ("Ctrl-C has stopped" in answer, "ended" in answer) == (True, False)
    assert "error" not in shell.type("run 1\r")


def test_the_shell_works_where_no_history_can_be_kept(terminal, tmp_path):
    (tmp_path / "file").touch()
    shell = terminal(tmp_path / "file")
    assert "history will not be kept" in shell.greeting
    assert "1 decisions" in shell.type("run 1; stats\r")


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("prin", ["print"]),
        ("echo a; exi", ["exit"]),
        ("min", ["mine"]),
        ("help pref", ["preferences"]),
        ("production fi", ["find", "firing-counts"]),
        ("soar max-goal", ["max-goal-depth"]),
        ("soar wait-snc ", ["off", "on"]),
        ("soar max-goal-depth ", []),
        ("rl --set learning-r", ["learning-rate"]),
        ("run 3 --el", ["--elaboration"]),
        ("chunk alw", ["always"]),
        ("excise --chu", ["--chunks"]),
        ("mine jug*", ["jug*empty", "jug*fill"]),
        ("matches jug*f", ["jug*fill"]),
        ("run jug", []),
        ("sp jug", []),
        ("source taxi-f", ["taxi-flat"]),
        ("source my", ['"my agent.soar"', "myriad/"]),
        ('source "my a', ['"my agent.soar"']),
        ("source myriad/", ["myriad/part.soar"]),
        ("cd my", ["myriad/"]),
        ("nonsense ", []),
    ],
)
def test_completion_offers_what_the_command_takes(tmp_path, typed, offers):
    (tmp_path / "myriad").mkdir()
    (tmp_path / "myriad" / "part.soar").touch()
    (tmp_path / "my agent.soar").touch()
    session = Session(Kernel(0), execute)
    setup = f"""cd "{tmp_path}"; alias mine p --full
    sp {{jug*fill (state <s> ^a) --> (halt)}}; sp {{jug*empty (state <s> ^b) --> (halt)}}"""
    execute(session, Source("test", setup))
    found = CommandCompleter(session, ["exit"]).get_completions(Document(typed), CompleteEvent())
    assert sorted(it.text for it in found) == offers
