"""The examples in the README and the manual do what they say."""

import re
import runpy
from pathlib import Path

import pytest

import soarlike

ROOT = Path(__file__).resolve().parent.parent
TOOL = runpy.run_path(str(ROOT / "tools" / "docs.py"))


def examples(language, start=""):
    for page in TOOL["PAGES"]:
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
def test_a_transcript_shows_what_the_commands_print(transcript):
    assert TOOL["replay"](transcript) == transcript, "`make docs` refreshes it"


def test_refreshing_a_page_changes_only_what_its_transcripts_print():
    page = (
        "Prose.\n\n```text\nsoar> echo new\n{}soar> rl -s learning on\n```\n\n```text\nold\n```\n"
    )
    assert TOOL["refreshed"](page.format("old\nolder\n")) == page.format("new\n")


def test_examples_import_only_public_names():
    public = {module.__name__: module.__all__ for module in TOOL["PUBLIC"]}
    text = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md"))
    imports = re.findall(r"^from (soarlike(?!\.worlds\.)[\w.]*) import (.*)", text, re.MULTILINE)
    assert imports
    for module, names in imports:
        assert set(names.split(", ")) <= set(public.get(module, ())), module


def test_the_api_reference_is_current():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert page == TOOL["api_page"](), "`make docs` rewrites it"
    assert set(soarlike.__all__) <= set(re.findall(r"^### (.*)", page, re.MULTILINE))
