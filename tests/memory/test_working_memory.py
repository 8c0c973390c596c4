"""What is no longer linked to a state goes, and leaves nothing behind."""

import gc

import pytest

from soarlike import CommandError

RING = """
soar wait-snc on
sp {make :o-support (state <s> ^superstate nil)
--> (<s> ^first <x> ^second <y>) (<x> ^next <y>) (<y> ^next <x>)}; run 2
"""
CUT = "sp {cut :o-support (state <s> ^%s <it>) --> (<s> ^%s <it> -)}; run 2"


def test_a_ring_stays_until_its_last_link_to_a_state_goes(load):
    agent = load(RING, CUT % ("first", "first"))
    assert agent.command("print X1") == "(X1 ^next Y1)"
    agent.command(CUT % ("second", "second"))
    with pytest.raises(CommandError):
        agent.command("print X1")


def test_an_object_that_a_substate_returns_outlasts_it(load):
    agent = load("""soar wait-snc on
    sp {propose (state <s> ^superstate nil -^got) --> (<s> ^operator <o> +)}
    sp {build (state <s> ^impasse) --> (<s> ^kept <x> ^lost <y>) (<x> ^part.n 1) (<y> ^n 2)}
    sp {return (state <s> ^kept <x> ^superstate <t>) (<t> ^operator <o>) --> (<t> ^got <x>)}
    run 5""")
    assert "^n 1" in agent.command("print --depth 2 X1")
    with pytest.raises(CommandError):
        agent.command("print Y1")


def test_a_long_chain_is_removed_without_recursion(load):
    agent = load("""soar wait-snc on
    sp {start :o-support (state <s> ^superstate nil) --> (<s> ^head <x> ^n 0)}
    sp {propose (state <s> ^n < 3000) --> (<s> ^operator <o> +)}
    sp {push (state <s> ^operator <o> ^n <n> ^head <h>)
    --> (<s> ^n <n> - (+ <n> 1) ^head <h> - <x>) (<x> ^next <h>)}; run 3002""")
    assert agent.command("print X2") == "(X2 ^next X1)"
    assert agent.command("print --depth 5000 <s>").count("^next") == 3000
    agent.command(CUT % ("head", "head"))
    with pytest.raises(CommandError):
        agent.command("print X2")


JOBS = """
source world
rl --set learning on
sp {propose*job (state <s> ^superstate nil ^in.job <j>)
--> (<s> ^operator <o> +) (<o> ^name job ^job <j>)}
sp {propose*work (state <s> ^superstate.operator.name job ^in.step <n>)
--> (<s> ^operator <a> + =, <b> + =) (<a> ^name work ^step <n>) (<b> ^name rest ^step <n>)}
sp {note (state <s> ^operator.name work ^superstate.operator.job <j>) --> (<s> ^note.job <j>)}
sp {result (state <s> ^superstate {<t> <> nil} ^in.thing.word <w>) --> (<t> ^heard.word <w>)}
sp {value (state <s> ^operator <o> +) (<o> ^name work) --> (<s> ^operator <o> = 1)}
"""


@pytest.mark.parametrize("declaration", ["", "goal job"])
def test_live_objects_do_not_grow_with_steps(load, declaration):
    agent = load(JOBS, declaration)

    def objects_after(steps):
        for _ in range(steps):
            n = agent.steps
            inputs = {"step": n, "job": n // 3, "thing": [{"word": f"w{n}", f"k{n}": n / 7}] * 2}
            show = agent.end_episode if n % 20 == 19 else agent.step
            show(inputs)
        gc.collect()
        return len(gc.get_objects())

    settled = objects_after(1500)
    assert objects_after(1500) - settled < 300
