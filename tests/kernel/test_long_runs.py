"""Memory stays flat however long an agent runs, and a long history still gives the right result."""

import gc
import pickle
import weakref

import pytest

import soarlike

COUNTING = """
rl --set learning on
sp {top (state <s> ^superstate nil) --> (<s> ^box <b>)}
sp {lamp (state <s> ^box <b> -^dark) --> (<b> ^lamp on)}
sp {early (state <s> ^box <b> -^late) --> (<b> ^early yes)}
sp {propose*begin (state <s> ^superstate.superstate nil -^count) --> (<s> ^operator.name begin)}
sp {apply*begin (state <s> ^operator.name begin) --> (<s> ^count 0)}
sp {propose*add (state <s> ^count {<n> < %d}) --> (<s> ^operator <a> + <b> +)
    (<a> ^name add ^way left) (<b> ^name add ^way right)}
gp {value (state <s> ^operator <o> +) (<o> ^way [left right]) --> (<s> ^operator <o> = 0)}
sp {reward :i-support (state <s> ^operator.way left ^reward-link <r>)
    --> (<r> ^reward.value 1)}
sp {apply*first (state <s> ^operator.name add ^count 0 ^superstate.box <b>)
    (<b> ^lamp on -^veto) --> (<s> ^count 0 - 1)}
sp {apply*add (state <s> ^operator.name add ^count {<n> > 0})
    --> (<s> ^count <n> - (+ <n> 1) ^busy yes)}
sp {result (state <s> ^count %d ^superstate <above>) --> (<above> ^answer found)}
sp {rest (state <s> ^answer found) --> (<s> ^operator.name rest)}
sp {veto (state <s> ^box <b> ^forbid) --> (<b> ^veto yes)}
"""
# Each step reads a part of the higher state that then goes, or is taken in a state further down.
READING = """
sp {propose*work (state <s> ^superstate nil) --> (<s> ^operator.name work)}
sp {apply*add*mark (state <s> ^operator.name add ^count <n> ^superstate <above>)
    (<above> ^operator.name work) --> (<above> ^mark <n>)}
sp {apply*add (state <s> ^operator.name add ^count <n> ^superstate <above>)
    (<above> ^mark <n> -^block <n>) --> (<s> ^count <n> - (+ <n> 1)) (<above> ^mark <n> -)}
"""
NESTED = """
sp {apply*add (state <s> ^superstate <above> ^attribute operator)
    (<above> ^operator.name add ^count {<n> > 0}) --> (<above> ^count <n> - (+ <n> 1))}
"""


def objects():
    gc.collect()
    return len(gc.get_objects())


@pytest.mark.parametrize(
    ("more", "decisions"), [("", 2060), (READING, 900), (NESTED, 2060)], ids=range(3)
)
def test_a_substate_that_lasts_does_not_fill_memory(load, more, decisions):
    agent = load(COUNTING % (10**9, 10**9), more)
    before = objects()
    agent.run(decisions)
    assert objects() - before < 5000  # its whole history is some 30 for each decision
    assert "^count" in agent.command("print s2")


@pytest.mark.parametrize("change", ["dark", "forbid", "late"])
def test_a_result_still_rests_on_what_its_first_steps_tested(load, change):
    agent = load(COUNTING % (2100, 2100))
    agent.run(2080)
    agent = pickle.loads(pickle.dumps(agent))
    agent.run(25)
    assert "(rest)" in agent.command("print --stack")
    assert "^answer found" in agent.command("print s1")
    agent.command(f"wm add s1 ^{change} yes")
    agent.run(1)
    assert ("^answer found" in agent.command("print s1")) == (change == "late")


def test_agents_that_are_dropped_are_freed():
    def use():
        agent = soarlike.Agent(0)
        agent.command(COUNTING % (9, 9))
        agent.on("decision", bool)
        agent.run(14)
        return weakref.ref(agent)

    use()
    before = objects()
    references = [use() for _ in range(20)]
    assert objects() - before < 100
    assert not any(it() for it in references)
