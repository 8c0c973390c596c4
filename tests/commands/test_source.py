"""Reading files."""

import pytest

from soarlike import CommandError, SoarlikeError


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def test_paths_are_relative_to_the_file_that_gives_them(agent, write):
    write("a/main.soar", "source b/part.soar\nload file last.soar")
    write("a/b/part.soar", "echo part")
    write("a/last.soar", "echo last")
    write("last.soar", "echo wrong")
    assert agent.source("a/main") == "part\nlast"


def test_pushd_popd_and_cd_move_where_files_are_found(agent, write):
    write("x.soar", "echo top")
    write("my files/x.soar", "echo below")
    script = 'pushd "my files"; source x; popd; source x; cd {my files}; source x'
    assert agent.command(script).split() == ["below", "top", "below"]


def test_a_failed_file_leaves_the_folder_as_it_was(agent, write):
    write("a/bad.soar", "pushd ..\npushd a\nnonsense")
    write("x.soar", "echo top")
    with pytest.raises(CommandError):
        agent.source("a/bad.soar")
    assert agent.source("x") == "top"


def test_a_file_saved_on_windows_loads(agent, write):
    write("main.soar", "\ufeff# heading\r\nsource parts\\rules.soar\r\n")
    write("parts/rules.soar", "sp {a\r\n\t(state <s> ^type)\r\n-->\r\n\t(write loaded)}\r\n")
    agent.source("main.soar")
    assert agent.command("run 1").split()[0] == "loaded"


def test_a_local_file_comes_before_a_bundled_name(agent, write):
    write("world.soar", "echo mine")
    assert agent.source("world") == "mine"


def test_a_folder_does_not_hide_a_bundled_name(agent, write):
    write("world/notes.txt", "")
    agent.source("world")
    assert "world*apply*send" in agent.command("print --all")


def test_an_unknown_name_suggests_a_bundled_one(agent, write):
    with pytest.raises(CommandError, match="taxi-maxq"):
        agent.source("taxi-max")


@pytest.mark.parametrize("data", [b"echo cr\xe8me", "echo a".encode("utf-16")])
def test_a_file_that_is_not_utf8_is_refused(agent, write, data):
    with pytest.raises(SoarlikeError, match="UTF-8"):
        agent.source(write("a.soar", data))


def test_files_nest_100_deep(agent, write):
    for n in range(100):
        write(f"{n}.soar", f"source {n + 1}.soar")
    write("100.soar", "echo bottom")
    assert agent.source("1.soar") == "bottom"
    with pytest.raises(CommandError, match="100"):
        agent.source("0.soar")


def test_a_file_that_sources_itself_is_an_error(agent, write):
    with pytest.raises(CommandError):
        agent.source(write("a.soar", "source a.soar"))


def test_a_name_given_twice_in_a_file_replaces_with_a_warning(agent, write):
    rule = "sp {door (state <s> ^io.output-link <o>) --> (<o> ^door %s)}\n"
    path = write("a.soar", rule % "open" + rule % "shut")
    warning = agent.source(path)
    assert "a.soar:2" in warning
    assert "line 1" in warning or "a.soar:1" in warning
    assert agent.step({}) == {"door": "shut"}


def test_loading_a_file_again_gives_no_warning(agent, write):
    path = write("a.soar", "sp {a (state <s> ^type) --> (<s> ^b 1)}")
    assert agent.source(path) + agent.source(path) == ""
