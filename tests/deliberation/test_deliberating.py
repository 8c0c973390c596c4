"""The library, on a problem that it knows nothing of: which box to take, at a price for a look."""

import copy
import math

import pytest
from scipy.integrate import quad
from scipy.stats import norm

import soarlike
from soarlike.errors import CommandError, RunError

# Box a looks best, b is best, and c is between them.
BOXES = """
source deliberate
sp {boxes (state <s> ^superstate nil) --> (<s> ^deliberate <d> ^box <a> <b> <c>)
   (<a> ^name a ^looks 5 ^holds 3) (<b> ^name b ^looks 4 ^holds 9) (<c> ^name c ^looks 1 ^holds 6)}
sp {propose*take (state <s> ^box <b> -^taken) (<b> ^name <n>)
   --> (<s> ^operator <o> +) (<o> ^name <n> ^box <b>)}
sp {apply*take (state <s> ^operator.box.name <n>) --> (<s> ^taken <n>) (halt)}
sp {guess (state <s> ^option <p>) (<p> ^item.box.looks <e> -^seen) --> (<p> ^estimate <e>)}
sp {know (state <s> ^option <p>) (<p> ^seen <e>) --> (<p> ^estimate <e>)}
sp {apply*look (state <s> ^operator.refines <p>) (<p> ^item.box.holds <v>) --> (<p> ^seen <v>)}
"""
LOOK = """
sp {propose*look (state <s> ^option <p>) (<p> ^item.name <n> -^seen)
   --> (<s> ^operator <c> +) (<c> ^name (concat look- <n>) ^refines <p> MORE)}
"""
LEARNING = """
rl --set learning on; rl --set learning-rate 1; rl --set discount-rate 0.5
indifferent-selection --epsilon-greedy --epsilon 0
gp {value (state <s> ^deliberation ^operator <o> +) (<o> ^name [look-a look-b look-c stop])
   --> (<s> ^operator <o> = 0)}
"""


def looks(more="^cost 0.25 ^deviation 2"):
    return LOOK.replace("MORE", more)


def in_order(*names):
    """Preferences that make it look in just these boxes, in this order."""
    order = [*(f"look-{it}" for it in names), "stop"]
    counts = ["-^computations", *(f"^computations {it}" for it in range(1, len(order)))]
    return "\n".join(
        f"""sp {{order*{name} (state <s> ^operator <o> + {count} -^operator) (<o> ^name {name})
            --> (<s> ^operator <o> >)}}"""
        for count, name in zip(counts, order, strict=True)
    )


def budget(count):
    return f"sp {{budget (state <s> ^deliberate <d>) --> (<d> ^budget {count})}}"


def decisions(agent, count=30):
    made = []
    with agent.on("decision", made.append):
        agent.run(count)
    return [it.impasse or it.operator.split()[0] for it in made]


def rewards(agent):
    made = []
    with agent.on("update", made.append):
        agent.run(30)
    return [it.reward for it in made]


@pytest.fixture
def valuer(load):
    return lambda *more, **how: load(BOXES, "source deliberate-values", *more, **how)


@pytest.mark.parametrize(("deviation", "gap"), [(2, 1), (0.5, 0), (1, -3), (7.5, 2.5)])
def test_the_gaussian_gain_is_the_expected_excess_over_the_rival(written, deviation, gap):
    rule = f"sp {{a (state <s>) --> (write (* 1000000 (gaussian-gain {deviation} {gap})))}}"
    excess = quad(lambda x: (x - abs(gap)) * norm.pdf(x, 0, deviation), abs(gap), math.inf)[0]
    assert float(written(f"source deliberate; {rule}")[0]) / 1e6 == pytest.approx(excess, abs=1e-8)


@pytest.mark.parametrize("call", ["gaussian-gain -1 0", "sampling-gain 1 1", "gaussian-gain a 1"])
def test_a_gain_of_wrong_arguments_is_an_error(load, call):
    agent = load(BOXES, f"sp {{a (state <s>) --> (<s> ^gain ({call}))}}", warnings=lambda _: None)
    with pytest.raises(RunError, match=call):
        agent.step({})


@pytest.mark.parametrize("policy", ["--softmax", "--boltzmann", "--epsilon-greedy --epsilon 1"])
def test_it_computes_while_the_value_is_positive_whatever_the_policy(valuer, policy):
    # Only b's look is worth its cost at first: 0.3956 against 0.25. After it, none is.
    spread = """sp {wide (state <s> ^operator <c> +) (<c> ^name << look-b look-c >>)
                --> (<c> ^deviation 2)}
                sp {narrow (state <s> ^operator <c> +) (<c> ^name look-a) --> (<c> ^deviation 1)}"""
    for seed in range(3):
        agent = valuer(looks("^cost 0.25"), spread, f"indifferent-selection {policy}", seed=seed)
        assert decisions(agent) == ["operator tie", "look-b", "stop", "b"]


def test_a_prohibitive_cost_yields_no_computation(valuer):
    assert decisions(valuer(looks("^cost 0.4 ^deviation 2"))) == ["operator tie", "stop", "a"]


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_the_budget_limits_the_computations(valuer, count):
    agent = valuer(looks("^cost 0 ^gain 1"), budget(count), "why on")
    assert sum(it.startswith("look") for it in decisions(agent)) == count
    assert "It stopped, since the budget allows no more." in agent.why()


def test_a_long_computation_is_finished_though_it_spends_the_budget(valuer):
    slow = """excise apply*look
        sp {slowly (state <s> ^impasse no-change ^superstate.operator.refines <p>)
            (<p> ^item.box.holds <v>) --> (<p> ^seen <v>)}
        sp {only-b (state <s> ^operator <c> +) (<c> ^name look-b) --> (<c> ^gain 1)}
        sp {others (state <s> ^operator <c> +) (<c> ^cost ^name <> look-b) --> (<c> ^gain 0)}"""
    made = decisions(valuer(looks("^cost 0"), budget(1), slow))
    assert made == ["operator tie", "look-b", "operator no-change", "stop", "b"]


def test_the_favourite_wins_a_tie_among_the_best(load):
    best = "sp {best (state <s> ^operator <o> +) (<o> ^box) --> (<s> ^operator <o> >)}"
    assert decisions(load(BOXES, best))[-1] == "a"


def test_equal_estimates_have_one_favourite(load):
    level = """excise guess
        sp {level (state <s> ^option <p>) --> (<p> ^estimate 1)}"""
    agent = load(BOXES, level)
    assert decisions(agent)[:2] == ["operator tie", "stop"]
    assert (agent.halted, agent.decisions) == (True, 3)


def test_why_gives_the_values_and_the_cost(valuer):
    agent = valuer(looks("^cost 0.25"), "why on")
    agent.command("sp {g (state <s> ^operator <c> +) (<c> ^name look-b) --> (<c> ^gain 1)}")
    agent.command("sp {h (state <s> ^operator <c> +) (<c> ^name look-c) --> (<c> ^gain 0.125)}")
    agent.command("sp {i (state <s> ^operator <c> +) (<c> ^name look-a) --> (<c> ^gain 0)}")
    agent.run(1)
    assert "so a substate deliberates" in agent.why()
    agent.run(1)
    assert "(a), with the estimate 5." in agent.why()
    assert "is worth 0.75 after its cost of 0.25, and stopping is worth 0." in agent.why()
    agent.run(1)
    assert "since the best computation is worth -0.125 after its cost of 0.25" in agent.why()
    agent.run(1)
    assert "Deliberation made it best, after 1 computation.\nIt stopped, since" in agent.why()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (looks(""), "the computation look-. has no \\^cost"),
        (looks("^cost dear"), "the \\^cost of the computation .* is not a number"),
        (looks("^cost 1") + "source deliberate-values", "the computation look-.* has no value"),
        (looks() + budget("many"), "the \\^budget of \\^deliberate .* is not a number"),
        (BOXES.replace("^deliberate <d>", "^deliberate no"), "deliberate cannot be no"),
        ("excise guess", "the option P. has no \\^estimate"),
        ("sp {more (state <s> ^option <p>) --> (<p> ^estimate 0)}", "more than one \\^estimate"),
    ],
)
def test_what_a_deliberation_lacks_is_named(load, spoil, message):
    with pytest.raises(RunError, match=message):
        load(BOXES, spoil).run(10)


def test_a_misspelt_reward_is_refused(agent):
    with pytest.raises(CommandError, match="Did you mean post-hoc"):
        agent.command("deliberation --set reward posthoc")


def test_a_team_cannot_deliberate(load):
    for texts in (["source team", BOXES], [BOXES, "source team"]):
        with pytest.raises(CommandError, match="cannot both be a team and deliberate"):
            load(*texts)


# Chunking

EXACT = "sp {exact (state <s> ^option <p>) (<p> ^seen) --> (<p> ^exact yes)}"


@pytest.mark.parametrize("rules", [looks("^cost 0 ^gain 1"), looks() + budget(1) + "\n" + EXACT])
def test_a_guess_is_not_chunked(valuer, rules):
    agent = valuer(rules, "chunk always")
    first = decisions(agent)
    assert agent.halted
    assert "sp {" not in agent.command("print --chunks --full")
    agent.command("soar init")
    assert len(decisions(agent)) == len(first)


def test_exact_comparisons_are_chunked_and_hold_of_other_contents(valuer):
    agent = valuer(looks("^cost 0 ^gain 1"), EXACT, "chunk always")
    assert len(decisions(agent)) == 6
    agent.command("soar init")
    assert decisions(agent) == ["b"]
    agent.command(BOXES.replace("^holds 3", "^holds 30").replace("source deliberate", ""))
    agent.command("soar init")
    assert decisions(agent)[-1] == "a"


# Metalevel RL


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        # The favourites are a, c, c and b, which in the end are worth 3, 6, 6 and 9.
        ("post-hoc", [3 - 0.25, 0 - 0.25, 3 - 0.25, 0]),
        ("on-stopping", [-0.25, -0.25, -0.25, 9]),
    ],
)
def test_rewards_are_given_on_stopping(load, reward, expected):
    agent = load(BOXES, looks(), LEARNING, in_order(*"cab"), f"deliberation --set reward {reward}")
    agent.run(4)
    assert not any(it.updates for it in agent.rl_rules)
    assert rewards(agent) == expected


def test_confirming_the_default_gains_nothing(load):
    confirming = BOXES.replace("^holds 3", "^holds 30")
    assert rewards(load(confirming, looks(), LEARNING, in_order("a"))) == [-0.25, 0]


def test_a_deliberation_is_not_discounted_and_a_stop_needs_no_rule(load):
    agent = load(BOXES, looks(), LEARNING, in_order(*"ab"), "deliberation --set reward on-stopping")
    agent.command("excise value*4; why on")
    for _ in range(2):
        agent.run(30)
        agent.command("soar init")
    assert [it.value for it in agent.rl_rules if it.updates] == [8.5, 8.75]
    assert "from a computation's cost" in agent.why_value("value*2")


def test_a_deliberation_that_is_broken_off_teaches_nothing(load):
    agent = load(BOXES, looks(), LEARNING, in_order(*"cab"))
    agent.run(3)
    agent.command("soar init")
    assert len(rewards(agent)) == 4


ROUNDS = """
source deliberate; deliberation --set reward external
rl --set learning on; rl --set learning-rate 1; rl --set discount-rate 0.5
sp {deliberate (state <s> ^superstate nil) --> (<s> ^deliberate yes)}
sp {propose (state <s> ^superstate nil ^io.input-link <in>) (<in> ^step ^move <m>)
   --> (<s> ^operator <o> +) (<o> ^name <m>)}
sp {send :i-support (state <s> ^operator <o> ^io.output-link <out>) --> (<out> ^action <o>)}
sp {estimate (state <s> ^option <p>) --> (<p> ^estimate 0)}
sp {pay (state <s> ^io.input-link.reward <r> ^reward-link <l>) --> (<l> ^reward.value <r>)}
sp {value :template (state <s> ^deliberation ^operator <o> + ^superstate.io.input-link.step <n>)
   --> (<s> ^operator <o> = 8)}
"""


@pytest.mark.parametrize(("truncated", "last"), [(False, 3), (True, 8)])
def test_external_rewards_chain_the_deliberations_of_an_episode(load, truncated, last):
    agent = load(ROUNDS)
    # The middle step has one move, and so no tie. Each reward counts once, though two are equal.
    for step, moves in enumerate([["left", "right"], ["left"], ["left", "right"]]):
        agent.step({"step": step, "move": moves, "reward": 2 if step else 100})
    agent.end_episode({"step": 3, "reward": 3}, truncated=truncated)
    assert [it.value for it in agent.rl_rules] == [2 + 0.5 * 2 + 0.25 * 8, last]


# The gate

GATED = """
deliberation --set gate on; deliberation --set prior-deviation 2
rl --set learning on; rl --set decay-mode exp; rl --set discount-rate 0
indifferent-selection --epsilon-greedy --epsilon 0
excise guess; excise apply*take
sp {price (state <s> ^deliberate <d>) --> (<d> ^price 0.05)}
sp {guess (state <s> ^option <p>) (<p> ^learned <e> -^seen) --> (<p> ^estimate <e>)}
sp {doubt (state <s> ^operator <c> +) (<c> ^refines.doubt <d>) --> (<c> ^deviation <d>)}
sp {apply*take (state <s> ^operator.box <b>) --> (<s> ^taken <b>)}
sp {pay (state <s> ^taken.holds <r> ^reward-link <l>) --> (<l> ^reward.value <r>)}
sp {propose*again (state <s> ^taken) --> (<s> ^operator.name again)}
sp {apply*again (state <s> ^operator.name again ^taken <b>) --> (<s> ^taken <b> -)}
gp {value (state <s> ^operator <o> +) (<o> ^box.name [a b c]) --> (<s> ^operator <o> = 8)}
"""


@pytest.fixture
def gated(valuer):
    return lambda *more: valuer(looks("^cost 0.05"), GATED, *more)


@pytest.mark.parametrize(
    "change",
    ["deliberation --set gate off", "deliberation --set prior-deviation 0.1", "a dear price"],
)
def test_a_shut_gate_raises_no_tie(gated, change):
    dear = "sp {price (state <s> ^deliberate <d>) --> (<d> ^price 0.8)}"
    assert decisions(gated(), 1) == ["operator tie"]
    assert decisions(gated(dear if "price" in change else change), 1)[0] in "abc"


def test_the_gate_shuts_as_values_become_sure(gated):
    agent = gated("initial-value 2 value*1 value*3", "initial-value 3 value*2", "why on")
    assert "tie" in agent.command("run --phase 2; predict").lower()
    made = decisions(agent, 40)
    assert made[0] == "operator tie"
    assert made[made.index("stop") + 1] == "b"
    assert "operator tie" not in made[-20:]
    # Deliberating has not made the one reward of each round count twice.
    assert [it.value for it in agent.rl_rules] == [2, pytest.approx(9), 2]
    agent.run(1 + (made[-1] != "again"))
    assert "The gate is shut" in agent.why()


def test_the_gate_shuts_for_operators_that_deliberation_always_passes_over(gated):
    agent = gated()
    made = decisions(agent, 120)
    assert "operator tie" in made[:20]
    assert set(made[-20:]) == {"b", "again"}
    assert [it.updates > 0 for it in agent.rl_rules] == [False, True, False]
    agent.command("initial-value 8")
    assert "operator tie" in decisions(agent, 4)


def test_the_doubt_comes_from_the_count_and_the_variance(load):
    agent = load(
        """source deliberate; deliberation --set gate on; deliberation --set prior-deviation 2
        rl --set learning on; rl --set discount-rate 0; why on
        sp {deliberate (state <s> ^superstate nil) --> (<s> ^deliberate.price 0)}
        sp {propose (state <s> ^superstate nil ^io.input-link <in>) (<in> ^step ^move <m>)
           --> (<s> ^operator <o> +) (<o> ^name <m>)}
        sp {send :i-support (state <s> ^operator <o> ^io.output-link <out>) --> (<out> ^go <o>)}
        sp {pay (state <s> ^io.input-link.reward <r> ^reward-link <l>) --> (<l> ^reward.value <r>)}
        sp {estimate (state <s> ^option <p>) (<p> ^doubt <d> ^item.name <n>)
           --> (<p> ^estimate 0) (<s> ^<n> <d>) (note <n> <d>)}
        gp {value (state <s> ^operator <o> +) (<o> ^name [x y]) --> (<s> ^operator <o> = 0)}""",
        warnings=lambda _: None,
    )
    doubts = {}
    agent.add_action("note", doubts.__setitem__)
    for step, reward in enumerate([0, 1, 2, 6]):
        agent.step({"step": step, "move": "x", "reward": reward})
    agent.step({"step": 4, "move": ["x", "y"]})
    # The targets 1, 2 and 6 differ from their mean by 2, 1 and 3.
    assert doubts == {"x": pytest.approx(math.sqrt(2**2 + 4 + 1 + 9) / 4), "y": 2}


# Saving


@pytest.mark.parametrize("reward", ["post-hoc", "on-stopping", "external", "gate"])
def test_a_copy_made_in_any_phase_goes_on_alike(load, gated, reward):
    def make():
        if reward == "gate":
            return gated()
        return load(BOXES, looks(), LEARNING, in_order(*"cab"), f"deliberation -s reward {reward}")

    steady, saved = make(), make()
    for _ in range(10 if reward == "gate" else 5):
        saved = copy.deepcopy(saved)
        command = "trace 0; run --phase 7; print --rl; print --stack; why"
        assert saved.command(command) == steady.command(command)
    assert any(it.updates for it in saved.rl_rules)


def test_an_exported_agent_keeps_its_settings(load):
    text = load(BOXES, "deliberation --set reward external").export()
    assert load(text).command("deliberation --get reward").strip() == "external"
    assert decisions(load(text)) == ["operator tie", "stop", "a"]


def test_an_excised_rule_learns_nothing_more(load):
    agent = load(BOXES, looks(), LEARNING, in_order(*"cab"))
    agent.run(3)
    agent.command("excise value*3")
    assert len(rewards(copy.deepcopy(agent))) == 3


def test_an_agent_that_does_not_ask_is_left_in_its_tie():
    agent = soarlike.Agent(seed=0)
    agent.command(BOXES.replace("^deliberate <d>", ""))
    assert decisions(agent, 2) == ["operator tie", "state no-change"]


def test_configure_reaches_its_settings_and_keeps_it_from_teams(load):
    agent = load("source deliberate")
    agent.configure("deliberation.reward", "external")
    assert "external" in agent.command("deliberation --get reward")
    with pytest.raises(CommandError, match="cannot both be a team and deliberate"):
        agent.configure("team.enabled", True)
