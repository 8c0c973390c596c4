"""Generated agents give the same decisions, memory, RL values and chunks here and on real Soar."""

import re
from collections import Counter
from pathlib import Path

import pytest

from .comparison import (
    DECISIONS,
    commands,
    compare,
    compare_exploring,
    disagreement,
    run_here,
    snapshots,
)
from .generator import KINDS, Generator, listing
from .oracle import Soar

pytest.importorskip("soar_sml")

# Every agent in which a long search found a difference, shrunk. Some agree only so far,
# and those name their cause.
CASES = Path(__file__).with_name("shrunken.txt").read_text(encoding="utf-8")
SHRUNKEN = re.findall(
    r"^# (.*): agrees(?: for (\d+) decisions \((.+)\))?\n((?:.+\n)+)",
    CASES,
    re.MULTILINE,
)
DIFFERENCES = (Path(__file__).parents[2] / "docs" / "differences.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def soar():
    reference = Soar()
    yield reference
    reference.close()


@pytest.mark.parametrize("kind", KINDS)
def test_generated_agents_behave_as_they_do_on_soar(soar, kind):
    seeds = range(25)
    compared = 0
    for seed in seeds:
        agent = Generator(seed, kind).agent()
        agreed, difference = compare(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > len(seeds) * DECISIONS / 2


def test_exploring_agents_learn_what_they_do_on_soar_from_the_same_choices(soar):
    compared = 0
    for seed in range(12):
        agent = Generator(seed, "learning").agent()
        agreed, difference = compare_exploring(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > 6 * DECISIONS


def test_the_causes_of_the_shrunken_agents_are_those_that_the_docs_name():
    assert len(SHRUNKEN) == CASES.count("# "), "a heading is malformed or lacks its cause"
    named = {it.lower() for it in re.findall(r"\*\*(.+?)\*\*", DIFFERENCES)}
    assert {cause for _, _, cause, _ in SHRUNKEN if cause} == named


def test_the_docs_count_the_shrunken_agents_by_cause():
    rows = re.findall(r"^\| ([a-z ]+) \| (\d+) \|", DIFFERENCES, re.MULTILINE)
    counts = Counter(cause for _, _, cause, _ in SHRUNKEN if cause)
    assert {cause: int(count) for cause, count in rows} == counts
    assert f"the {counts.total()} cases" in DIFFERENCES


@pytest.mark.parametrize("case", SHRUNKEN, ids=[it[0] for it in SHRUNKEN])
def test_a_shrunken_agent_agrees_exactly_as_far_as_is_recorded(soar, case):
    kind, agreed, _, text = case
    lines = [*Generator(0, kind.split()[0]).settings[:2], *text.splitlines()]
    expected = snapshots(soar.run(commands(lines, [], 1)))
    ours = snapshots(run_here(lines, [], len(expected)))
    first = disagreement(ours, expected)
    assert (first[0] if first else len(ours)) == int(agreed or DECISIONS)
