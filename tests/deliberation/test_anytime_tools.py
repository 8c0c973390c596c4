"""Profiles, doubling, allocation and sequencing, against worked figures and brute force."""

import re
import runpy
from itertools import combinations, product
from math import exp, inf, nan, prod
from random import Random

import pytest

from soarlike import CommandError
from soarlike.deliberation import (
    Contract,
    Doubling,
    Profile,
    allocate,
    best_sequence,
    sequence_quality,
)

# ---- Profiles ----


def test_a_measured_profile_is_the_mean_quality_of_the_largest_budget_that_fits():
    profile = Profile.measure(lambda need, budget: budget >= need, iter([1, 3, 4, 9]), [8, 2, 4])
    assert [profile(time) for time in (0, 1, 2, 3, 4, 100)] == [0, 0, 0.25, 0.25, 0.75, 0.75]


def test_a_rising_profile_keeps_only_the_budgets_that_beat_all_smaller_ones():
    rising = Profile({0: 0.3, 1: 0.2, 2: 0.3, 5: 0.6, 7: 0.5, 9: 0.7}).rising()
    assert (rising.budgets, rising.qualities) == ([0, 5, 9], [0.3, 0.6, 0.7])


def test_the_best_budget_is_where_the_next_unit_gains_less_than_it_costs():
    profile = Profile({t: 1 - 0.5**t for t in range(1, 20)})  # unit t gains 2^-t
    assert [profile.best_budget(cost) for cost in (0, 0.01, 0.1, 0.5, 9)] == [19, 6, 3, 0, 0]
    assert profile.best_budget(1, utility=lambda quality: 100 * quality) == 6
    assert profile.best_budget(lambda time: inf if time > 4 else 0) == 4


# ---- Doubling ----


def test_at_every_deadline_the_longest_finished_contract_exceeds_a_quarter_of_it():
    calls = []
    doubling = Doubling(lambda budget: calls.append(budget) or budget)
    assert doubling.answer == 0
    for time in range(1, 5000):
        assert doubling.run(1) == doubling.budget > time / 4
        assert sum(calls) <= time == doubling.time
    assert calls == [0, *(2**power for power in range(12))]


@pytest.mark.parametrize(("growth", "first"), [(2, 1), (2, 5), (3, 1), (5, 2), (1.5, 100)])
def test_the_worst_ratio_is_the_square_of_the_growth_over_one_less(growth, first):
    doubling = Doubling(int, growth, first)
    doubling.run(first)
    worst = max((doubling.time + 1) / doubling.run(1) for _ in range(40_000))
    assert worst == pytest.approx(growth**2 / (growth - 1), rel=0.02)
    assert worst < growth**2 / (growth - 1)


def test_a_small_growth_still_makes_each_contract_longer():
    assert Doubling(int, 1.01).run(1 + 2 + 3 + 4) == 4


# ---- Allocation ----


def test_diagnosis_gets_7_and_therapy_13():
    diagnosis = Contract("diagnosis", lambda t: 1 - exp(-0.3 * t))
    therapy = Contract("therapy", lambda t, q: q * (1 - exp(-0.1 * t)), [diagnosis])
    times, quality = allocate(therapy, 20)
    assert (times, f"{quality:.5f}") == ({"diagnosis": 7, "therapy": 13}, "0.63839")


def random_tree(random, size, time):
    """Staircases with flat stretches, which join their inputs in several monotone ways."""
    loose = []
    for number in range(size):
        levels = [random.random() for _ in range(time)]
        stairs = sorted(random.choices(levels or [1], k=time + 1))
        join = random.choice([prod, min, max, sum])
        taken = len(loose) if number == size - 1 else random.randint(0, len(loose))

        def profile(own, *given, stairs=stairs, join=join):
            return join([stairs[own], *given])

        loose[:taken] = [Contract(str(number), profile, loose[:taken])]
        random.shuffle(loose)
    return loose[0]


def quality_of(tree, times):
    return tree.profile(times[int(tree.name)], *(quality_of(it, times) for it in tree.inputs))


@pytest.mark.parametrize("seed", range(40))
def test_allocation_equals_brute_force(seed):
    random = Random(seed)
    size, time = random.randint(1, 5), random.randint(0, 6)
    tree = random_tree(random, size, time)
    splits = [it for it in product(range(time + 1), repeat=size) if sum(it) <= time]
    times, quality = allocate(tree, time)
    assert quality == max(quality_of(tree, it) for it in splits)
    assert quality == quality_of(tree, {int(name): it for name, it in times.items()})
    assert sum(times.values()) == min(sum(it) for it in splits if quality_of(tree, it) == quality)


def test_a_chain_may_be_deeper_than_pythons_stack():
    tree = Contract("0", lambda t: 2 * t)
    for number in range(1, 1500):
        tree = Contract(str(number), lambda t, q: t + q, [tree])
    times, quality = allocate(tree, 2)
    assert (times["0"], quality) == (2, 4)


LEAF = Contract("leaf", float)


@pytest.mark.parametrize(
    ("tree", "says"),
    [
        (Contract("top", max, [LEAF, Contract("side", max, [LEAF])]), "leaf is a shared subexpr"),
        (Contract("top", max, [LEAF, Contract("leaf", float)]), "two algorithms are called leaf"),
        (Contract("top", Profile({0: 0.5, 3: 0.4})), "falls from 0.5 at time 2 to 0.4 at time 3"),
        (Contract("top", lambda t, q: t - q, [LEAF]), "top is not monotone: .* from leaf lowers"),
        (Contract("top", lambda t: nan), "top at time 0 is no finite number"),
        (Contract("top", max, [float]), "made of Contracts"),
    ],
)
def test_allocation_refuses_what_it_cannot_solve_exactly(tree, says):
    with pytest.raises(CommandError, match=says):
        allocate(tree, 5)


# ---- Sequencing ----


def test_the_mail_sorter_prints_its_table(checkout, capsys):
    runpy.run_path(str(checkout / "examples" / "mail_sorter.py"))
    rows = re.findall(r"(0\.\d+)  by networks (.*)", capsys.readouterr().out)
    assert rows[0] == rows[1] == (f"{1 - exp(-1.8):.5f}", "9")
    assert rows[3:6] == [("0.58168", "4, 9"), ("0.52738", "7"), ("0.54376", "1, 2, 4, 8")]
    assert (rows[6][0], rows[6][1][:4]) == ("0.62530", "6, 8")
    assert rows[7:] == [("0.61796", "6"), ("0.51429", "1, 2, 4, 8")]


def simulated(qualities, budgets, deadline):
    expected = 0
    for time, chance in deadline.items():
        done = [it for at, it in enumerate(budgets) if sum(budgets[: at + 1]) <= time]
        expected += chance * (qualities[done[-1]] if done else qualities.get(0, 0))
    return expected


@pytest.mark.parametrize("seed", range(40))
def test_sequencing_equals_brute_force(seed):
    random = Random(seed)
    qualities = {t: random.random() + t / 4 for t in random.sample(range(12), 7)}
    weights = {t: random.random() for t in random.sample(range(30), random.randint(1, 9))}
    deadline = {t: it / sum(weights.values()) for t, it in weights.items()}
    tries = [it for n in range(8) for it in combinations(sorted(qualities), n)]
    tries += product(qualities, repeat=3)  # in any order, and with repeats
    budgets, quality = best_sequence(Profile(qualities), deadline)
    assert quality == pytest.approx(max(simulated(qualities, it, deadline) for it in tries))
    assert quality == pytest.approx(simulated(qualities, budgets, deadline))
    for it in random.sample(tries, 5):
        expected = simulated(qualities, it, deadline)
        assert sequence_quality(Profile(qualities), it, deadline) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        (lambda: Profile({}), "at least one budget"),
        (lambda: Profile({1.5: 1}), "a budget is a whole number from 0, not 1.5"),
        (lambda: Profile({1: nan}), "the quality for 1 is a finite number"),
        (lambda: Profile.measure(max, [], [1]), "at least one problem"),
        (lambda: Doubling(int, 1), "the growth is above 1"),
        (lambda: Doubling(int, first=0), "the first budget is a whole number from 1"),
        (lambda: Doubling(int).run(-1), "the time is a whole number from 0"),
        (lambda: allocate(LEAF, -1), "the time is a whole number from 0"),
        (lambda: best_sequence(Profile({1: 1}), 5), "the chance of each time"),
        (lambda: best_sequence(Profile({1: 1}), {1: 0.5}), "add up to 0.5, not 1"),
        (lambda: best_sequence(Profile({1: 1}), {1: 2, 2: -1}), "a chance below 0"),
    ],
)
def test_a_wrong_argument_is_named(mistake, says):
    with pytest.raises(CommandError, match=says):
        mistake()
