"""What a notebook shows."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
ODD = '<script>alert("&")</script>'


def parsed(markup):
    """All of it is well-formed XML, so that no text can have become a tag."""
    return ElementTree.fromstring(markup)


def words(markup):
    return " ".join(" ".join(parsed(markup).itertext()).split())


def test_an_agent_shows_its_counts_goals_and_candidates(doors):
    doors.step({"turn": 1, "door": ["left", "right"]})
    assert repr(doors) == "<Agent: 6 rules, 2 RL rules, 1 decision>"
    assert "open side=right 3 73.1%" in words(doors._repr_html_())


def test_a_decision_says_how_it_was_drawn(doors):
    decisions = []
    doors.on("decision", decisions.append)
    doors.step({"turn": 1, "door": ["left", "right"]})
    assert "by the boltzmann policy at temperature 2" in words(decisions[0]._repr_html_())


def test_a_users_text_stays_text(doors):
    decisions = []
    doors.on("decision", decisions.append)
    doors.step({"turn": "\x00\x1b\ud800", "door": ODD, ODD: 1})
    memory = doors.memory
    shown = [doors, decisions[0], doors.goals, doors.candidates(), memory, memory.input_link]
    for markup in [*(it._repr_html_() for it in shown), memory._repr_svg_()]:
        assert "<script>alert" in words(markup)
        assert not [it for it in parsed(markup).iter() if it.tag.endswith("script")]


def test_a_large_memory_is_cut_off_and_says_so(doors):
    doors.step({"turn": 1, "door": "left", "cell": [{"n": n} for n in range(1000)]})
    text = words(doors.memory.input_link._repr_svg_())
    assert "^turn 1" in text
    assert "and 978 more" in text
    assert "not drawn: 978" in text
    assert "The first 30 of 2,0" in words(doors.memory.elements._repr_html_())


@pytest.mark.parametrize("name", ["blocks-world", "eight-puzzle"])
def test_no_two_boxes_overlap(agent, name):
    agent.source(name)
    agent.run(12)
    boxes = []
    for group in parsed(agent.memory._repr_svg_()).iter(f"{SVG}g"):
        x, y = map(float, group.get("transform").removeprefix("translate(")[:-1].split())
        boxes.append((x, y, x + float(group[0].get("width")), y + float(group[0].get("height"))))
    assert len(boxes) > 5
    for a, b in combinations(boxes, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
