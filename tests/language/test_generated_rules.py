"""gp, templates, flags, and the printing of values."""

import re

import pytest

from soarlike import SoarlikeError

GRID = """gp {v (state <s> ^operator <o> +) (<o> ^name [a b] ^n [1 2 3])
--> (<s> ^operator <o> = 0)}"""


def test_gp_makes_a_rule_for_each_combination(load):
    text = load(GRID).command("print --rl --full")
    found = zip(re.findall(r"\^name (\w)", text), re.findall(r"\^n (\d)", text), strict=True)
    assert sorted(found) == [(name, n) for name in "ab" for n in "123"]


def test_gp_varies_attributes_quoted_values_and_actions(written):
    rule = "gp {g (state <s> ^[type superstate]) --> (write [|a b | |c |])}"
    assert sorted(written(rule)) == list("aabbcc")


def test_gp_keeps_to_its_limit(load, values):
    assert len(values(load("soar max-gp 6", GRID))) == 6
    with pytest.raises(SoarlikeError, match="max-gp"):
        load("soar max-gp 5", GRID)


TEMPLATE = """
rl --set learning on
sp {setup (state <s> ^superstate nil) --> (<s> ^side left right)}
sp {propose*start (state <s> ^superstate nil -^tick) --> (<s> ^operator <o> + !) (<o> ^name start)}
sp {apply*start (state <s> ^operator.name start) --> (<s> ^tick 0)}
sp {propose*go (state <s> ^side <d> ^tick) --> (<s> ^operator <o> + =) (<o> ^name go ^side <d>)}
sp {apply*go (state <s> ^operator.name go ^tick <t>) --> (<s> ^tick <t> - (+ <t> 1))}
sp {go :template (state <s> ^operator <o> +) (<o> ^name go ^side <d>) --> (<s> ^operator <o> = 0)}
"""


def test_a_template_makes_one_rule_for_each_binding(load, values):
    agent = load(TEMPLATE)
    agent.run(30)
    agent.command("init-soar")
    agent.run(30)
    assert len(values(agent)) == 2


def test_a_template_does_not_repeat_rules_that_were_printed_and_read_again(load, values):
    first = load(TEMPLATE)
    first.run(10)
    second = load(TEMPLATE, first.command("print --rl --full"))
    second.run(10)
    assert values(second).keys() == values(first).keys()


def test_a_template_can_take_its_first_value_from_a_variable(load, values):
    agent = load("""rl --set learning on
    sp {a (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^guess 2.5)}
    sp {t :template (state <s> ^operator <o> +) (<o> ^guess <g>) --> (<s> ^operator <o> = <g>)}""")
    agent.run(1)
    assert list(values(agent).values()) == [2.5]


def test_default_rules_are_excised_apart_from_the_users(load):
    agent = load("""sp {mine (state <s> ^a) --> (<s> ^b 1)}
    sp {stock :default (state <s> ^c) --> (<s> ^b 1)}
    sp {learnt :chunk (state <s> ^d) --> (<s> ^b 1)}""")
    assert "3 productions (1 default, 1 user, 1 chunks)" in agent.command("stats")
    agent.command("excise --default")
    assert sorted(agent.command("print --all").split()) == ["learnt", "mine"]


@pytest.mark.parametrize("value", ["1.25e-9", "0.1234567890123456", "1.0e22", "-1.0e-300", "0.5"])
def test_a_printed_value_reads_back_bit_for_bit(load, value):
    agent = load(f"sp {{v (state <s> ^operator <o> +) --> (<s> ^operator <o> = {value})}}")
    printed = agent.command("print v")
    assert float(re.search(r"= +([^)\s]+)", printed)[1]) == float(value)
    assert load(printed).command("print v") == printed


def test_a_rule_that_differs_only_in_name_or_value_is_ignored_with_a_warning(agent, values):
    rule = "sp {%s (state <s> ^operator <o> +) --> (<s> ^operator <o> = %d)}\n"
    assert "duplicate of one" in agent.command(rule % ("one", 1) + rule % ("two", 2))
    assert values(agent) == {"one": 1}
