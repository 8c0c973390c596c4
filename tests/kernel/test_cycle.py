"""Support, substates, results, and starting and stopping."""

import pytest

WAIT = "soar wait-snc on\n"
ONCE = """
sp {propose (state <s> ^superstate nil -^done) --> (<s> ^operator <o> +) (<o> ^name go)}
"""
FINISH = "sp {finish (state <s> ^operator.name go) --> (<s> ^done yes)}\n"


def top(agent):
    return " ".join(agent.command("print <ts>").split())


@pytest.mark.parametrize(
    ("rule", "lasts"),
    [
        ("(state <s> ^superstate nil -^done) --> (<s> ^mark 1)", False),
        ("(state <s> ^operator <o> +) --> (<s> ^mark 1)", False),
        ("(state <s> ^operator.name go) --> (<s> ^mark 1)", True),
        (":i-support (state <s> ^operator.name go) --> (<s> ^mark 1)", False),
        (":o-support (state <s> ^superstate nil -^done) --> (<s> ^mark 1)", True),
    ],
)
def test_only_o_supported_elements_outlast_their_match(load, rule, lasts):
    seen = "sp {seen (state <s> ^mark 1) --> (write seen)}"
    agent = load(WAIT, ONCE, FINISH, f"sp {{mark {rule}}}", seen)
    assert agent.command("trace 0; run 3") == "seen"
    assert ("^mark" in top(agent)) == lasts


def test_an_element_stays_while_any_rule_supports_it(load):
    agent = load(
        WAIT + ONCE + FINISH,
        "sp {brief (state <s> ^superstate nil -^done) --> (<s> ^mark 1)}",
        "sp {lasting (state <s> ^superstate nil) --> (<s> ^mark 1)}; run 3",
    )
    assert "^mark 1" in top(agent)
    agent.command("excise lasting; run 1")
    assert "^mark" not in top(agent)


def test_an_operator_replaces_a_value(written):
    rules = """
    sp {start :o-support (state <s> ^superstate nil) --> (<s> ^n 0)}
    sp {propose (state <s> ^n < 3) --> (<s> ^operator <o> +)}
    sp {count (state <s> ^operator <o> ^n <n>) --> (<s> ^n <n> - (+ <n> 1)) (write <n> | |)}"""
    assert written(rules, 8) == ["0", "1", "2"]


def test_rules_in_one_wave_all_fire(written):
    rules = """
    sp {a :o-support (state <s> ^superstate nil -^b) --> (<s> ^a 1) (write |a |)}
    sp {b :o-support (state <s> ^superstate nil -^a) --> (<s> ^b 1) (write |b |)}"""
    assert sorted(written(rules, 2)) == ["a", "b"]


def test_a_result_resolves_a_tie_and_the_substate_goes(load):
    agent = load("""
    sp {propose (state <s> ^superstate nil)
    --> (<s> ^operator <a> + <b> +) (<a> ^name a) (<b> ^name b)}
    sp {choose (state <s> ^impasse tie ^item-count 2 ^item <o> ^superstate <t>) (<o> ^name b)
    --> (<t> ^operator <o> >)}""")
    agent.run(2)
    assert "(b)" in agent.command("print --stack")
    assert "S2" not in agent.command("print --stack")


def test_a_tie_keeps_its_substate_when_its_items_change(load):
    agent = load("""
    sp {a (state <s> ^superstate nil) --> (<s> ^operator <a> + <b> +)}; run 1
    sp {c (state <s> ^superstate nil) --> (<s> ^operator <c> +)}; run 2""")
    assert "^item-count 3" in agent.command("print S2")


@pytest.mark.parametrize(("tested", "lasts"), [("^operator.name go", True), ("-^done", False)])
def test_a_result_has_the_support_of_its_justification(load, tested, lasts):
    agent = load(
        ONCE,
        f"sp {{local (state <s> ^superstate <t>) (<t> ^superstate nil {tested}) --> (<s> ^k 1)}}",
        "sp {result (state <s> ^k 1 ^superstate <t>) --> (<t> ^answer <a>) (<a> ^n 42)}",
        "sp {finish (state <s> ^operator.name go ^answer.n 42) --> (<s> ^done yes)}",
    )
    agent.run(6)
    assert "^done yes" in top(agent)
    assert ("^answer" in top(agent)) == lasts


def test_an_i_supported_result_outlasts_its_substate_until_its_reason_goes(load):
    agent = load("""
    sp {fact (state <s> ^superstate nil) --> (<s> ^fact 1)}
    sp {result (state <s> ^superstate <t>) (<t> ^fact <n>) --> (<t> ^answer <n>)}
    sp {propose (state <s> ^answer) --> (<s> ^operator <o> +) (<o> ^name go)}; run 2""")
    assert "S2" not in agent.command("print --stack")
    assert "^answer 1" in top(agent)
    agent.command("excise fact result; run 2")
    assert "^answer" not in top(agent)


@pytest.mark.parametrize(("change", "stays"), [("used", False), ("unused", True)])
def test_a_substate_goes_when_what_its_lasting_elements_depend_on_changes(load, change, stays):
    agent = load(f"""
    sp {{used (state <s> ^superstate nil) --> (<s> ^used 1)}}
    sp {{unused (state <s> ^superstate nil) --> (<s> ^unused 1)}}
    {ONCE}
    sp {{copy (state <s> ^superstate.used <n>) --> (<s> ^copy <n>)}}
    sp {{other (state <s> ^superstate.unused <n>) --> (<s> ^other <n>)}}
    sp {{propose*note (state <s> ^superstate.operator.name go -^noted) --> (<s> ^operator <o> +)}}
    sp {{note (state <s> ^operator <o> ^copy <n>) --> (<s> ^noted <n>)}}; run 4""")
    assert "^noted 1" in agent.command("print S2")
    agent.command(f"excise {change}; run 2")
    assert ("S2" in agent.command("print --stack")) == stays


def test_a_halt_lasts_until_init(load):
    agent = load(ONCE, "sp {stop (state <s> ^operator) --> (<s> ^mark 1) (halt)}")
    assert "halted" in agent.run()
    assert "halted" in agent.run(5)
    assert (agent.halted, agent.decisions) == (True, 1)
    agent.command("soar init")
    assert (agent.halted, agent.decisions) == (False, 0)
    assert "^mark" not in top(agent)


@pytest.mark.parametrize(
    ("rule", "before"),
    [
        ("(state <s> ^done) --> (write x) (interrupt)", "x"),
        (":interrupt (state <s> ^operator) --> (write x) (<s> ^y 1)", ""),
    ],
    ids=["function", "flag"],
)
def test_a_run_goes_on_after_an_interrupt(load, rule, before):
    text = []
    agent = load(WAIT, ONCE, FINISH, f"sp {{pause {rule}}}", output=text.append)
    assert "Interrupt" in agent.run(9)
    assert "".join(text).strip() == before
    assert agent.run(3) == ""
    assert "".join(text).strip() == "x"


def test_a_run_after_init_is_the_same_as_the_first(load):
    agent = load(ONCE, FINISH, "trace 4")
    first = agent.command("run 4; print --depth 3 <ts>")
    agent.command("init-soar")
    assert agent.command("run 4; print --depth 3 <ts>") == first


def test_a_run_stops_past_max_goal_depth(load):
    agent = load("soar max-goal-depth 5")
    assert "max-goal-depth" in agent.run()
    assert agent.decisions == 5


def test_endless_elaboration_stops_at_max_elaborations_with_a_warning(load):
    warnings = []
    rule = "sp {flip (state <s> ^superstate nil -^on) --> (<s> ^on 1)}"
    agent = load(rule, "soar max-elaborations 9", warnings=warnings.append)
    assert agent.run(1) == ""
    assert "max-elaborations" in "".join(warnings)


def test_a_rule_added_while_running_matches_what_is_there(load):
    agent = load(WAIT, ONCE, FINISH, "run 3", "sp {late (state <s> ^done <d>) --> (write <d>)}")
    assert agent.command("trace 0; run 2") == "yes"


def test_replacing_a_rule_withdraws_what_the_old_one_made(load):
    rule = "sp {a (state <s> ^superstate nil) --> (<s> ^n %d)}; run 2"
    text = top(load(WAIT, rule % 1, rule % 2))
    assert "^n 2" in text
    assert "^n 1" not in text


def test_excising_a_proposal_removes_its_operator_and_substates(load):
    agent = load(ONCE, "run 4", "excise propose", WAIT, "run 2")
    assert len(agent.command("print --stack").splitlines()) == 1


def test_the_highest_state_fires_first(load):
    agent = load("""run 2
    sp {below (state <s> ^superstate.superstate nil) --> (write |below |)}
    sp {above (state <s> ^superstate nil) --> (write |above |)}""")
    assert agent.command("trace 0; run 1").split() == ["above", "below"]


def test_a_substate_does_not_fire_on_what_a_higher_state_is_removing(written):
    rules = f"""{ONCE}
    sp {{result (state <s> ^superstate <t>) (<t> ^operator.name go) --> (<t> ^flag 1)}}
    sp {{above (state <s> ^operator.name go ^flag) --> (<s> ^flag 1 - ^done yes) (write |above |)}}
    sp {{below (state <s> ^superstate.flag) --> (write |below |)}}"""
    assert written(rules, 4) == ["above"]
