"""Trains the bundled learners with their default settings, and prints how well each seed did."""

import argparse
import statistics

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import soarlike


def lake(seed, size, goal=1.0, step=0.0, has_walls=False):
    """A deterministic grid, new for each seed. Its obstacles are holes, which end it, or walls."""
    layout = generate_random_map(size, 0.75, 1000 + seed)
    env = gymnasium.make("FrozenLake-v1", desc=layout, is_slippery=False)
    cells = "".join(layout)
    for state, moves in env.unwrapped.P.items():
        for action, [(_, target, _, _)] in moves.items():
            target = state if has_walls and cells[target] == "H" else target
            reward = goal if cells[target] == "G" else step
            moves[action] = [(1.0, target, reward, cells[target] in "GH")]
    return env


def best_return(env, discount=1.0):
    """By value iteration over the length of an episode."""
    world = env.unwrapped
    moves = np.array([[(it * 3)[:3] for it in row.values()] for row in world.P.values()], float)
    chance, target, reward, ends = np.moveaxis(moves, 3, 0)
    chance /= chance.sum(2, keepdims=True)
    values = np.zeros(len(moves))
    for _ in range(env.spec.max_episode_steps or 100):
        ahead = discount * (1 - ends) * values[target.astype(int)]
        values = (chance * (reward + ahead)).sum(2).max(1)
    return values @ world.initial_state_distrib


def mean_return(agent, env, episodes):
    return statistics.fmean(soarlike.evaluate(agent, env, episodes).returns)


def share_of_best(agent, env, episodes):
    return mean_return(agent, env, episodes) / best_return(env)


def is_shortest(agent, env, episodes):
    """Whether the worst episode is optimal. A discount tells a short way from a long one."""
    history = soarlike.evaluate(agent, env, episodes)
    if not np.allclose(history.returns, best_return(env), rtol=1e-9, atol=0):
        return False
    rewards = {move[0][2] for moves in env.unwrapped.P.values() for move in moves.values()}
    only_goal_pays = min(rewards) == 0
    discounted = max(rewards) * 0.9 ** (max(history.steps) - 1)
    return not only_goal_pays or bool(np.isclose(discounted, best_return(env, 0.9), atol=0))


def named(name):
    return lambda _: gymnasium.make(name)


# Each has an agent, a world for each seed, episodes of training, a measure and its episodes.
TASKS = {
    "cliff": ("tabular", named("CliffWalking-v1"), 1000, mean_return, 5),
    "taxi": ("tabular", named("Taxi-v4"), 5000, share_of_best, 3000),
    "slippery": ("tabular", named("FrozenLake-v1"), 10_000, share_of_best, 3000),
    "blackjack": ("tabular", named("Blackjack-v1"), 20_000, mean_return, 10_000),
    "holes": ("tabular", lambda seed: lake(seed, 8), 5000, is_shortest, 5),
    "holes-small": ("tabular", lambda seed: lake(seed + 100, 8, 0.01), 5000, is_shortest, 5),
    "walls-huge": (
        "tabular",
        lambda seed: lake(seed + 200, 10, 1e6, 0, True),
        5000,
        is_shortest,
        5,
    ),
    "walls-costs": (
        "tabular",
        lambda seed: lake(seed + 300, 10, 50, -1, True),
        5000,
        is_shortest,
        5,
    ),
    "holes-costs": ("tabular", lambda seed: lake(seed + 400, 6, 1, -0.01), 5000, is_shortest, 5),
    "holes-steep": ("tabular", lambda seed: lake(seed + 500, 6, 50, -1), 5000, is_shortest, 5),
    "mountain-car": ("tiled", named("MountainCar-v0"), 2000, mean_return, 100),
    "cart-pole": ("tiled", named("CartPole-v1"), 500, mean_return, 30),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), help=", ".join(TASKS))
    parser.add_argument("--runs", type=int, default=5, help="one for each seed from 0")
    parser.add_argument("--first", default="", help="commands to run before training")
    arguments = parser.parse_args()
    for task in arguments.tasks:
        name, make, episodes, measure, trials = TASKS[task]
        results, seconds = [], 0
        for seed in range(arguments.runs):
            agent, env = soarlike.Agent(seed), make(seed)
            agent.source(name)
            agent.command(arguments.first)
            seconds += soarlike.train(agent, env, episodes).cpu_seconds / arguments.runs
            results.append(f"{measure(agent, env, trials):.4g}")
        print(f"{task}, {episodes:,} episodes, {seconds:.1f} s each:", *results, flush=True)


if __name__ == "__main__":
    main()
