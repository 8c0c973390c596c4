"""How often each policy draws each operator."""

import math
import pickle
from collections import Counter
from random import Random

import pytest

from soarlike.decide.exploration import Exploration


@pytest.fixture
def bandit(load):
    def bandit(options, *arms):
        rules = [
            f"""sp {{arm*{n} (state <s> ^in.step <t>)
            --> (<s> ^operator <o> + = {value}) (<o> ^name {n} ^step <t>)}}"""
            for n, value in enumerate(arms)
        ]
        return load("source world", *rules, f"indifferent-selection {options}")

    return bandit


def shares(agent, arms, draws=1200):
    counts = Counter(agent.step({"step": agent.steps})["action"]["name"] for _ in range(draws))
    return [counts[n] / draws for n in range(arms)]


@pytest.mark.parametrize(
    ("options", "arms", "chances"),
    [
        ("--softmax", [1, 3], [0.25, 0.75]),
        ("--softmax", [-5, 1, 1], [0, 0.5, 0.5]),
        ("--softmax", [-1, -9], [0.5, 0.5]),
        ("--boltzmann --temperature 2", [0, 2 * math.log(3)], [0.25, 0.75]),
        ("--boltzmann --temperature 1", [1e6, 1e6 + math.log(3)], [0.25, 0.75]),
        ("--boltzmann --temperature 1", [-1e6, -1e6 + math.log(3)], [0.25, 0.75]),
        ("--boltzmann --temperature 1e300", [-100, 100], [0.5, 0.5]),
        ("--epsilon-greedy --epsilon 0.6", [1, 2, 0], [0.2, 0.6, 0.2]),
        ("--epsilon-greedy --epsilon 0", [2, 2, 1], [0.5, 0.5, 0]),
    ],
)
def test_a_policy_draws_with_its_chances(bandit, options, arms, chances):
    assert shares(bandit(options, *arms), len(arms)) == pytest.approx(chances, abs=0.045)


@pytest.mark.parametrize(
    ("temperature", "arms"),
    [("1e-320", [0, 1]), ("1e-300", ["-9.0e299", "9.0e299"]), ("0.001", [-2000, -1000])],
)
def test_cold_boltzmann_is_greedy_and_does_not_overflow(bandit, temperature, arms):
    assert shares(bandit(f"--boltzmann --temperature {temperature}", *arms), 2, 30) == [0, 1]


def test_first_and_last_always_take_opposite_ends(bandit):
    ends = [shares(bandit(policy, 1, 1), 2, 30) for policy in ("--first", "--last")]
    assert sorted(ends) == [[0, 1], [1, 0]]


@pytest.mark.parametrize(("mode", "taken"), [("--sum", [1, 0]), ("--avg", [0, 1])])
def test_an_operators_numbers_are_summed_or_averaged(bandit, mode, taken):
    agent = bandit("--epsilon-greedy --epsilon 0", "2 = 3", 4)
    agent.command(f"numeric-indifferent-mode {mode}")
    assert shares(agent, 2, 10) == taken


def test_greedy_overrides_the_policy_only_within_its_block(bandit):
    agent = bandit("--boltzmann --temperature 1000", 0, 1, 1)
    with agent.greedy():
        assert shares(agent, 3, 200) == pytest.approx([0, 0.5, 0.5], abs=0.1)
    assert shares(agent, 3, 200)[0] > 0.2


@pytest.mark.parametrize(
    ("parameter", "policy", "rate", "after_three"),
    [
        ("epsilon", "exponential", 0.5, 0.1),
        ("epsilon", "linear", 0.1, 0.5),
        ("epsilon", "linear", 0.5, 0),
        ("temperature", "exponential", 0.5, 0.1),
        ("temperature", "linear", 0.1, 0.5),
    ],
)
def test_a_schedule_lowers_its_parameter_each_decision(load, parameter, policy, rate, after_three):
    agent = load(
        f"indifferent-selection --{parameter} 0.8",
        f"indifferent-selection --reduction-policy {parameter} {policy}",
        f"indifferent-selection --reduction-rate {parameter} {policy} {rate}",
        "run 2; indifferent-selection --auto-reduce on; run 3",
    )
    shown = agent.command(f"indifferent-selection --{parameter}")
    assert float(shown) == pytest.approx(after_three)


def test_a_temperature_reduced_to_nothing_is_greedy(bandit):
    agent = bandit("--boltzmann --auto-reduce on --reduction-rate temperature exponential 0", 0, 1)
    shares(agent, 2, 1)
    assert shares(agent, 2, 30) == [0, 1]


every_policy = pytest.mark.parametrize("policy", Exploration(Random()).policy.options)


@every_policy
def test_tools_foretell_and_explain_every_policys_draw(bandit, policy):
    agent = bandit(f"--{policy} --temperature 2 --epsilon 0.6", 1, 2, 0)
    decisions = []
    agent.on("decision", decisions.append)
    agent.step({"step": -1})
    drawn = next(it for it in decisions if it.operator)
    chances = {int(it.name): it.probability for it in drawn.candidates}
    assert drawn.policy == policy
    assert shares(agent, 3, 400) == pytest.approx([chances[n] for n in range(3)], abs=0.08)

    agent = bandit(f"--{policy}")
    agent.command("sp {arms (state <s>) --> (<s> ^operator <a> + = 1, <b> + = 2)}; run 2 --phase")
    foretold = agent.command("predict")
    agent.run(1)
    assert agent.goals[0].operator_id == foretold
    account = agent.command("help decide").partition(f"  --{policy}\n")[2].splitlines()[0]
    assert account.strip() in agent.why()


@every_policy
def test_every_policy_outlasts_saving_and_export_and_serves_a_team(load, policy):
    agent = load("source two-doors", f"indifferent-selection --{policy}")
    for copy in (pickle.loads(pickle.dumps(agent)), load(agent.export())):
        assert copy.command("indifferent-selection") == policy
        trace = copy.command("run 2")
        assert "[ann]" in trace
        assert "[bob]" in trace
