"""Small agents on subtle points, each with the answer that Soar 9.6.5 gives."""

import re

import pytest

import soarlike


def run(rules, decisions):
    """The agent afterwards, and the depth and subject of each decision."""
    agent = soarlike.Agent(seed=0)
    agent.command(f"{rules}\ntrace 1")
    lines = re.findall(r"\d+:( +)(?:O|==>S): \w+ \((.*)\)", agent.command(f"run {decisions}"))
    return agent, [(len(indent) // 3, subject) for indent, subject in lines]


def top_values(agent, attribute):
    return re.findall(rf"S1 \^{attribute} (\w+)\)", agent.command("print --internal S1"))


def test_an_o_supported_reject_from_a_substate_does_not_linger_through_its_justification():
    rules = """
    sp {start (state <s> ^superstate nil) --> (<s> ^ground yes ^light on)}
    sp {propose (state <s> ^superstate.superstate nil) --> (<s> ^operator <o> +) (<o> ^name cut)}
    sp {apply (state <s> ^superstate <ss> ^operator <o>) (<ss> ^ground yes)
        --> (<ss> ^light on - ^again yes)}
    sp {restore (state <s> ^again yes) --> (<s> ^light on)}
    """
    agent, _ = run(rules, 3)
    assert top_values(agent, "light") == ["on"]


def test_a_reject_whose_justification_has_o_support_does_not_linger_in_the_substate():
    rules = """
    sp {start (state <s> ^superstate nil) --> (<s> ^light on ^operator <o> +) (<o> ^name cut)}
    sp {return (state <s> ^superstate <ss>) (<ss> ^operator <o>)
        --> (<ss> ^light on - ^again yes)}
    sp {restore (state <s> ^again yes) --> (<s> ^light on)}
    """
    agent, _ = run(rules, 3)
    assert top_values(agent, "light") == ["on"]


SELECTION = """
sp {start (state <s> ^superstate nil) --> (<s> ^ground yes ^hint yes)}
sp {propose*two (state <s> ^superstate.ground yes)
    --> (<s> ^operator <a> + <b> +) (<a> ^name one) (<b> ^name two)}
sp {return (state <s> ^impasse no-change ^superstate <ss> ^operator <o>) --> (<ss> ^answer yes)}
sp {propose*forget (state <s> ^answer yes) --> (<s> ^operator <o> +) (<o> ^name forget)}
sp {apply*forget (state <s> ^operator.name forget) --> (<s> ^hint yes -)}
sp {prefer (state <s> ^superstate.hint yes ^operator <a> + <b> +) (<a> ^name one) (<b> ^name two)
    --> (<s> ^operator PREFERENCE)}
"""


@pytest.mark.parametrize(
    "preference", ["<a> >", "<b> <", "<a> > <b>", "<b> < <a>", "<b> -", "<b> ~", "<a> !"]
)
def test_a_result_rests_on_the_preferences_that_chose_the_substates_operator(preference):
    agent, decisions = run(SELECTION.replace("PREFERENCE", preference), 4)
    assert decisions == [(1, "state no-change"), (2, "one"), (1, "forget"), (1, "state no-change")]
    assert top_values(agent, "answer") == []


DEPENDENCY = """
sp {start (state <s> ^superstate nil) --> (<s> ^light on ^operator <o> +) (<o> ^name outer)}
sp {propose (state <s> ^superstate.superstate nil) --> (<s> ^operator <o> +) (<o> ^name inner)}
sp {switch*off (state <s> ^superstate <ss> ^operator <o> ^seen yes) --> (<ss> ^light on -)}
"""


def test_a_substate_goes_when_what_its_first_o_supported_element_tested_changes():
    rules = "sp {note (state <s> ^superstate.light on ^operator <o>) --> (<s> ^seen yes)}"
    _, decisions = run(DEPENDENCY + rules, 4)
    assert decisions[-1] == (1, "operator no-change")


def test_later_o_supported_elements_add_nothing_to_a_goal_dependency_set():
    rules = """
    sp {begin (state <s> ^impasse no-change ^operator <o>) --> (<s> ^begun yes)}
    sp {note (state <s> ^superstate.light on ^operator <o> ^begun yes) --> (<s> ^seen yes)}
    """
    _, decisions = run(DEPENDENCY + rules, 4)
    assert decisions[-1] == (2, "operator no-change")


@pytest.mark.parametrize(
    "sibling",
    [
        "sp {infer (state <s> ^superstate.light on) --> (<s> ^seen maybe)}",
        "sp {also (state <s> ^superstate.light on ^operator <o>) --> (<s> ^seen yes)}",
    ],
    ids=["another value with i-support", "the same value"],
)
def test_a_goal_dependency_set_takes_in_every_support_for_the_first_attribute(sibling):
    note = "sp {note (state <s> ^impasse no-change ^operator <o>) --> (<s> ^seen yes)}"
    for rules in (f"{note}\n{sibling}", f"{sibling}\n{note}"):
        _, decisions = run(DEPENDENCY + rules, 4)
        assert decisions[-1] == (1, "operator no-change")


def test_an_interruption_in_an_earlier_phase_does_not_hasten_the_check_of_a_decision():
    rules = """
    sp {keep (state <s> ^thing <t>) --> (<s> ^kept <k>)}
    sp {apply (state <s> ^superstate.thing <t> ^operator <o>) --> (<s> ^applied <a>)}
    sp {propose (state <s> ^superstate <ss>) (<ss> ^superstate <sss>) --> (<ss> ^operator <o> + >)}
    sp {give (state <s> ^superstate.superstate <sss>) --> (<sss> ^thing <t>)}
    """
    agent, _ = run(rules, 12)
    assert agent.command("print --internal --depth 9 <s>").count("^applied") == 4


@pytest.mark.parametrize(("other", "answers"), [("= -1", ["yes"]), ("=", [])])
def test_indifference_between_two_operators_is_no_reason_once_both_have_numbers(other, answers):
    rules = f"""
    decide indifferent-selection --epsilon-greedy
    decide indifferent-selection --epsilon 0
    sp {{value (state <s> ^operator <a> + <b> +) (<a> ^name one) (<b> ^name two)
        --> (<s> ^operator <a> = 1 ^operator <b> {other})}}
    """
    agent, _ = run(SELECTION.replace("PREFERENCE", "<a> = <b>") + rules, 4)
    assert top_values(agent, "answer") == answers


def test_a_change_in_a_rejected_operators_value_renews_the_impasse():
    rules = """
    sp {start (state <s> ^superstate nil) --> (<s> ^ground yes ^operator <o> + -)}
    sp {value (state <s> ^operator <o> + -^hint) --> (<s> ^operator <o> = 1)}
    sp {return (state <s> ^superstate <ss>) (<ss> ^ground yes) --> (<ss> ^hint yes)}
    """
    _, decisions = run(rules, 3)
    assert decisions == [(1, "state no-change"), (1, "state no-change"), (2, "state no-change")]


@pytest.mark.parametrize(("number", "third"), [("", (1, "late")), ("= 0", (2, "state no-change"))])
def test_a_proposal_from_a_substate_ties_until_its_rl_rules_have_fired(number, third):
    rules = f"""
    decide indifferent-selection --epsilon-greedy
    decide indifferent-selection --epsilon 0
    sp {{start (state <s> ^superstate nil) --> (<s> ^ground yes ^operator <o> +) (<o> ^name early)}}
    sp {{early (state <s> ^operator <o> +) (<o> ^name early) --> (<s> ^operator <o> = 1)}}
    sp {{late (state <s> ^operator <o> +) (<o> ^name late) --> (<s> ^operator <o> = 2)}}
    sp {{return (state <s> ^superstate <ss>) (<ss> ^ground yes)
        --> (<ss> ^operator <o> + {number}) (<o> ^name late)}}
    """
    _, decisions = run(rules, 3)
    assert decisions[-1] == third


def test_a_result_rests_on_the_rl_rules_that_chose_the_substates_operator():
    rules = """
    decide indifferent-selection --epsilon-greedy
    decide indifferent-selection --epsilon 0
    sp {other (state <s> ^operator <b> +) (<b> ^name two) --> (<s> ^operator <b> = -1)}
    """
    agent, decisions = run(SELECTION.replace("PREFERENCE", "<a> = 1") + rules, 4)
    assert decisions[1:3] == [(2, "one"), (1, "forget")]
    assert top_values(agent, "answer") == []


def test_a_justification_with_a_negation_replaces_an_older_one_that_says_the_same():
    rules = """
    sp {start (state <s> ^superstate nil) --> (<s> ^ground yes ^hint yes)}
    sp {first (state <s> ^superstate <ss>) (<ss> ^ground yes -^veto) --> (<ss> ^answer yes)}
    sp {wait (state <s> ^superstate.answer yes) --> (<s> ^operator <o> +) (<o> ^name wait)}
    sp {note (state <s> ^impasse no-change) --> (<s> ^noted yes)}
    sp {second (state <s> ^superstate <ss> ^noted yes) (<ss> ^ground yes -^veto)
        --> (<ss> ^answer yes)}
    """
    agent, _ = run(rules, 2)
    assert agent.command("print --justifications --full").count("^answer") == 1


def test_an_element_that_a_failed_action_leaves_unlinked_adds_nothing_to_a_dependency_set():
    rules = """
    sp {fail (state <s> ^superstate.light <word> ^operator <o>) --> (<word> ^part <p>) (<p> ^a 1)}
    sp {see (state <s> ^impasse no-change) --> (<s> ^seen yes)}
    """
    _, decisions = run(DEPENDENCY + rules, 4)
    assert decisions[-1] == (2, "operator no-change")
