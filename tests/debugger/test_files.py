"""An agent's files are written once, however often the debugger goes over a step."""

import pytest

NOTE = "sp {note (state <s> ^count <n>) --> (write (cmd command-to-file -a notes.txt echo <n>))}"


@pytest.fixture
def notes(counter, tmp_path, monkeypatch):
    """Makes the counter write down each count, and returns a reader of what it has written."""
    monkeypatch.chdir(tmp_path)
    counter.write_text(counter.read_text() + NOTE)
    return lambda: (tmp_path / "notes.txt").read_text().split()


def test_going_back_does_not_write_again(debug, counter, notes):
    ask = debug(counter)
    ask("decision", number=5)
    assert notes() == list("0123")
    ask("decision", number=3)
    ask.command("print s1")
    ask("run", unit="decision", count=4)
    assert notes() == list("012345")


def test_recording_a_run_does_not_write_again(cli, counter, notes, tmp_path):
    cli("run", counter, "--decisions", "5", "--record", tmp_path / "run.html")
    assert (tmp_path / "run.html").exists()
    assert notes() == list("0123")


def test_drawing_the_map_writes_nothing(debug, notes):
    ask = debug("taxi-flat")
    ask.command(NOTE.replace("^count", "^io.input-link.step"))
    ask("decision", number=2)
    before = notes()
    assert any("top" in it for it in ask("picture")["picture"]["map"]["cells"])
    assert notes() == before


def test_a_log_outlasts_going_back_and_a_reload(debug, counter, tmp_path):
    log = tmp_path / "log.txt"
    counter.write_text(f"output log {{{log}}}" + counter.read_text())
    ask = debug(counter)
    ask("decision", number=3)
    ask("decision", number=1)
    ask.command("why; echo hello")
    ask("reload")
    ask("decision", number=4)
    text = log.read_text()
    once = ["O2 (add)", "O4 (add)", "soar> why", "Decision 1:", "soar> echo hello"]
    assert [text.count(it) for it in once] == [1] * 5
    assert "error" not in text


def test_a_change_of_folder_outlasts_a_replay(debug, counter, tmp_path):
    ask = debug(counter)
    ask.command(f"cd {{{tmp_path}}}")
    ask("decision", number=4)
    ask("decision", number=2)
    assert ask.command("pwd") == str(tmp_path)
