"""Saved files: old ones open, bad ones are refused, and a save that fails loses nothing."""

import copy
import gzip
import pickle
import re
from pathlib import Path

import pytest

import soarlike
from soarlike.errors import CommandError, RuleError, RunError, SavedAgentError

HERE = Path(__file__).parent


def counter():
    agent = soarlike.Agent(seed=0)
    agent.source(HERE / "counter.soar")
    agent.run(19)
    return agent


def elements(agent):
    return sorted(re.findall(r"\^(\S+ [^A-Z\s]+)\)", agent.command("print -i --depth 9 <s>")))


@pytest.mark.parametrize("path", sorted(HERE.glob("format-*.agent")), ids=lambda it: it.name)
def test_a_file_of_each_format_opens_whole_and_runs_on(path):
    """Each was saved from `counter()` by the release that brought its format."""
    agent, expected = soarlike.Agent.load(path), counter()
    assert "chunk*" in agent.export()
    assert "busy yes" in elements(agent)
    for _ in range(2):
        assert agent.export() == expected.export()
        assert elements(agent) == elements(expected)
        assert agent.random.getstate() == expected.random.getstate()
        agent.run(30)
        expected.run(30)


def test_the_present_format_has_its_file(tmp_path):
    counter().save(tmp_path / "now.agent")
    version = int((tmp_path / "now.agent").read_bytes().split(b"\n")[0].split()[-1])
    assert (HERE / f"format-{version}.agent").is_file()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "cut off or damaged"),
        (lambda data: data[:10], "cut off or damaged"),
        (lambda data: data[: len(data) // 2], "cut off or damaged"),
        (lambda data: data[:-3], "cut off or damaged"),
        (lambda data: data[:200] + bytes([data[200] ^ 4]) + data[201:], "cut off or damaged"),
        (lambda data: data[: data.index(b"\n") + 1] + gzip.compress(b"{}"), "cut off or damaged"),
        (lambda data: b"sp {a (state <s>) --> (halt)}", "not a saved agent"),
        (lambda data: b"\x80\x04\x95 a pickle, which nothing must run", "not a saved agent"),
        (lambda data: re.sub(rb"\d+\n", b"999\n", data, count=1), "has format 999"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, spoil, message):
    path = tmp_path / "it.agent"
    counter().save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(SavedAgentError, match=f"it.agent .*{message}"):
        soarlike.Agent.load(path)


def test_a_missing_file_is_an_error_of_ours(tmp_path):
    with pytest.raises(SavedAgentError, match="cannot read"):
        soarlike.Agent.load(tmp_path / "none.agent")


def test_a_kill_during_a_save_leaves_the_old_file(python, tmp_path):
    counter().save(tmp_path / "it.agent")
    before = (tmp_path / "it.agent").read_bytes()
    code = (
        "import os, soarlike; os.fsync = lambda _: os._exit(9); soarlike.Agent().save('it.agent')"
    )
    assert python("-c", code).returncode == 9
    assert (tmp_path / "it.agent").read_bytes() == before


def test_another_process_goes_on_the_same(python, tmp_path):
    agent = counter()
    agent.save(tmp_path / "it.agent")
    code = "import soarlike; it = soarlike.Agent.load('it.agent'); it.run(99); print(it.export())"
    agent.run(99)
    assert python("-c", code, PYTHONHASHSEED="7").stdout == agent.export() + "\n"


def test_a_copy_shares_nothing():
    agent = counter()
    before = agent.export(), agent.random.getstate()
    twin = copy.deepcopy(agent)
    twin.command("rl --set learning-rate 1; run 50; excise reward")
    assert (agent.export(), agent.random.getstate()) == before


def test_exported_text_gives_another_agent_the_same_values(load, values):
    agent = counter()
    assert values(load(agent.export())) == values(agent)


def test_soar_reads_what_is_exported(tmp_path, values):
    sml = pytest.importorskip("soar_sml")
    agent = soarlike.Agent(seed=0)
    agent.command((HERE / "counter.soar").read_text().replace("goal top", "# goal top"))
    agent.run(40)
    agent.export(tmp_path / "learned.soar")
    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
    soar = kernel.CreateAgent("reference")
    soar.ExecuteCommandLine(f"source {(tmp_path / 'learned.soar').as_posix()}")
    assert soar.GetLastCommandLineResult()
    rows = [line.split() for line in soar.ExecuteCommandLine("print --rl").splitlines()]
    kernel.Shutdown()
    assert {row[0]: float(row[2]) for row in rows} == values(agent)


def test_a_schedule_from_python_is_asked_for_again(tmp_path):
    agent = soarlike.Agent(seed=0)
    agent.add_schedule("halving", lambda run: run.temperature / 2)
    agent.command("goal top --top --temperature 8 --schedule halving; rl --set learning on")
    agent.save(tmp_path / "it.agent")
    loaded = soarlike.Agent.load(tmp_path / "it.agent")
    with pytest.raises(RunError, match="halving of top is missing"):
        copy.deepcopy(loaded).end_episode({})
    loaded.add_schedule("halving", lambda run: run.temperature / 2)
    loaded.end_episode({})
    assert loaded.temperatures == {"top": 4}


def test_a_saved_agent_is_neither_sourced_nor_exported_over(agent, tmp_path):
    path = tmp_path / "kept.agent"
    agent.save(path)
    before = path.read_bytes()
    with pytest.raises(CommandError, match=r"(?s)is a saved agent, not a rule file.*Agent\.load"):
        agent.source(path)
    with pytest.raises(CommandError, match="is a saved agent"):
        agent.export(path)
    assert path.read_bytes() == before


def test_a_copy_has_its_own_copy_of_added_attributes(agent):
    agent.notes = ["first"]
    twin = copy.deepcopy(agent)
    agent.notes.append("second")
    assert twin.notes == ["first"]


def test_the_errors_of_a_file_can_pass_between_processes(agent):
    with pytest.raises(RuleError) as caught:
        agent.command("sp {x (a)}\nsp {y (b)}")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
