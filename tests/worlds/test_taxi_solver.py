from itertools import product
from statistics import fmean

import pytest

from soarlike.worlds.taxi import Start, State, TaxiEnv, solve

COLOURS = ("red", "green", "yellow", "blue")


@pytest.mark.parametrize(
    ("finite_fuel", "score", "mean_steps", "longest"),
    [(True, 0.930885, 13.198, 21), (False, 1.092101, 11.445, 18)],
)
def test_the_optimum_has_the_known_figures(finite_fuel, score, mean_steps, longest):
    solution = solve(finite_fuel=finite_fuel)
    assert solution.score == pytest.approx(score, abs=5e-7)
    assert solution.mean_steps == pytest.approx(mean_steps, abs=5e-4)
    assert solution.longest == longest


@pytest.mark.parametrize("tie_break", [min, max])
@pytest.mark.parametrize("finite_fuel", [True, False])
def test_playing_the_best_actions_from_every_start_earns_the_optimum(finite_fuel, tie_break):
    env, solution = TaxiEnv(finite_fuel=finite_fuel), solve(finite_fuel)
    scores = []
    for start in env.starts():
        observation, _ = env.reset(options={"start": start})
        rewards = []
        for _ in range(solution.steps_to_go(start)):
            action = tie_break(solution.best_actions(State.from_observation(observation)))
            observation, reward, *_ = env.step(action)
            rewards.append(reward)
        assert rewards[-1] == 19
        scores.append(fmean(rewards))
    assert fmean(scores) == pytest.approx(env.optimum(), abs=1e-12)


@pytest.mark.parametrize(
    ("state", "steps", "actions"),
    [
        (State(3, 0, "taxi", "blue", 0), 1, ["putdown"]),
        (State(0, 4, "red", "red", 5), 2, ["pickup"]),
        (State(3, 3, "taxi", "green", 2), 3, ["north", "east"]),
        (State(2, 2, "taxi", "green", 4), 5, ["north", "east"]),
        (State(2, 2, "taxi", "green", 3), 8, ["south"]),
        (State(2, 1, "taxi", "green", 0), 7, ["fillup"]),
        (State(3, 3, "taxi", "green", 1), None, []),
    ],
)
def test_states_worked_out_on_paper(state, steps, actions):
    assert solve().steps_to_go(state) == steps
    assert [TaxiEnv.action_labels[action] for action in solve().best_actions(state)] == actions


def test_every_state_satisfies_bellmans_equation_in_the_environment():
    env, solution = TaxiEnv(), solve()

    def steps_by_way_of(state, action):
        env.reset(options={"start": Start(*state)})
        observation, reward, terminated, *_ = env.step(action)
        if terminated:
            return 1 if reward == 19 else None
        rest = solution.steps_to_go(State.from_observation(observation))
        return None if rest is None else 1 + rest

    for fields in product(range(5), range(5), (*COLOURS, "taxi"), COLOURS, range(15)):
        state = State(*fields)
        ways = {a: steps for a in range(7) if (steps := steps_by_way_of(state, a)) is not None}
        fewest = min(ways.values(), default=None)
        assert solution.steps_to_go(state) == fewest
        assert solution.best_actions(state) == tuple(a for a in ways if ways[a] == fewest)


def test_an_impossible_state_is_an_error_and_not_a_dead_end():
    with pytest.raises(ValueError, match="passenger must be"):
        solve().steps_to_go(State(0, 0, "purple", "red"))
