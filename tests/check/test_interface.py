"""What an editor asks of the checker."""

import pytest

from soarlike import CommandError
from soarlike.check import Checker, check
from soarlike.check.following import sourced_by

STOVE = """\
sp {stove*elaborate (state <s> ^superstate nil) --> (<s> ^temperature high ^pot.lid on)}
sp {stove*report (state <s> ^temperture high) --> (write hot)}
"""


def text_at(place):
    return place.source.text[place.start : place.end]


def test_unsaved_text_stands_in_for_a_file(tmp_path):
    path = tmp_path / "stove.soar"
    report = check(path, texts={path: STOVE})
    [finding] = report.findings
    assert (finding.code, finding.severity) == ("never-made", "warning")
    assert text_at(finding.place) == "temperture"
    assert finding.mend == "Did you mean ^temperature? Or is it misspelt in stove*elaborate?"
    assert report.files == [path]
    assert [text_at(it.name_place) for it in report.rules] == ["stove*elaborate", "stove*report"]


def test_places_follow_an_edit_above_them(tmp_path):
    path, checker = tmp_path / "stove.soar", Checker()
    checker.check(path, texts={path: STOVE})
    [finding] = checker.check(path, texts={path: "\n\n" + STOVE}).findings
    assert (finding.place.line, text_at(finding.place)) == (4, "temperture")


def test_the_shape_of_memory_can_be_asked_for(tmp_path):
    path = tmp_path / "stove.soar"
    report = check(path, texts={path: STOVE})
    assert report.attributes(None, ["pot"]) == ["lid"]
    assert "impasse" in report.attributes(None, [])
    assert "impasse" not in report.attributes("stove*elaborate", [])
    assert report.values(None, ["pot", "lid"]) == ["on"]
    assert [it.name for it in report.makers(["pot", "lid"])] == ["stove*elaborate"]


def test_the_files_that_one_file_sources_are_found_as_loading_would_find_them(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.soar").write_text("source deeper")
    text = "alias use source\npushd parts\nuse a\npopd\nload file -v parts/a.soar\nsource gone"
    found = sourced_by(tmp_path / "main.soar", text)
    assert found == [tmp_path / "parts/a.soar", tmp_path / "gone.soar"]


@pytest.mark.parametrize("command", ["excise", "excise --justifications", "excise nobody"])
def test_an_excise_that_would_stop_the_file_is_found(agent, tmp_path, command):
    path = tmp_path / "agent.soar"
    path.write_text(command, encoding="utf-8")
    with pytest.raises(CommandError) as refusal:
        agent.source(path)
    assert [it.message for it in check(path).findings] == [refusal.value.message]
