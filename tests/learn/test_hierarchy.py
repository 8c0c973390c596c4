"""Goals, kinds of reward and cooling, for a kitchen in which `meal` calls `boil`, which heats.

The learning rate is 1, so a rule's value is the target of its last update.
"""

import pytest

from soarlike import CommandError, RuleError, RunError

KITCHEN = """
source world
rl --set learning on
rl --set learning-rate 1
rl --set discount-rate 0.5
maxq --set discount-by steps
decide indifferent-selection --boltzmann --temperature 8
reward-kinds gas praise
goal meal --top --cooling-rate 0.5 --rewards gas praise
goal boil --cooling-rate 0.5 --rewards gas

sp {propose*boil (state <s> ^goal meal ^in.water cold)
--> (<s> ^operator <o> +) (<o> ^name boil)}
sp {propose*serve (state <s> ^goal meal ^in <in>) (<in> ^water <> cold ^step <n>)
--> (<s> ^operator <o> +) (<o> ^name serve ^step <n>)}
sp {propose*heat (state <s> ^goal boil ^in.step <n>)
--> (<s> ^operator <o> +) (<o> ^name heat ^step <n>)}

sp {boil*succeed (state <s> ^goal boil ^in.water hot) --> (<s> ^outcome success)}
sp {boil*fail (state <s> ^goal boil ^in.water spilt) --> (<s> ^outcome failure)}
sp {meal*end (state <s> ^goal meal ^in.verdict <v>) --> (<s> ^outcome <v>)}

sp {reward (state <s> ^goal meal ^in <in> ^reward-link <link>)
   (<in> ^step ^{<kind> << gas praise >>} <v>)
--> (<link> ^reward <r>) (<r> ^kind <kind> ^value <v>)}

sp {boil (state <s> ^operator <o> +) (<o> ^name boil) --> (<s> ^operator <o> = 0)}
sp {heat (state <s> ^operator <o> +) (<o> ^name heat) --> (<s> ^operator <o> = 0)}
sp {serve (state <s> ^operator <o> +) (<o> ^name serve) --> (<s> ^operator <o> = 16)}
"""

PRIDE = """
sp {pride (state <s> ^goal boil ^outcome success ^reward-link <link>)
--> (<link> ^reward <r>) (<r> ^kind internal ^value 10)}
"""

# Each is a way in which `boil` goes on the input {"water": "hot", "bell": "rings"}.
REMOVALS = {
    "the proposal retracts": "",
    "the proposal stays": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> + <) (<o> ^name boil)}""",
    "a better operator appears": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> +) (<o> ^name boil)}
        sp {prefer (state <s> ^operator <a> + <b> +) (<a> ^name serve) (<b> ^name boil)
        --> (<s> ^operator <a> > <b>)}""",
    "the operator is rejected": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> +) (<o> ^name boil)}
        sp {reject (state <s> ^operator <o> + ^in.bell) (<o> ^name boil)
        --> (<s> ^operator <o> -)}""",
    "a dependency changes": """
        sp {propose*boil (state <s> ^goal meal) --> (<s> ^operator <o> + <) (<o> ^name boil)}
        sp {remember (state <s> ^goal boil ^operator.name heat ^in.water cold)
        --> (<s> ^was cold)}""",
    "the parent notices late": """
        sp {cold (state <s> ^goal meal ^in.water cold) --> (<s> ^cold yes)}
        sp {need (state <s> ^cold yes) --> (<s> ^need heat)}
        sp {propose*boil (state <s> ^need heat) --> (<s> ^operator <o> +) (<o> ^name boil)}""",
}

SLOW_SUCCESS = """
sp {bubbles (state <s> ^goal boil ^in.water hot) --> (<s> ^bubbles yes)}
sp {steam (state <s> ^bubbles yes) --> (<s> ^steam yes)}
sp {whistle (state <s> ^steam yes) --> (<s> ^whistle yes)}
sp {boil*succeed (state <s> ^whistle yes) --> (<s> ^outcome success)}
"""


def show(agent, water, **rest):
    return agent.step({"step": agent.steps, "water": water, **rest})["action"]["name"]


def end(agent, water="hot", truncated=False, **rest):
    agent.end_episode({"step": agent.steps, "water": water, **rest}, truncated)


@pytest.fixture
def kitchen(load):
    """An agent that has chosen `boil` and, below it, `heat`."""

    def kitchen(*changes):
        agent = load(KITCHEN, *changes)
        assert show(agent, "cold") == "heat"
        return agent

    return kitchen


@pytest.mark.parametrize("success", ["", SLOW_SUCCESS], ids=["at once", "in four waves"])
@pytest.mark.parametrize("removal", REMOVALS)
def test_last_reward_and_success_reach_a_subgoal_once(kitchen, values, updates, removal, success):
    agent = kitchen(PRIDE, REMOVALS[removal], success)
    assert show(agent, "hot", gas=-1, bell="rings") == "serve"
    assert values(agent) == {"heat": -1 + 10, "boil": -1 + 0.5 * 16, "serve": 16}
    assert updates(agent) == {"heat": 1, "boil": 1, "serve": 0}
    assert agent.temperatures == {"meal": 8, "boil": 4}


@pytest.mark.parametrize("removal", [it for it in REMOVALS if it != "the proposal stays"])
def test_a_subgoal_that_is_cut_off_neither_learns_nor_cools(kitchen, values, updates, removal):
    agent = kitchen(REMOVALS[removal])
    assert show(agent, "gone", gas=-1, bell="rings") == "serve"
    assert updates(agent)["heat"] == 0
    assert values(agent)["boil"] == 7
    assert agent.temperatures["boil"] == 8


def test_a_subgoal_that_fails_learns_without_cooling(kitchen, values):
    agent = kitchen()
    show(agent, "spilt", gas=-3)
    assert values(agent)["heat"] == -3
    assert agent.temperatures["boil"] == 8


def test_no_operator_is_applied_while_a_subgoal_waits_to_go(load):
    text = []
    watch = "sp {watch (state <s> ^operator.name heat ^in.water hot) --> (write late) (<s> ^x 1)}"
    agent = load(KITCHEN, watch, output=text.append)
    assert [show(agent, "cold"), show(agent, "hot")] == ["heat", "serve"]
    assert text == []


def test_the_parent_chooses_again_after_an_outcome(kitchen, updates):
    agent = kitchen(
        "sp {quit (state <s> ^goal boil ^first <n> ^in.step > <n>) --> (<s> ^outcome failure)}",
        "sp {mark (state <s> ^goal boil ^operator.step <n> -^first) --> (<s> ^first <n>)}",
    )
    assert show(agent, "cold") == "heat"
    assert updates(agent)["boil"] == 1


@pytest.mark.parametrize(
    ("verdict", "temperature"), [("success", 4), ("failure", 8), (None, 8)], ids=str
)
def test_the_top_goal_learns_at_any_end_and_cools_on_success(kitchen, values, verdict, temperature):
    agent = kitchen()
    show(agent, "hot")
    end(agent, praise=5, verdict=verdict)
    assert values(agent)["serve"] == 5
    assert agent.temperatures["meal"] == temperature


def test_a_failing_top_goal_learns_and_cuts_off_its_subgoal(kitchen, values, updates):
    agent = kitchen()
    end(agent, "cold", gas=-1, praise=-20, verdict="failure")
    assert values(agent)["boil"] == -21
    assert updates(agent)["heat"] == 0
    assert agent.temperatures == {"meal": 8, "boil": 8}


def test_goals_that_succeed_on_the_same_input_all_learn_and_cool(kitchen, values):
    agent = kitchen()
    end(agent, gas=-1, praise=20, verdict="success")
    assert values(agent) == {"heat": -1, "boil": 19, "serve": 16}
    assert agent.temperatures == {"meal": 4, "boil": 4}


def test_a_subgoal_that_succeeds_as_the_episode_is_truncated_still_learns(kitchen, values):
    agent = kitchen()
    end(agent, truncated=True, gas=-1)
    assert values(agent) == {"heat": -1, "boil": 7, "serve": 16}
    assert agent.temperatures == {"meal": 8, "boil": 4}


def test_the_top_goal_begins_a_new_run_after_its_outcome(kitchen, values):
    agent = kitchen()
    show(agent, "hot")
    show(agent, "hot", verdict="success", praise=3)
    assert values(agent)["serve"] == 3
    show(agent, "hot", verdict="success")
    assert agent.temperatures["meal"] == 4
    show(agent, "hot")
    show(agent, "hot", verdict="success")
    assert agent.temperatures["meal"] == 2


def test_each_of_two_episodes_ends_a_run_of_the_top_goal(kitchen):
    agent = kitchen()
    end(agent, verdict="success")
    show(agent, "cold")
    end(agent, verdict="success")
    assert agent.temperatures == {"meal": 2, "boil": 2}


@pytest.mark.parametrize(("gas", "temperature"), [(-1.9, 4), (-2, 8), (2.1, 8)])
def test_a_goal_cools_only_with_an_error_below_its_threshold(kitchen, gas, temperature):
    agent = kitchen("goal boil --threshold 2")
    show(agent, "hot", gas=gas)
    assert agent.temperatures["boil"] == temperature


@pytest.mark.parametrize(("threshold", "temperature"), [(4.9, 8), (5.1, 4)])
def test_the_error_is_the_mean_of_absolute_errors(kitchen, threshold, temperature):
    agent = kitchen(f"goal boil --threshold {threshold}")
    show(agent, "cold", gas=-4)  # error -4
    show(agent, "hot", gas=2)  # error +6
    assert agent.temperatures["boil"] == temperature


def test_each_run_has_its_own_error(kitchen):
    agent = kitchen("goal boil --threshold 1")
    show(agent, "hot", gas=-50)
    show(agent, "cold")
    show(agent, "hot", gas=-50)
    assert agent.temperatures["boil"] == 4


def test_a_goal_cools_from_its_own_temperature_down_to_its_floor(load):
    agent = load(KITCHEN, "goal boil --temperature 12 --floor 2")
    seen = []
    for _ in range(4):
        show(agent, "cold")
        show(agent, "hot")
        seen.append(agent.temperatures["boil"])
    assert seen == [6, 3, 2, 2]


def test_a_goal_draws_at_its_own_temperature(load):
    stir = """
    rl --set learning off
    sp {propose*stir (state <s> ^goal boil ^in.step <n>)
    --> (<s> ^operator <o> + = -1) (<o> ^name stir ^step <n>)}"""

    def actions(settings):
        agent = load(KITCHEN, stir, settings)
        return {show(agent, "cold") for _ in range(40)}

    assert actions("goal meal --temperature 0.001") == {"heat", "stir"}
    assert actions("goal boil --temperature 0.001") == {"heat"}
    assert actions("goal meal --temperature 0.001; maxq --set goal-temperatures off") == {"heat"}


def test_a_reward_goes_only_to_the_goals_that_receive_its_kind(kitchen, values):
    agent = kitchen()
    show(agent, "hot", gas=-1, praise=100)
    assert values(agent) == {"heat": -1, "boil": 107, "serve": 16}


def test_a_reward_on_a_subgoals_link_is_routed_upwards(kitchen, values):
    agent = kitchen(PRIDE.replace("internal", "praise"))
    show(agent, "hot")
    assert values(agent) == {"heat": 0, "boil": 18, "serve": 16}


@pytest.mark.parametrize(("kind", "second"), [("^kind praise", 4), ("^kind internal", 4), ("", 6)])
def test_a_lasting_reward_counts_again_only_if_it_has_no_kind(load, values, kind, second):
    tip = f"""sp {{tip (state <s> ^goal meal ^in.tip ^reward-link <link>)
    --> (<link> ^reward <r>) (<r> {kind} ^value 2)}}"""
    agent = load(KITCHEN, tip, "rl --set discount-rate 0")
    show(agent, "hot")
    show(agent, "hot", tip=1)
    assert values(agent)["serve"] == 2
    show(agent, "hot", tip=1, praise=4)
    assert values(agent)["serve"] == second


def test_three_steps_in_a_subgoal_discount_by_the_rate_cubed(kitchen, values):
    agent = kitchen()
    show(agent, "cold", gas=-1)
    show(agent, "cold", gas=-1)
    show(agent, "hot", gas=-1)
    assert values(agent)["boil"] == -1 - 0.5 - 0.25 + 16 * 0.125


def test_by_decisions_a_subgoal_discounts_once(kitchen, values):
    agent = kitchen("maxq --set discount-by decisions")
    show(agent, "cold", gas=-1)
    show(agent, "cold", gas=-1)
    show(agent, "hot", gas=-1)
    assert values(agent)["boil"] == -3 + 8


@pytest.mark.parametrize(
    ("switch", "heat", "boil", "temperature"),
    [
        ("maxq --set cooling on", 9, 107, 4),
        ("maxq --set cooling off", 9, 107, 8),
        ("maxq --set goal-temperatures off", 9, 107, 8),
        ("maxq --set reward-routing off", 109, 107, 4),
        ("maxq --set internal-rewards off", -1, 107, 4),
        ("goal boil --threshold 1", 9, 107, 8),
        ("goal boil --threshold 1; maxq --set bellman-test off", 9, 107, 4),
        ("rl --set learning off", 0, 0, 8),
    ],
)
def test_a_switch_changes_only_its_own_part(kitchen, values, switch, heat, boil, temperature):
    agent = kitchen(PRIDE, switch)
    show(agent, "hot", gas=-1, praise=100)
    assert values(agent) == {"heat": heat, "boil": boil, "serve": 16}
    assert agent.temperatures == {"meal": 8, "boil": temperature}


@pytest.mark.parametrize("water", ["spilt", "gone"])
def test_without_the_failure_test_every_end_is_a_success(kitchen, values, water):
    agent = kitchen("maxq --set failure-test off")
    show(agent, water, gas=-1)
    assert values(agent)["heat"] == -1
    assert agent.temperatures["boil"] == 4


@pytest.mark.parametrize("truncated", [False, True])
def test_with_three_switches_off_one_temperature_cools_each_episode(kitchen, truncated):
    switches = ["goal-temperatures", "bellman-test", "failure-test"]
    agent = kitchen("goal meal --threshold 0", *[f"maxq --set {it} off" for it in switches])
    end(agent, "cold", truncated, gas=-1)
    assert agent.temperatures == {"meal": 4, "boil": 4}


def test_a_greedy_agent_neither_learns_nor_cools(load, updates):
    agent = load(KITCHEN)
    with agent.greedy():
        show(agent, "cold")
        end(agent, gas=-1, verdict="success")
    assert set(updates(agent).values()) == {0}
    assert agent.temperatures == {"meal": 8, "boil": 8}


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


def test_the_agent_takes_new_input_after_a_wrong_outcome(kitchen):
    agent = kitchen()
    with pytest.raises(RunError, match="oops"):
        show(agent, "cold", verdict="oops")
    assert show(agent, "hot") == "serve"


def test_init_is_not_the_end_of_a_run(kitchen, updates):
    agent = kitchen("maxq --set failure-test off")
    agent.command("init-soar")
    assert (updates(agent)["heat"], agent.temperatures["boil"]) == (0, 8)


def test_a_halt_with_an_outcome_counts_once(kitchen, values):
    agent = kitchen("sp {stop (state <s> ^goal meal ^outcome success) --> (halt)}")
    show(agent, "hot")
    end(agent, verdict="success", praise=3)
    assert (values(agent)["serve"], agent.temperatures["meal"]) == (3, 4)


def test_a_goal_may_be_declared_after_a_nested_file_uses_it(agent, tmp_path):
    (tmp_path / "a.soar").write_text("goal meal --top\nsource b\ngoal boil")
    (tmp_path / "b.soar").write_text("sp {k (state <s> ^goal boil) --> (<s> ^a 1)}")
    agent.source(tmp_path / "a.soar")
    assert agent.temperatures.keys() == {"meal", "boil"}


def test_success_average_moves_the_temperature_towards_the_floor(kitchen):
    agent = kitchen("goal boil --schedule success-average --averaging-rate 0.5 --floor 0.5")
    show(agent, "hot")
    assert agent.temperatures["boil"] == pytest.approx(8 * (0.5 / 8) ** 0.5)
    show(agent, "cold")
    show(agent, "spilt")
    assert agent.temperatures["boil"] == pytest.approx(8 * (0.5 / 8) ** 0.25)


def test_a_schedule_in_python_is_told_of_each_run_and_gives_the_temperature(load):
    told = []

    def schedule(run):
        told.append((run.goal, run.temperature, run.succeeded, run.error, run.runs, run.successes))
        return run.temperature - 1

    agent = load(KITCHEN)
    agent.add_schedule("linear", schedule)
    agent.command("goal boil --schedule linear")
    for water, gas in [("cold", 0), ("hot", -3), ("cold", 0), ("spilt", -1)]:
        show(agent, water, gas=gas)
    assert told == [("boil", 8, True, 3, 1, 1), ("boil", 7, False, 2, 2, 1)]


@pytest.mark.parametrize("temperature", [-1, float("nan"), None, "warm"])
def test_a_schedule_that_gives_no_temperature_is_an_error(load, temperature):
    agent = load(KITCHEN)
    agent.add_schedule("wrong", lambda run: temperature)
    agent.command("goal boil --schedule wrong")
    show(agent, "cold")
    with pytest.raises(RunError):
        show(agent, "hot")


@pytest.mark.parametrize(
    ("water", "gas", "count"), [("hot", -1, 1), ("spilt", -1, 1), ("hot", -3, 0)]
)
def test_the_gate_passes_only_runs_that_settled(kitchen, updates, water, gas, count):
    agent = kitchen("maxq --set gate on; goal boil --threshold 2")
    show(agent, water, gas=gas)
    assert updates(agent) == {"heat": 1, "boil": count, "serve": 0}


def test_value_rules_take_what_the_subtask_earns_and_the_others_the_rest(load, values):
    rule = """sp {%s*value :value (state <s> ^operator <o> + ^goal) (<o> ^name %s)
    --> (<s> ^operator <o> = 0)}"""
    agent = load(KITCHEN, PRIDE, rule % ("heat", "heat"), rule % ("boil", "boil"))
    for _ in range(2):
        show(agent, "cold")
        end(agent, gas=-1, praise=100, verdict="success")
    expected = {"heat*value": -1, "heat": 10, "boil*value": -1, "boil": 100, "serve": 16}
    assert values(agent) == expected


@pytest.mark.parametrize(
    ("name", "temperatures"),
    [("boil", (8, 3)), ("subgoals", (8, 3)), ("meal", (3, 8)), ("goals", (3, 3))],
)
def test_configure_reaches_the_goals_that_it_names(load, name, temperatures):
    agent = load(KITCHEN)
    agent.configure(f"{name}.temperature", 3)
    assert tuple(agent.temperatures.values()) == temperatures


def test_initial_value_starts_the_named_rules_anew(kitchen, values, updates):
    agent = kitchen()
    end(agent, gas=-1)
    agent.command("initial-value 2.5 he")
    assert values(agent) == {"heat": 2.5, "boil": -1, "serve": 16}
    assert updates(agent)["heat"] == 0
