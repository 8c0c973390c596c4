"""The course's commands print what its pages show, and its files are fit to copy."""

import re
from pathlib import Path

import pytest

from soarlike.tools.formatter import format_text

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "course"
LESSONS = sorted(FOLDER.glob("[0-9]*.md"))
MISTAKES = {
    "typo.soar": ["never-made"],
    "stuck.soar": ["never-retracts"],
    "breakfast.soar": ["tie"],
    "slip.soar": ["never-made"],
}


@pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.stem)
def test_a_lesson_shows_what_its_commands_print(course, page):
    text = page.read_text(encoding="utf-8")
    assert course["refreshed"](text) == text, "`make docs` refreshes it"
    assert not re.search(r"^(error|Error:|Usage:)", text, re.MULTILINE)


@pytest.mark.parametrize("page", LESSONS, ids=lambda page: page.stem)
def test_a_lesson_has_no_code_that_goes_untried(course, page):
    text = page.read_text(encoding="utf-8")
    saved = [content for _, content in course["files"]()]
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        is_picture = language == "text" and not re.search(r"^(\$|soar>) ", block, re.MULTILINE)
        assert language == "console" or block in saved or is_picture


def test_refreshing_replaces_only_what_is_printed(course):
    page = (
        "Prose.\n\n```console\n$ soarlike shell pantry.soar\nsoar> run 1\n{}```\n\n"
        "```console\nsoar> stats --decision\n{}```\n"
    )
    stale, fresh = page.format("old\n", "0\n"), course["refreshed"](page.format("", ""))
    assert course["refreshed"](stale) == fresh
    assert "Buy milk.\n" in fresh
    assert fresh.endswith("soar> stats --decision\n1\n```\n")


def test_no_file_overwrites_another(course):
    names = [name for name, _ in course["files"]()]
    assert len(names) == len(set(names))


def test_the_rule_files_are_formatted(course):
    for name, text in course["files"]():
        if name.endswith(".soar"):
            assert format_text(text, name) == text


def test_check_finds_only_the_deliberate_mistakes(course):
    terminal, corridor, found = course["Terminal"](), "--world corridor:Corridor", {}
    terminal.enter("$", f"soarlike new escape {corridor}")
    worlds_lesson = (FOLDER / "8-worlds.md").read_text(encoding="utf-8")
    for path in Path().glob("*.soar"):
        world = corridor if f" {path} {corridor}" in worlds_lesson else ""
        if printed := terminal.enter("$", f"soarlike check {path} {world}"):
            found[path.name] = re.findall(r"^\w+\[(.*?)\]", printed, re.MULTILINE)
    assert found == MISTAKES
