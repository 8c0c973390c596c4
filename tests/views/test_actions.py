"""Python functions as the actions of rules."""

import copy
import operator
import pickle

import numpy as np
import pytest

import soarlike
from soarlike import CommandError, RunError


def answering(call):
    return f"""soar wait-snc on
    sp {{answer (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>) (<in> ^x <x>)
        --> (<out> ^answer {call})}}"""


@pytest.mark.parametrize("call", ["(times <x> 2.5)", "(exec times <x> (times 5 0.5))"])
@pytest.mark.parametrize("is_added_first", [True, False])
def test_a_function_gives_a_value_whenever_it_is_added(agent, call, is_added_first):
    if is_added_first:
        agent.add_action("times", operator.mul)
        assert agent.command(answering(call)) == ""
    else:
        agent.command(answering(call))
        agent.add_action("times", operator.mul)
    assert agent.step({"x": 2}) == {"answer": 5.0}


def test_a_statement_gets_constants_and_nodes(load):
    calls = []
    agent = load("sp {tell (state <s> ^superstate nil) --> (note a 1 <s>) (exec note 0.5)}")
    agent.add_action("note", lambda *arguments: calls.append(arguments))
    agent.run(1)
    assert calls[1:] == [(0.5,)]
    assert calls[0][:2] == ("a", 1)
    assert (calls[0][2].id, calls[0][2]["type"]) == ("S1", "state")


@pytest.mark.parametrize(
    ("result", "answer"),
    [(True, "true"), (np.int64(3), 3), (np.float32(0.5), 0.5), (np.str_("a"), "a"), (0, 0)],
)
def test_results_become_constants(load, result, answer):
    agent = load(answering("(f)"))
    agent.add_action("f", lambda: result)
    found = agent.step({"x": 1})["answer"]
    assert (found, type(found)) == (answer, type(answer))


def test_a_node_is_given_back_as_its_identifier(load):
    agent = load(answering("(largest <in>)"))
    agent.add_action("largest", lambda it: max(it.all("box"), key=lambda box: box["size"]))
    assert agent.step({"x": 1, "box": [{"size": 2}, {"size": 9}]}) == {"answer": {"size": 9}}


@pytest.mark.parametrize(
    ("result", "problem"),
    [(None, "gave no value"), ([1], "is a list"), (np.nan, "not a number"), (np.inf, "too large")],
)
def test_a_result_that_memory_cannot_hold_names_the_rule(load, result, problem):
    agent = load(answering("(f)"))
    agent.add_action("f", lambda: result)
    with pytest.raises(RunError, match=f"answer skips an action.*{problem}"):
        agent.step({"x": 1})


def test_an_exception_reaches_the_caller_as_it_is(load):
    agent = load(answering("(over 1 <x>)"))
    agent.add_action("over", operator.truediv)
    with pytest.raises(ZeroDivisionError):
        agent.step({"x": 0})
    assert agent.step({"x": 4}) == {"answer": 0.25}


def test_a_function_belongs_to_one_agent_and_its_copies(load, tmp_path):
    agent, other = load(answering("(minus <x>)")), load(answering("(minus <x>)"))
    agent.add_action("minus", operator.neg)
    decisions = []
    agent.on("decision", lambda it: decisions.append(it))
    for twin in (copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))):
        assert twin.step({"x": 2}) == {"answer": -2}
        twin.add_action("minus", abs)
    assert decisions == []
    assert agent.step({"x": 2}) == {"answer": -2}
    agent.save(tmp_path / "it.agent")
    for lacking in (other, soarlike.Agent.load(tmp_path / "it.agent")):
        with pytest.raises(RunError, match=r"(?s)calls minus.*add_action.*saved file holds no"):
            lacking.step({"x": 3})


def test_a_built_in_name_is_refused(agent):
    with pytest.raises(CommandError, match="built in"):
        agent.add_action("write", print)


@pytest.mark.parametrize("call", ["(minus <x>)", "(exec minus <x>)"])
def test_a_chunk_keeps_the_arguments_on_which_its_reasoning_rests(load, call):
    agent = load(f"""chunk always
        sp {{start (state <s> ^superstate nil) --> (<s> ^x 3)}}
        sp {{work (state <s> ^superstate.x <x>) --> (<s> ^y {call})}}
        sp {{judge (state <s> ^superstate <up> ^y -3) --> (<up> ^verdict three)}}""")
    agent.add_action("minus", operator.neg)
    agent.run(2)
    assert "^x 3" in agent.command("print --chunks --full")
