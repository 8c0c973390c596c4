"""The wait library."""

import pytest


def test_an_agent_with_nothing_to_do_keeps_one_substate(load):
    agent = load("source wait")
    assert agent.run(300) == ""
    assert agent.command("print --stack").count("==>S") == 2


def test_a_waiting_agent_answers_input_when_it_comes(load):
    agent = load(
        "source wait",
        "sp {propose (state <s> ^io.input-link.bell) --> (<s> ^operator.name open)}",
        "sp {apply (state <s> ^operator.name open ^io.output-link <out>) --> (<out> ^door open)}",
    )
    agent.run(150)
    assert agent.step({"bell": "ringing"}) == {"door": "open"}


@pytest.mark.parametrize("preference", ["+", "+ <"])
def test_waiting_gives_way_to_any_work_on_the_impasse(solver, preference):
    work = f"""
    sp {{propose (state <s> ^attribute state) --> (<s> ^operator <o> {preference}) (<o> ^name go)}}
    sp {{apply (state <s> ^operator.name go) --> (write working) (halt)}}
    """
    assert solver("source wait", work).solve() == ([], "working", 2)
