"""Variable elimination, against trying every joint choice."""

import itertools
import random

import pytest

from soarlike.teams.elimination import Problem, maximise


def random_problem(seed):
    draw = random.Random(seed)
    own = [[draw.gauss(0, 1) for _ in range(draw.randint(1, 3))] for _ in range(draw.randint(1, 6))]
    terms = [
        (i, a, j, b, draw.gauss(0, 2))
        for i, j in itertools.permutations(range(len(own)), 2)
        if draw.random() < 0.35
        for a, b in itertools.product(range(len(own[i])), range(len(own[j])))
    ]
    problem = Problem(own)
    for term in terms:
        problem.add(*term)

    def worth(values):
        pairs = sum(it for i, a, j, b, it in terms if (values[i], values[j]) == (a, b))
        return pairs + sum(own[i][a] for i, a in enumerate(values))

    return problem, worth, list(itertools.product(*(range(len(it)) for it in own)))


@pytest.mark.parametrize("first", [-1, 0])
def test_elimination_equals_brute_force_with_the_first_free_or_fixed(first):
    for seed in range(150):
        problem, worth, choices = random_problem(seed)
        values = [first] + [-1] * (len(problem.own) - 1)
        assert maximise(problem, values, 1000) == []
        best = max(worth(it) for it in choices if first in (-1, it[0]))
        assert worth(values) == pytest.approx(best)


def test_over_the_cap_no_one_can_do_better_alone():
    reported = 0
    for seed in range(100):
        problem, worth, choices = random_problem(seed)
        values = [-1] * len(problem.own)
        reported += bool(maximise(problem, values, 3))
        near = [it for it in choices if sum(a != b for a, b in zip(it, values, strict=True)) <= 1]
        assert worth(values) == pytest.approx(max(map(worth, near)))
    assert reported > 30


def test_a_long_chain_needs_only_small_tables():
    problem = Problem([[0.0, 0.1 * (at == 0)] for at in range(200)])
    for at, value in itertools.product(range(199), range(2)):
        problem.add(at, value, at + 1, value, -1.0)
    values = [-1] * 200
    assert maximise(problem, values, 4) == []
    assert values == [1, 0] * 100
