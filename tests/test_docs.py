"""The examples in the README and the manual do what they say."""

import re
from pathlib import Path

import pytest

from soarlike import SoarlikeError

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language, start=""):
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            if block[1] == language and block[2].startswith(start):
                line = text.count("\n", 0, block.start()) + 1
                yield pytest.param(block[2], id=f"{page.name}:{line}")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", list(examples("python")))
def test_a_python_example_runs(code):
    exec(compile(code, "<example>", "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("rules", list(examples("soar")))
def test_a_rule_example_loads_and_runs(agent, rules):
    Path("example.soar").write_text(rules, encoding="utf-8")
    assert agent.source("example.soar") == ""
    assert agent.run(1) == ""


@pytest.mark.parametrize("transcript", list(examples("text", "soar> ")))
def test_a_transcript_shows_what_the_commands_print(agent, transcript):
    for exchange in re.split(r"^soar> ", transcript, flags=re.MULTILINE)[1:]:
        command, _, expected = exchange.partition("\n")
        try:
            printed = agent.command(command)
        except SoarlikeError as error:
            printed = f"error: {error}"
        assert printed == expected.removesuffix("\n")
