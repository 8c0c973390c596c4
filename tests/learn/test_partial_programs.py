"""ALisp's three parts, against the exact values of random programs."""

import copy
from random import Random

import pytest

from .programs import Program


def learned(agent):
    return {it.name: it.value for it in agent.rl_rules}


def exact(program):
    options = [program.options[id] for id in program.paths]
    return {
        f"{part}*{it.id}": program.exact(it)[part]
        for it in options
        for part in program.parts_of(it)
    }


@pytest.mark.parametrize("seed", range(16))
def test_each_part_is_exact_and_they_add_up_to_the_optimal_value(load, seed):
    program = Program(Random(seed))
    policy = f"rl --set learning-policy {['sarsa', 'q-learning'][seed % 2]}"
    values = learned(program.train(load(*program.rules, policy)))
    assert values == pytest.approx(exact(program))
    for id in program.paths:
        total = sum(values[f"{part}*{id}"] for part in ("value", "completion", "external"))
        assert total == pytest.approx(program.optimal(program.options[id]))


@pytest.mark.parametrize("forgetful", [{0}, {1}, {2}, {1, 2, 3}], ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_routines_with_and_without_the_external_part_mix(load, seed, forgetful):
    program = Program(Random(seed), forgetful)
    assert learned(program.train(load(*program.rules))) == pytest.approx(exact(program))


@pytest.mark.parametrize("seed", range(2))
def test_an_agent_that_is_saved_at_every_step_learns_the_same(load, seed):
    program, random = Program(Random(seed), {2}), Random(seed)
    agents = [load(*program.rules, "rl --set eligibility-trace-decay-rate 0.5") for _ in "ab"]
    for path in random.choices(list(program.paths.values()), k=2):
        agents = [program.play(agents[0], path), program.play(agents[1], path, copy.deepcopy)]
    assert agents[0].export() == agents[1].export()


@pytest.mark.parametrize(
    ("excised", "last"),
    [(None, "The far door earns -3"), ("external", "The near door earns -11")],
    ids=["ALisp", "MAXQ-Q"],
)
def test_only_the_external_part_finds_the_better_of_two_exits(load, excised, last):
    text = []
    agent = load("source two-exits", output=text.append)
    for rule in agent.rl_rules:
        if rule.part == excised:
            agent.command(f"excise {rule.name}")
    agent.run(300)
    assert "".join(text).splitlines()[-20:] == [last] * 20


# `day` calls `chore`, which sweeps until the room is clean. Then the day rests, which is no choice
# while the input has ^idle. With a learning rate of 1, a value is the target of its last update.
DAY = """
source world
rl --set learning on
rl --set learning-rate 1
rl --set discount-rate 0.5
maxq --set discount-by steps
reward-kinds effort pay
goal day --top --rewards effort pay
goal chore --rewards effort

sp {propose*chore (state <s> ^goal day ^in.room dirty) --> (<s> ^operator <o> +) (<o> ^name chore)}
sp {propose*rest (state <s> ^goal day ^in <in>) (<in> ^room <> dirty ^step <n>)
--> (<s> ^operator <o> +) (<o> ^name rest ^step <n>)}
sp {propose*sweep (state <s> ^superstate.operator.name chore ^in.step <n>)
--> (<s> ^operator <o> +) (<o> ^name sweep ^step <n>)}
sp {done (state <s> ^goal chore ^in.room clean) --> (<s> ^outcome success)}
sp {reward (state <s> ^goal day ^in <in> ^reward-link <link>)
   (<in> ^step ^{<kind> << effort pay >>} <v>)
--> (<link> ^reward <r>) (<r> ^kind <kind> ^value <v>)}

sp {r :value (state <s> ^operator <o> +) (<o> ^name sweep) --> (<s> ^operator <o> = 2)}
sp {c (state <s> ^operator <o> +) (<o> ^name sweep) --> (<s> ^operator <o> = 4)}
sp {e :external (state <s> ^operator <o> +) (<o> ^name sweep) --> (<s> ^operator <o> = 8)}
sp {rest (state <s> ^operator <o> + -^in.idle) (<o> ^name rest) --> (<s> ^operator <o> = 32)}
"""
UNTOUCHED = {"r": 2, "c": 4, "e": 8}


def show(agent, room, **rest):
    agent.step({"step": agent.steps, "room": room, **rest})


def end(agent, room, truncated=False, **rest):
    agent.end_episode({"step": agent.steps, "room": room, **rest}, truncated)


def sweeping(agent):
    return {name: value for name, value in learned(agent).items() if name in UNTOUCHED}


@pytest.fixture
def day(load):
    """An agent that has chosen to sweep."""

    def day(*changes):
        agent = load(DAY, *changes)
        show(agent, "dirty")
        return agent

    return day


def test_within_a_run_the_external_part_has_the_rewards_that_only_its_callers_receive(day):
    agent = day()
    show(agent, "dirty", effort=-1, pay=10)
    assert sweeping(agent) == {"r": -1, "c": 0.5 * (2 + 4), "e": 10 + 0.5 * 8}


@pytest.mark.parametrize("room", ["clean", "flooded"], ids=["returns", "is cut off"])
def test_after_a_run_it_has_the_rewards_since_and_the_whole_of_the_next_choice(day, room):
    agent = day()
    show(agent, room, effort=-1, idle="yes")
    show(agent, room, effort=-6)
    assert sweeping(agent) == {"r": -1, "c": 0, "e": 0.5 * -6 + 0.25 * 32}


def test_an_episode_that_ends_within_a_run_ends_all_three_parts(day):
    agent = day("goal chore --cooling-rate 0.5 --temperature 8")
    end(agent, "dirty", effort=-1, pay=-20)
    assert sweeping(agent) == {"r": -1, "c": 0, "e": -20}
    assert agent.temperatures["chore"] == 8


@pytest.mark.parametrize(
    ("room", "idle", "expected"),
    [
        ("dirty", None, UNTOUCHED),
        ("clean", None, {"r": -1, "c": 0, "e": 0.5 * 32}),
        ("clean", "yes", {"r": -1, "c": 0, "e": 8}),
    ],
    ids=["within the run", "with a choice to come", "with none"],
)
def test_truncation_is_not_taken_for_an_end(day, room, idle, expected):
    agent = day()
    end(agent, room, truncated=True, effort=-1, idle=idle)
    show(agent, "clean", pay=100)
    assert sweeping(agent) == expected


@pytest.mark.parametrize("command", ["init", "rl --set learning off", "excise e"])
def test_a_choice_that_waits_is_forgotten(day, command):
    agent = day()
    show(agent, "clean", idle="yes")
    agent.command(command)
    show(agent, "clean", idle="yes")
    agent.command("rl --set learning on")
    heard = []
    agent.on("update", heard.append)
    show(agent, "clean", pay=100)
    assert heard == []


def test_a_halt_is_the_end_of_the_episode(day):
    agent = day("sp {stop (state <s> ^goal day ^reward-link.reward.kind pay) --> (halt)}")
    show(agent, "clean", idle="yes")
    end(agent, "clean", idle="yes", pay=6)
    assert learned(agent)["e"] == 3


def test_internal_rewards_stay_out_of_the_external_part(day):
    joy = """sp {joy (state <s> ^goal day ^in.step ^reward-link <link>)
    --> (<link> ^reward <r>) (<r> ^kind internal ^value 1000)}"""
    agent = day(joy)
    for _ in range(2):
        show(agent, "clean")
    show(agent, "dirty")
    rest = learned(agent)["rest"]
    show(agent, "clean")
    assert rest > 1000
    assert learned(agent)["e"] == 0.5 * (0.5 * 32)  # one update of `rest`, and one step


def test_a_trace_carries_what_follows_a_return_back_through_the_run(day):
    late = """sp {late :external (state <s> ^operator <o> + ^in.late) (<o> ^name sweep)
    --> (<s> ^operator <o> = 16)}
    sp {e :external (state <s> ^operator <o> + -^in.late) (<o> ^name sweep)
    --> (<s> ^operator <o> = 8)}"""
    agent = day(late, "rl --set eligibility-trace-decay-rate 0.5")
    show(agent, "dirty", late="yes")
    show(agent, "clean", pay=4)
    assert (learned(agent)["late"], learned(agent)["e"]) == (4 + 16, 8 + 0.25 * 4)


@pytest.mark.parametrize(("policy", "next_part"), [("q-learning", 8), ("sarsa", 9)])
def test_q_learning_takes_the_part_of_the_operator_with_the_best_sum(day, policy, next_part):
    mop = """sp {propose*mop (state <s> ^goal chore ^in <in>) (<in> ^step <n> ^wet)
    --> (<s> ^operator <o> +) (<o> ^name mop ^step <n>)}
    sp {mop :external (state <s> ^operator <o> +) (<o> ^name mop) --> (<s> ^operator <o> = 9)}
    decide indifferent-selection --first"""
    agent = day(mop, f"rl --set learning-policy {policy}")
    show(agent, "dirty", wet="yes")
    assert agent.choices[-1].operator.startswith("mop")
    assert learned(agent)["e"] == 0.5 * next_part


def test_a_substate_that_is_no_declared_goal_has_the_part_too(load):
    rules = "\n".join(it for it in DAY.splitlines() if not it.startswith(("goal ", "reward-kinds")))
    agent = load(rules.replace("^goal day", "^superstate nil"))
    show(agent, "dirty")
    show(agent, "dirty")
    assert sweeping(agent) == {"r": 0, "c": 3, "e": 4}
    show(agent, "clean")
    assert sweeping(agent) == {"r": 0, "c": 0, "e": 16}


def test_an_agent_that_is_saved_after_a_return_still_learns_from_what_follows(day):
    agent = day()
    show(agent, "clean", idle="yes")
    agent = copy.deepcopy(agent)
    show(agent, "clean", pay=2)
    assert learned(agent)["e"] == 1 + 8


def test_an_export_keeps_the_parts(day, load):
    agent = day()
    show(agent, "clean", effort=-1)
    again = load(agent.export())
    assert {it.name: (it.part, it.value) for it in again.rl_rules} == {
        "r": ("value", -1),
        "c": ("completion", 0),
        "e": ("external", 16),
        "rest": ("completion", 32),
    }


def test_why_and_python_show_the_parts_of_a_value(day):
    agent = day()
    said = agent.command("why")
    assert "e (RL :external)" in said
    assert "Its parts: value 2, completion 4, external 8." in said
    assert agent.candidates()[0].parts == (2, 4, 8, None)


def test_why_value_names_each_parts_target(day):
    agent = day("why on")
    show(agent, "dirty", pay=10)
    assert "less its external part, 8." in agent.command("why-value c")
    assert "the external part of the operator selected next" in agent.command("why-value e")
    state, heard = agent.goals[-1].state, []
    agent.on("update", heard.append)
    show(agent, "clean", idle="yes")
    show(agent, "clean", pay=6)
    said = agent.command("why-value e")
    assert f"The last was in {state}" in said
    assert "= 3 + 0.25 * 32 - 14 = -3" in said
    assert "of the kind pay, discounted by 0.5" in said
    assert "The goal had returned" in said
    assert [(it.part, it.goal) for it in heard] == [
        (part, "chore") for part in ("value", "completion", "external")
    ]
