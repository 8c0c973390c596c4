"""The goal stack, memory, candidates and rules as data."""

import math
import pickle

import pandas as pd
import pytest

from soarlike import CommandError
from soarlike.views import Id

TURN = {"turn": 1, "door": ["left", "right", "trap"]}
TIE = """sp {tie (state <s> ^superstate nil)
         --> (<s> ^operator <a> + <b> +) (<a> ^name a) (<b> ^name b)}"""


def test_candidates_have_boltzmanns_probabilities(doors):
    side = doors.step(TURN)["open"]
    by_side = {it.operator.removeprefix("open side="): it for it in doors.candidates()}
    right = 1 / (1 + math.exp((1 - 3) / 2))
    assert {key: it.probability for key, it in by_side.items()} == pytest.approx(
        {"left": 1 - right, "right": right, "trap": 0}
    )
    assert [key for key, it in by_side.items() if it.selected] == [side]
    assert [key for key, it in by_side.items() if not it.eligible] == ["trap"]
    assert (by_side["right"].value, by_side["right"].rl_rules) == (3, ("value*right",))


def test_a_tie_shows_on_the_stack_and_in_its_states_candidates(load):
    agent = load(TIE, "run 1")
    assert [(it.state, it.level, it.impasse, it.operator) for it in agent.goals] == [
        ("S1", 1, None, None),
        ("S2", 2, "operator tie", None),
    ]
    assert agent.candidates() == []
    assert sorted((it.name, it.probability, it.eligible) for it in agent.candidates("s1")) == [
        ("a", 0, True),
        ("b", 0, True),
    ]
    with pytest.raises(CommandError, match="no state S9"):
        agent.candidates("S9")


def test_each_goal_has_its_temperature(load):
    agent = load(
        "goal root --top --temperature 7; goal sub --temperature 3",
        "sp {go (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name sub)}",
        "run 2",
    )
    assert [(it.name, it.temperature, it.operator) for it in agent.goals] == [
        ("root", 7, "sub"),
        ("sub", 3, None),
    ]
    assert [it.name for it in agent.candidates("root")] == ["sub"]


def test_pandas_takes_the_rows_as_they_are(doors):
    doors.step({"turn": 1, "door": "left"})
    doors.end_episode({"pay": 4})
    table = pd.DataFrame(doors.rl_rules).set_index("name")
    assert table.loc["value*left", ["value", "updates"]].tolist() == [1 + 0.5 * (4 - 1), 1]
    assert table.loc["value*right", ["value", "updates"]].tolist() == [3, 0]
    assert pd.DataFrame(doors.rules).query("is_rl").line.tolist() == [6, 7]
    assert pd.DataFrame(doors.memory.elements).query("attribute == 'pay'").value.tolist() == [4]


def test_memory_is_walked_by_attributes_and_paths(doors):
    doors.step(TURN | {"room": {"size": 2.5, "sign": "I2"}})
    memory = doors.memory
    assert memory.top["io"]["input-link"]["turn"] == memory.top["io.input-link.turn"] == 1
    assert memory.input_link["room"] == {"size": 2.5, "sign": "I2"}
    assert not isinstance(memory.input_link["room.sign"], Id)
    assert memory["i2"] == memory.input_link
    assert sorted(memory.top.all("operator +.side")) == sorted(memory["I2"]["door"]) == TURN["door"]
    assert memory.top.all("no.such.thing") == []
    assert memory.top.get("nothing") is None
    [command] = memory.output_link.elements
    assert (command.attribute, command.support, command.rule) == ("open", "i", "apply")
    with pytest.raises(KeyError, match="Did you mean turn"):
        memory.input_link["trun"]


def test_a_snapshot_stays_as_it_was_and_pickles(doors):
    doors.step(TURN)
    memory = doors.memory
    doors.step(TURN | {"turn": 2})
    assert (memory.input_link["turn"], doors.memory.input_link["turn"]) == (1, 2)
    assert pickle.loads(pickle.dumps(memory)) == memory != doors.memory


def test_memory_holds_the_elements_that_stats_counts(load):
    agent = load(TIE, "run 3")
    assert f"WM size: {len(agent.memory.elements)} current" in agent.command("stats")


def test_a_cycle_is_cut_by_a_name(load):
    agent = load("sp {ring (state <s> ^superstate nil) --> (<s> ^a <a>) (<a> ^b.back <a>)}; run 1")
    ring = agent.memory.top["a"]
    assert ring.to_dict() == {"b": {"back": "A1"}}
    assert ring["b.back.b.back"] == ring
