"""The shell on a pipe."""

import pytest

from soarlike.cli import gathering

HELLO = "sp {a (state <s> ^superstate nil) --> (write |crème 水|) (halt)}"


def test_the_shell_reads_rules_over_several_lines_until_exit(cli):
    done = cli("shell", stdin=HELLO.replace(" -->", "\n-->\n") + "\nrun\nexit\necho more\n")
    assert (done.returncode, done.stdout) == (0, "crème 水\nThis Agent halted.\n")


def test_the_shell_goes_on_after_an_error_and_ends_with_status_1(cli):
    done = cli("shell", stdin="echo a\ngp (x (state <s> ^a [1 2]) --> (halt))\necho b\n")
    assert (done.returncode, done.stdout) == (1, "a\nb\n")
    assert "<input>:2:" in done.stderr


def test_the_shell_reports_a_rule_that_is_never_closed(cli):
    done = cli("shell", stdin="sp {a (state <s> ^x)\n")
    assert (done.returncode, done.stderr[:6]) == (1, "error:")


@pytest.mark.parametrize("leaving", ["echo a; quit; echo b", "echo a\n  exit ;# done"])
def test_the_shell_leaves_where_it_is_told_to(cli, leaving):
    done = cli("shell", stdin=leaving + "\necho c\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, "a\n", "")


def test_a_rule_that_is_never_closed_does_not_swallow_the_next(cli):
    done = cli("shell", stdin=f"echo\nsp {{b (state <s> ^x)\n--> (halt)\n{HELLO}\nrun\n")
    assert "this { is never closed\n  <input>:2:4" in done.stderr
    assert "crème 水" in done.stdout


def test_marks_in_bars_comments_and_documentation_do_not_end_a_rule(cli):
    rule = 'sp {a "}\n}" # }\r\n(state <s> ^superstate nil) -->\n(write |}\nexit\n}|) (halt)}'
    done = cli("shell", stdin=rule + "\nrun \\\n 1")
    assert (done.stdout, done.stderr) == ("}\nexit\n}\nThis Agent halted.\n", "")


def test_a_rule_can_accept_the_next_line(cli):
    rule = "sp {a (state <s> ^superstate nil) --> (write (+ 1 (accept))) (halt)}"
    assert cli("shell", stdin=f"{rule}\nrun\n41\n").stdout == "42\nThis Agent halted.\n"


def test_a_pipe_never_loads_the_prompt(python):
    done = python("-X", "importtime", "-m", "soarlike", "shell", stdin="echo a\n")
    assert done.stdout == "a\n"
    assert "soarlike.cli.shell" in done.stderr
    assert "prompt_toolkit" not in done.stderr


@pytest.mark.parametrize("line", ["(<s> ^a {<x> |b|})\n", "|a\n", "{\n"])
def test_the_text_that_is_scanned_grows_with_the_input_and_no_faster(monkeypatch, line):
    scanned = []
    scan = gathering.commands
    monkeypatch.setattr(gathering, "commands", lambda it: scanned.append(it.text) or scan(it))

    def cost(count):
        scanned.clear()
        lines = ["sp {a\n", *[line] * count]
        assert "".join(it.text for it in gathering.gather(lines)) == "".join(lines)
        return sum(map(len, scanned))

    assert cost(2000) < 2.1 * cost(1000)
