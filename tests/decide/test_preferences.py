"""The preference filters and the impasses."""

import re

import pytest


def decide(load, preferences, seed=0):
    """The selected operator's name, or the impasse and its items."""
    agent = load(
        f"""sp {{name (state <s> ^superstate nil)
        --> (<s> ^a <a> ^b <b> ^c <c>) (<a> ^name a) (<b> ^name b) (<c> ^name c)}}
        sp {{prefer (state <s> ^a <a> ^b <b> ^c <c>) --> (<s> ^operator {preferences})}}
        sp {{item (state <s> ^superstate.superstate nil ^item.name <n>) --> (write |@| <n>)}}
        trace 1""",
        seed=seed,
    )
    text = agent.command("run 2")
    return " ".join([re.search(r"\((.*?)\)", text)[1], *sorted(re.findall(r"@(\w)", text))])


CASES = [
    ("<a>", "a"),
    ("<a> >", "state no-change"),
    ("<a> + <b> +", "operator tie a b"),
    ("<a> + <b> + <a> > <b>", "a"),
    ("<a> + <b> + <a> < <b>", "b"),
    ("<a> + <b> + <c> + <a> > <b>", "operator tie a c"),
    ("<a> + <b> + <c> + <a> > <b> <b> > <c>", "a"),
    ("<a> + <b> + <c> > <a>", "operator tie a b"),
    ("<a> + <b> + <a> > <b> <b> > <a>", "operator conflict a b"),
    ("<a> + <b> + <c> + <a> > <b> <b> > <c> <c> > <a>", "operator conflict a b c"),
    ("<a> + <b> + <c> + <a> > <b> <b> > <a>", "c"),
    ("<a> + <b> + >", "b"),
    ("<a> + >, <b> + >, <c> +", "operator tie a b"),
    ("<a> + <b> + >, <a> > <b>", "a"),
    ("<a> + <b> + <", "a"),
    ("<a> + <", "a"),
    ("<a> + <, <b> + <", "operator tie a b"),
    ("<a> + <b> + >, <b> <", "b"),
    ("<a> + - <b> +", "b"),
    ("<a> + ~ <b> +", "b"),
    ("<a> + -", "state no-change"),
    ("<a> + <b> + - <b> > <a>", "a"),
    ("<a> + >, <b> !", "b"),
    ("<a> + <b> ! -", "b"),
    ("<a> ! <b> !", "operator constraint-failure a b"),
    ("<a> ! ~ <b> +", "operator constraint-failure a"),
    ("<a> + =, <b> +", "operator tie a b"),
    ("<a> + = 5 <b> +", "operator tie a b"),
    ("<a> + <b> + <c> + <a> = <b>", "operator tie a b c"),
    ("<a> + = 9 <b> + = 0 >", "b"),
]


@pytest.mark.parametrize(("preferences", "outcome"), CASES)
def test_preferences_give_the_outcome_that_soar_gives(load, preferences, outcome):
    assert decide(load, preferences) == outcome


@pytest.mark.parametrize(
    "preferences",
    ["<a> + =, <b> + =", "<a> + <b> + <a> = <b>", "<a> + = 1 <b> + = 1 <c> + = 1 <"],
)
def test_either_of_two_indifferent_operators_is_chosen(load, preferences):
    assert {decide(load, preferences, seed) for seed in range(12)} == {"a", "b"}
