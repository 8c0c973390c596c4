"""Each goal's temperature, and the schedules that lower it."""

import pytest

from soarlike import RunError

from .kitchen import KITCHEN, show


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
