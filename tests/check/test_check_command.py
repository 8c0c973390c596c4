"""`soarlike check`: what it takes, what it prints, and its exit status."""

import json

import pytest

SLIP = "sp {a (state <s> ^superstate nill) --> (halt)}\n"


def test_it_gives_json_and_a_status(cli, tmp_path):
    (tmp_path / "a.soar").write_text(SLIP)
    done = cli("check", "a.soar", "--json")
    [finding] = json.loads(done.stdout)["findings"]
    assert (done.returncode, finding["column"], finding["mend"]) == (1, 30, "Did you mean nil?")
    assert cli("check", "water-jug").returncode == 0


@pytest.mark.parametrize("words", ["gone.soar", "water-jug --world gone"])
def test_an_agent_or_world_that_is_not_there_is_an_error(cli, words):
    done = cli("check", *words.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: there is no ")


def test_a_world_from_a_module_is_described_and_its_prints_stay_out_of_the_json(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import gymnasium\nprint('hello')\nmake = lambda: gymnasium.make('FrozenLake-v1')"
    )
    (tmp_path / "a.soar").write_text("sp {a (state <s> ^io.input-link.observaton) --> (halt)}")
    [finding] = json.loads(cli("check", "a.soar", "--world", "mine:make", "--json").stdout)[
        "findings"
    ]
    assert finding["mend"] == "Did you mean ^observation?"


def test_a_saved_agent_has_its_findings_where_its_rules_were_written(cli, agent, tmp_path):
    silenced = "# check: ignore\nsp {b (state <s> ^tpye state) --> (halt)}\n"
    (tmp_path / "a.soar").write_text("source taxi-maxq\n" + SLIP + silenced)
    agent.source(tmp_path / "a.soar")
    agent.save(tmp_path / "a.agent")
    (tmp_path / "a.soar").unlink()
    [finding] = json.loads(cli("check", "a.agent", "--json").stdout)["findings"]
    assert (finding["rule"], finding["line"]) == ("a", 2)
