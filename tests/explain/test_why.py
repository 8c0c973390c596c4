"""The answers name the right rule, filter and numbers, and asking changes nothing."""

import math
import re

import pytest

import soarlike
from soarlike import CommandError

from ..differential.generator import Generator, listing

THREE = """sp {propose (state <s> ^superstate nil) --> (<s> ^operator <a> + <b> + <c> +)
    (<a> ^name a) (<b> ^name b) (<c> ^name c)}"""


def prefer(name, mark, other="c"):
    return f"""sp {{prefer*{name} (state <s> ^operator <o> + <p> +) (<o> ^name {name})
        (<p> ^name {other}) --> (<s> ^operator <o> {mark})}}"""


def block(text, name):
    """The lines about one candidate."""
    return re.search(rf"^  \w+ \({name}\)\n((?:    .*\n?)+)", text, re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (prefer("a", "-"), "the reject filter"),
        (prefer("a", "~"), "the prohibit filter"),
        (prefer("a", "<"), "the worst filter"),
        (prefer("a", "< <p>"), "worse than C"),
        (prefer("b", "> <p>", "a"), "worse than B"),
        (prefer("b", ">"), "the best filter, which keeps B"),
        (prefer("b", "!"), "the require filter, which keeps B"),
    ],
)
def test_the_filter_that_removed_a_candidate_is_named(load, rule, reason):
    agent = load(THREE, rule, "run 1")
    assert reason in block(agent.why(), "a")
    assert "Removed" not in block(agent.why(), "b")
    assert reason in agent.why_not("a")
    assert re.search(r"prefer\*[ab]", agent.why())


def test_probabilities_are_those_of_the_temperature(load):
    values = [prefer("a", "= 1"), prefer("b", "= 3"), prefer("c", "= 3")]
    text = load(THREE, *values, "indifferent-selection --boltzmann -t 2", "run 1").why()
    assert "temperature 2" in text
    chance = float(re.search(r"\(a\) +value 1 +probability (\S+)", text)[1])
    assert chance == pytest.approx(1 / (1 + 2 * math.e), abs=1e-3)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([], ["operator tie", "(a)", "(b)", "(c)", "=", "would settle it", "in propose"]),
        ([prefer("a", "!"), prefer("b", "!")], ["constraint-failure", "all required"]),
        ([prefer("a", "> <p>"), prefer("c", "> <p>", "a"), prefer("b", "-")], ["conflict"]),
        ([prefer(it, "-") for it in "abc"], ["state no-change", "Every proposal is rejected"]),
    ],
)
@pytest.mark.parametrize("decisions", [1, 6])
def test_an_impasse_is_explained_even_under_a_pile_of_states(load, rules, words, decisions):
    agent = load(THREE, *rules)
    agent.run(decisions)
    assert [word for word in words if word not in agent.why()] == []


PAINT = "sp {propose (state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name paint)}"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (
            "sp {apply (state <s> ^operator.name paint) --> (<s> ^colour white)}",
            "Applying paint, by apply, changes nothing that its proposal tests",
        ),
        ("sp {apply (state <s> ^operator.name paint ^brush) --> (<s> ^a 1)}", "what stops apply"),
        ("", "No rule applies paint"),
    ],
)
def test_an_operator_no_change_says_what_became_of_the_application(load, rule, words):
    assert words in load(PAINT, rule, "run 4").why()


def test_support_leads_back_to_the_input_through_a_substate(load):
    agent = load(
        "sp {hot (state <s> ^io.input-link.heat > 30 -^shade) --> (<s> ^hot yes)}",
        "sp {propose (state <s> ^hot yes) --> (<s> ^operator <o> +) (<o> ^name cool)}",
        """sp {send (state <s> ^superstate <top>) (<top> ^operator.name cool ^io.output-link <out>)
            --> (<out> ^fan on)}""",
    )
    agent.step({"heat": 35})
    lines = [line.strip() for line in agent.why("I3 ^fan").splitlines()]
    assert lines[0] == "(I3 ^fan on): o-support from send, in a substate"
    assert "(S1 ^hot yes): i-support from hot" in lines
    assert "(I2 ^heat 35): from the input" in lines
    assert "(<s> -^shade): nothing matched this" in lines


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ("^temperture high", ["(<s> ^temperture high)", "nearest is (S1 ^temperature high)"]),
        ("^temperature hihg", ["nearest is (S1 ^temperature high)"]),
        ("^count 1.0", ["(S1 ^count 1)", "never equal"]),
        ("^count <n> ^pot.size > <n>", ["<n> is 1", "^size 0)"]),
        ("^count -^pot", ["blocked by (S1 ^pot P1)"]),
        ("^count.size 1", ["1 is a constant"]),
        ("^count 1", ["matches, and has fired"]),
    ],
)
def test_why_not_points_at_the_condition_and_the_nearest_element(load, conditions, words):
    agent = load(
        "sp {top (state <s> ^superstate nil) --> (<s> ^temperature high ^count 1 ^pot.size 0)}",
        f"sp {{cool (state <s> {conditions}) --> (<s> ^done yes)}}",
        "run 4",
    )
    assert [word for word in words if word not in agent.why_not("cool")] == []


def test_an_unknown_name_gets_a_hint(load):
    with pytest.raises(CommandError, match="Did you mean paint"):
        load(PAINT).why_not("piant")


LEARNER = """rl --set learning on; rl --set learning-rate 0.5; rl --set discount-rate 0.5
sp {start (state <s> ^superstate nil -^n) --> (<s> ^operator <o> +) (<o> ^name start)}
sp {begin (state <s> ^operator.name start) --> (<s> ^n 0)}
sp {propose (state <s> ^n <n>) --> (<s> ^operator <o> +) (<o> ^name count ^n <n>)}
sp {count (state <s> ^operator.n <n>) --> (<s> ^n <n> - (+ <n> 1))}
sp {first (state <s> ^operator <o> +) (<o> ^n 0) --> (<s> ^operator <o> = 2)}
sp {second (state <s> ^operator <o> +) (<o> ^n 1) --> (<s> ^operator <o> = 8)}
sp {prize (state <s> ^n 1 ^reward-link <r>) --> (<r> ^reward.value 10)}
sp {toll (state <s> ^n 1 ^reward-link <r>) --> (<r> ^reward.value -3)}"""


def test_why_value_gives_the_numbers_of_the_update_and_the_rules_behind_its_reward(load):
    text = load(LEARNER, "run 3").why_value("first")
    assert "= 7 + 0.5 * 8 - 2 = 9" in text
    assert "= 2 + 0.5 * 1 * 9 = 6.5" in text
    assert re.search(r"10 +from prize", text)
    assert re.search(r"-3 +from toll", text)


def test_pythons_runs_are_recorded_only_when_asked(load):
    agent = load(LEARNER)
    agent.run(3)
    assert "was not recorded" in agent.why_value("first")
    assert agent.why().startswith("As the preferences stand:")
    agent.why("on")
    agent.command("soar init")
    agent.run(3)
    assert "= 6.5 + 0.5 * 1 * 4.5 = 8.75" in agent.why_value("first")
    assert agent.why().startswith("Decision 3:")


@pytest.mark.parametrize("kind", ["preferences", "structures", "learning", "chunking"])
def test_every_question_has_an_answer_and_leaves_the_run_as_it_was(kind):
    for seed in range(4):
        settings, rules = Generator(seed, kind).agent()
        asked, quiet = soarlike.Agent(seed), soarlike.Agent(seed)
        for agent in (asked, quiet):
            agent.command(listing(settings, rules) + "\nindifferent-selection -e 0.5")
            agent.command("soar max-elaborations 10; output warnings off")
        asked.why("on")
        for _ in range(6):
            assert asked.command("run 1; print -d 9 <s>") == quiet.command("run 1; print -d 9 <s>")
            answers = [asked.why(), asked.why("<ts>"), asked.why("<s> ^*")]
            answers += [asked.why_not(it.name) for it in asked.rules[:40]]
            answers += [asked.why_value(it.name) for it in asked.rl_rules]
            assert all(answers)
        assert asked.export() == quiet.export()


def test_a_rule_that_applied_an_earlier_operator_is_not_said_to_have_applied_this_one(load):
    text = load(LEARNER.replace("^operator.n <n>)", "^operator.n {<n> < 2})"), "run 5").why()
    assert "No rule applies it now" in text
    assert "what stops count" in text


def test_a_proposal_that_matches_is_not_said_to_be_stopped(load):
    agent = load(PAINT)
    assert "propose will fire first" in agent.why()
    agent.run(2)
    assert "in other states" in agent.why("S2")


def test_an_element_is_found_by_a_path_and_an_operator_by_its_name(load):
    agent = load(PAINT, "run 1")
    assert agent.why("S1 ^operator.name") == agent.why("O1 ^name paint")
    assert agent.why("^operator.name paint") == agent.why("O1 ^name")
    assert agent.why("paint") == agent.why("O1")


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        ("S1 ^operator.nmae", "Did you mean name"),
        ("S1 ^opertor.name", "Did you mean operator"),
        ("O1 ^name wash", r"There is \(O1 \^name paint\)"),
        ("S1 ^type.size", "not in working memory"),
    ],
)
def test_an_element_that_is_not_there_gets_a_lead(load, question, lead):
    with pytest.raises(CommandError, match=lead):
        load(PAINT, "run 1").why(question)


def test_an_update_is_put_down_to_the_policy_that_made_it(load):
    agent = load(LEARNER, "run 3", "rl --set learning-policy q-learning")
    assert "(Sarsa)" in agent.why_value("first")


def test_a_rule_that_matches_twice_counts_twice_in_the_estimate(load):
    twice = LEARNER.replace("{first (state <s>", "{first (state <s> ^side <any>")
    sides = "sp {sides (state <s> ^superstate nil) --> (<s> ^side left right)}"
    text = load(twice, sides, "run 3").why_value("first")
    assert "= 7 + 0.5 * 8 - 4 = 7" in text
    assert "2 times its old value" in text


def test_a_required_operators_proposal_is_the_rule_that_proposed_it(load):
    insist = "sp {insist (state <s> ^operator <o> +) --> (<s> ^operator <o> !)}"
    assert "its proposal, propose, still matches" in load(PAINT, insist, "run 2").why()
