"""Declaring goals and kinds of reward, and the mistakes that this catches."""

import pytest

from soarlike import CommandError, RuleError, RunError

from .kitchen import KITCHEN, show


def test_a_rule_can_make_any_substate_a_goal(load, values):
    agent = load(
        KITCHEN,
        "excise propose*boil",
        "sp {name (state <s> ^attribute state ^superstate.goal meal) --> (<s> ^goal boil)}",
    )
    assert [show(agent, "cold"), show(agent, "hot", gas=-1)] == ["heat", "serve"]
    assert values(agent)["heat"] == -1
    assert agent.temperatures["boil"] == 4


def test_goal_lists_the_temperatures_which_survive_init(kitchen):
    agent = kitchen()
    show(agent, "hot")
    agent.command("init-soar")
    assert "goal boil --temperature 4 " in agent.command("goal")
    assert show(agent, "cold") == "heat"


def test_goal_lists_the_temperature_of_a_goal_that_has_not_cooled(load):
    assert "8" in load(KITCHEN).command("goal").splitlines()[0]


def test_goal_and_kind_mean_nothing_until_something_is_declared(written):
    rules = """
    sp {a (state <s> ^superstate nil ^reward-link <l>)
    --> (<s> ^goal lunch ^outcome tasty) (<l> ^reward.kind any)}
    sp {b (state <s> ^goal <g> ^outcome <o>) --> (write <g> | | <o>)}"""
    assert written(rules, 3) == ["lunch", "tasty"]


@pytest.mark.parametrize(
    ("rule", "meant"),
    [
        ("(state <s> ^goal boill) --> (<s> ^a 1)", "boil"),
        ("(state <s> ^goal << meal boill >>) --> (<s> ^a 1)", "boil"),
        ("(state <s> ^goal {<g> boill}) --> (<s> ^a 1)", "boil"),
        ("(state <s> ^goal <> boill) --> (<s> ^a 1)", "boil"),
        ("(state <s> ^in -^goal boill) --> (<s> ^a 1)", "boil"),
        ("(state <s> ^in) -{(<s> ^goal boill ^b 1)} --> (<s> ^a 1)", "boil"),
        ("(state <s> ^superstate.goal meel) --> (<s> ^a 1)", "meal"),
        ("(state <s> ^superstate <t>) (<t> ^goal meel) --> (<s> ^a 1)", "meal"),
        ("(state <s> ^impasse tie) --> (<s> ^goal boill)", "boil"),
        ("(state <s> ^goal boil) --> (<s> ^outcome sucess)", "success"),
        ("(state <s> ^outcome failur) --> (<s> ^a 1)", "failure"),
        ("(state <s> ^reward-link <l>) --> (<l> ^reward <r>) (<r> ^kind gass ^value 1)", "gas"),
        ("(state <s> ^reward-link <l>) --> (<l> ^reward.kind internl)", "internal"),
        ("(state <s> ^reward-link.reward <r>) --> (<r> ^kind gass)", "gas"),
        ("(state <s> ^reward-link.reward.kind gass) --> (<s> ^a 1)", "gas"),
    ],
)
def test_a_misspelling_in_a_rule_is_an_error_when_its_file_loads(agent, tmp_path, rule, meant):
    (tmp_path / "a.soar").write_text(f"sp {{typo {rule}}}\n{KITCHEN}")
    with pytest.raises(RuleError) as caught:
        agent.source(tmp_path / "a.soar")
    assert caught.value.place.line == 1
    assert meant in caught.value.hint


def test_a_misspelling_in_a_gp_is_an_error(agent, tmp_path):
    gp = "gp {v (state <s> ^goal [boil meel] ^operator <o> +) --> (<s> ^operator <o> = 0)}"
    (tmp_path / "a.soar").write_text(KITCHEN + gp)
    with pytest.raises(RuleError, match="meel"):
        agent.source(tmp_path / "a.soar")


def test_goal_and_kind_are_free_words_on_other_objects(kitchen):
    agent = kitchen("sp {own (state <s> ^goal meal) --> (<s> ^pot <p>) (<p> ^goal x ^kind iron)}")
    assert show(agent, "hot") == "serve"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("goal boil --rewards gass", "Did you mean gas"),
        ("goal boil --treshold 1", "Did you mean --threshold"),
        ("goal boil --top", "only one"),
        ("goal boil --cooling-rate 1.5", "cooling-rate must be"),
        ("goal boil --temperature 0", "temperature must be"),
        ("maxq --set colling off", "Did you mean cooling"),
    ],
)
def test_a_wrong_declaration_is_an_error(load, command, message):
    with pytest.raises(CommandError, match=message):
        load(KITCHEN, command)


def test_a_refused_declaration_changes_nothing(load):
    agent = load(KITCHEN)
    before = agent.command("goal")
    with pytest.raises(CommandError):
        agent.command("goal boil --temperature 3 --rewards gass")
    assert agent.command("goal") == before


def test_a_subgoal_that_no_rule_mentions_is_an_error_at_the_first_run(load):
    agent = load(KITCHEN, "goal boill --floor 1")
    with pytest.raises(RuleError, match="boill"):
        show(agent, "cold")


@pytest.mark.parametrize(
    "rule",
    [
        "(state <s> ^goal meal ^in.word <w>) --> (<s> ^outcome <w>)",
        "(state <s> ^attribute state ^in.word <w>) --> (<s> ^goal <w>)",
        "(state <s> ^goal boil ^in.word <w>) --> (<s> ^goal <w>)",
        "(state <s> ^in.word <w> ^reward-link <l>) --> (<l> ^reward <r>) (<r> ^kind <w> ^value 1)",
    ],
    ids=["outcome", "goal", "second goal", "kind"],
)
def test_a_computed_name_is_checked_when_it_appears(load, rule):
    agent = load(KITCHEN, f"sp {{computed {rule}}}")
    with pytest.raises(RunError, match="oops"):
        show(agent, None if "attribute" in rule else "cold", word="oops")


def test_a_goal_may_be_declared_after_a_nested_file_uses_it(agent, tmp_path):
    (tmp_path / "a.soar").write_text("goal meal --top\nsource b\ngoal boil")
    (tmp_path / "b.soar").write_text("sp {k (state <s> ^goal boil) --> (<s> ^a 1)}")
    agent.source(tmp_path / "a.soar")
    assert agent.temperatures.keys() == {"meal", "boil"}
