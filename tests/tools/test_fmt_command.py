"""`soarlike fmt` rewrites what it is asked to, and nothing else."""

import pytest

from soarlike import bundled
from soarlike.cli.fmt import format_files

MESSY = "sp { a (state <s>)\n-->(halt) }"
TIDY = "sp {a\n   (state <s>)\n-->\n   (halt)}\n"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return lambda: {name: (tmp_path / name).read_bytes().decode("latin-1") for name in texts}

    return files


def test_check_only_tells_and_then_fmt_rewrites(cli, files):
    now = files({"a.soar": MESSY.replace("\n", "\r\n"), "b.soar": TIDY})
    before = now()
    done = cli("fmt", "--check", "a.soar", "b.soar")
    assert (done.returncode, done.stdout, now()) == (1, "would format a.soar\n", before)
    done = cli("fmt", "a.soar", "b.soar")
    assert (done.returncode, done.stdout, done.stderr) == (0, "formatted a.soar\n", "")
    assert now() == {"a.soar": TIDY.replace("\n", "\r\n"), "b.soar": TIDY}
    assert format_files(["a.soar", "b.soar"], True, False) == 0


def test_a_dash_is_standard_input(cli):
    done = cli("fmt", "-", stdin=MESSY)
    assert (done.returncode, done.stdout) == (0, TIDY)
    assert cli("fmt", "--check", "-", stdin=MESSY).returncode == 1
    done = cli("fmt", "-", stdin="sp {a")
    assert (done.returncode, done.stdout) == (1, "")
    assert "<stdin>:1:4" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("bad.soar", "sp { a (state <s> --> (halt)}", "bad.soar:1:"),
        ("bad.soar", b"  # caf\xe9", "not UTF-8"),
        ("bad.py", "if True:\n    pass\n", "not a .soar file"),
    ],
)
def test_a_bad_file_is_untouched_and_the_rest_are_formatted(files, capsys, name, text, complaint):
    now = files({name: text, "good.soar": MESSY})
    before = now()
    assert format_files([name, "missing.soar", "good.soar"], False, False) == 1
    assert now() == {name: before[name], "good.soar": TIDY}
    errors = capsys.readouterr().err
    assert complaint in errors
    assert "cannot read missing.soar" in errors


def test_sourced_files_are_rewritten_only_on_request_and_only_in_the_folder(
    files, capsys, tmp_path, monkeypatch
):
    main = "pushd parts\nsource part\npopd\nsource ../outside.soar\nsource wait\n"
    main += "output log log.txt\nsave agent saved.soar\nrun 1\n"
    others = {"outside.soar": MESSY, "own/stranger.soar": MESSY, "own/lib/wait.soar": MESSY}
    now = files({"own/main.soar": main, "own/parts/part.soar": MESSY, **others})
    monkeypatch.setattr(bundled, "rule_files", lambda: {"wait": tmp_path / "own/lib/wait.soar"})
    before, listing = now(), sorted(tmp_path.rglob("*"))
    assert format_files(["own/main.soar"], False, False) == 0
    assert "1 sourced file is not formatted" in capsys.readouterr().err
    assert now() == before
    assert format_files(["own/main.soar"], False, True) == 0
    assert now() == before | {"own/parts/part.soar": TIDY}
    assert sorted(tmp_path.rglob("*")) == listing


def test_a_folder_leaves_out_hidden_and_installed_files(files):
    others = dict.fromkeys([".git/a.soar", "env/site-packages/a.soar", "notes.txt"], MESSY)
    now = files({"deep/er/a.soar": MESSY, **others})
    assert format_files(["."], False, False) == 0
    assert now() == {"deep/er/a.soar": TIDY, **others}
