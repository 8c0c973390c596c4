"""Generated agents give the same decisions, memory, RL values and chunks here and on real Soar."""

import pytest

from .comparison import DECISIONS, compare, compare_exploring
from .generator import KINDS, Generator, listing
from .oracle import Soar

pytest.importorskip("soar_sml")


@pytest.fixture(scope="module")
def soar():
    reference = Soar()
    yield reference
    reference.close()


@pytest.mark.parametrize("kind", KINDS)
def test_generated_agents_behave_as_they_do_on_soar(soar, kind):
    seeds = range(25)
    compared = 0
    for seed in seeds:
        agent = Generator(seed, kind).agent()
        agreed, difference = compare(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > len(seeds) * DECISIONS / 2


def test_exploring_agents_learn_what_they_do_on_soar_from_the_same_choices(soar):
    compared = 0
    for seed in range(12):
        agent = Generator(seed, "learning").agent()
        agreed, difference = compare_exploring(soar, *agent)
        assert difference is None, f"seed {seed}, decision {agreed + 1}:\n{listing(*agent)}"
        compared += agreed
    assert compared > 6 * DECISIONS
