"""Each kind of finding, and its silencing."""

import re
from pathlib import Path

import pytest

from soarlike import bundled
from soarlike.check import Checker
from soarlike.check.findings import ERRORS, WARNINGS
from soarlike.cli.check import describe_world

PAGE = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"^\| `([\w-]+)` \|.*\| `(.*)` \|$", PAGE, re.M))


@pytest.fixture
def codes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def of(text, world=None):
        Path("a.soar").write_text(text, encoding="utf-8")
        return [it.code for it in Checker(describe_world).check("a.soar", world=world).findings]

    return of


@pytest.mark.parametrize("code", ERRORS + WARNINGS)
def test_the_manual_has_an_example_that_gives_just_this_code(codes, code):
    assert codes(EXAMPLES[code]) == [code]


@pytest.mark.parametrize("code", WARNINGS)
def test_a_comment_silences_a_warning(codes, code):
    assert codes(f"# check: ignore {code}: on purpose\n{EXAMPLES[code]}") == []


@pytest.mark.parametrize("name", bundled.rule_files())
def test_it_is_silent_on_what_is_bundled(name):
    assert Checker(describe_world).check(name).findings == []


def test_a_mistake_is_not_found_again_in_the_rules_that_depend_on_it(codes):
    second = "\nsp {b (state <s> ^ready yes) --> (halt)}"
    assert codes("sp {a (state <s> ^tpye state) --> (<s> ^ready yes)}" + second) == ["never-made"]
    assert codes("sp {a (state <s> ^type state --> (<s> ^ready yes)}" + second) == ["syntax"]


def test_a_counter_that_nothing_starts_never_matches(codes):
    assert codes("sp {a (state <s> ^n <n>) --> (<s> ^n (+ <n> 1))}") == ["never-matches"]


def test_a_world_closes_the_input_link_and_excuses_learning(codes):
    rule = "sp {a (state <s> ^io.input-link.passenger purple) --> (halt)}"
    assert (codes(rule), codes(rule, "taxi")) == ([], ["never-made"])
    assert codes(EXAMPLES["learning-off"], "taxi") == []


def test_it_runs_nothing_and_writes_nothing(codes, tmp_path):
    assert codes("output log x\nsave agent y\nctf z print s1\ntime save agent w\nrun") == []
    assert [it.name for it in tmp_path.iterdir()] == ["a.soar"]


@pytest.mark.parametrize("action", ["^reward 1", "^value -1"])
def test_a_number_straight_on_the_reward_link_is_never_counted(codes, action):
    assert codes(f"sp {{a (state <s> ^reward-link <r>) --> (<r> {action})}}") == ["never-tested"]


def test_files_that_source_each_other_or_nothing_give_one_error_each(codes):
    Path("b.soar").write_text("source a")
    assert codes("source b\nsource gone") == ["command", "command"]


@pytest.mark.parametrize(
    ("setting", "count"),
    [("", 0), ("rl --set discount-rate 0.9", 1), ("decide numeric-indifferent-mode --avg", 1)],
)
def test_a_setting_can_keep_the_three_parts_from_adding_up(codes, setting, count):
    assert codes(f"source two-exits\n{setting}") == ["parts-differ"] * count


def test_external_rules_need_a_kind_of_reward(codes):
    rules = EXAMPLES["parts-differ"].replace("reward-kinds step", "rl --set discount-rate 1")
    assert (codes(rules), codes(f"reward-kinds step; {rules}")) == (["parts-differ"], [])
