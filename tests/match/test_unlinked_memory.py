"""What stays in working memory is what a plain search from the states reaches."""

import re
from random import Random

import pytest

import soarlike

PRINTED = re.compile(r"\(\d+: (\S+) \^(\S+) ([^\s)]+)\)")

# Rules edit a graph as the input says, and list each node that can still be matched.
EDITS = """
sp {edit*grow :o-support
    (state <s> ^superstate nil ^io.input-link.grow <e>) (<e> ^from <a> ^new <b>) (<x> ^node <a>)
    --> (<x> ^edge <y>) (<y> ^node <b>)}
sp {edit*link :o-support
    (state <s> ^superstate nil ^io.input-link.link <e>) (<e> ^from <a> ^to <b>)
    (<x> ^node <a>) (<y> ^node <b>)
    --> (<x> ^edge <y>)}
sp {edit*cut :o-support
    (state <s> ^superstate nil ^io.input-link.cut <e>) (<e> ^from <a> ^to <b>)
    (<x> ^node <a> ^edge <y>) (<y> ^node <b>)
    --> (<x> ^edge <y> -)}
sp {census (state <s> ^superstate nil) (<x> ^node <n>) --> (<s> ^alive <n>)}
"""
# A substate, which lasts until the input's ^phase changes, holds links to some nodes.
SUBSTATE = """
sp {elaborate*root (state <s> ^superstate nil) --> (<s> ^node 0)}
sp {propose*phase (state <s> ^superstate nil ^io.input-link.phase <p>) --> (<s> ^operator <o> +)}
sp {propose*acknowledge (state <s> ^superstate.io.input-link.tick <t>) --> (<s> ^operator <o> +)}
sp {acknowledge
    (state <s> ^operator <o> ^superstate.io <io>) (<io> ^input-link.tick <t> ^output-link <out>)
    --> (<out> ^done.at <t>)}
sp {hold
    (state <s> ^superstate.io.input-link.hold <n>) (<x> ^node <n>) --> (<s> ^held <x>)}
"""


def reached(starts, edges):
    found = set(starts)
    while more := {b for a, b in edges if a in found} - found:
        found |= more
    return found


def observe(agent):
    memory = PRINTED.findall(agent.command("print --depth 100 --internal <s>"))
    nodes = {subject: int(value) for subject, attribute, value in memory if attribute == "node"}
    edges = {(nodes[a], nodes[b]) for a, attribute, b in memory if attribute == "edge"}
    return {int(value) for _, attribute, value in memory if attribute == "alive"}, edges


def pairs(edges, second="to"):
    return [{"from": a, second: b} for a, b in edges]


@pytest.mark.parametrize("seed", range(15))
def test_exactly_the_nodes_that_a_state_reaches_stay_in_memory(seed):
    random = Random(seed)
    agent = soarlike.Agent(seed=0)
    agent.command(SUBSTATE + EDITS)
    alive, edges, held, made, phase = {0}, set(), set(), 0, 0

    def step(**edit):
        agent.step({"tick": agent.steps, "phase": phase, "hold": sorted(held), **edit})

    step()
    for _ in range(25):
        nodes = sorted(alive)
        form = random.randrange(8)
        edit = {}
        if form < 3 or len(nodes) < 3:
            new = [(random.choice(nodes), made + 1), (random.choice(nodes), made + 2)]
            made += 2
            edit["grow"] = pairs(new, "new")
            edges |= set(new)
        elif form < 6:
            cut = random.sample(sorted(edges), min(len(edges), random.randrange(3)))
            new = {(random.choice(nodes), random.choice(nodes[1:])) for _ in range(3)} - edges
            edit = {"cut": pairs(cut), "link": pairs(sorted(new))}
            edges = (edges | new) - set(cut)
        elif form < 7:
            held = set(random.sample(nodes[1:], random.randrange(3)))
        else:
            phase, held = phase + 1, set()
        step(**edit)
        step()
        alive = reached({0, *held}, edges)
        edges = {(a, b) for a, b in edges if a in alive}
        assert observe(agent) == (alive, edges)
