"""Trains 15 peasants beside a scripted and a random team, and times steps of peasants far apart."""

import argparse
import statistics
import time

import soarlike
from soarlike.worlds.peasants import baselines, parallel_env

MAX_STEPS = 300


def learned(env, seed, episodes, trials):
    agent = soarlike.Agent(seed)
    agent.source("peasants")
    soarlike.train(agent, env, episodes, max_steps=MAX_STEPS)
    played = []

    def note(history):
        ending = history.returns[-1], history.steps[-1], env.collisions, not env.agents
        played.append(baselines.Episode(*ending))

    soarlike.evaluate(agent, env, trials, note, max_steps=MAX_STEPS)
    return played


def unlearned(env, team, seed, trials):
    seeds = range(seed * trials, (seed + 1) * trials)
    return [baselines.play(env, team(it), it, MAX_STEPS) for it in seeds]


def compare(stochastic, seeds, episodes, trials):
    env = parallel_env(stochastic=stochastic)
    teams = {
        "learned": lambda seed: learned(env, seed, episodes, trials),
        "scripted": lambda seed: unlearned(env, lambda _: baselines.ScriptedTeam(), seed, trials),
        "random": lambda seed: unlearned(env, baselines.RandomTeam, seed, trials),
    }
    for name, play in teams.items():
        began = time.process_time()
        runs = [play(seed) for seed in range(seeds)]
        returns = [statistics.fmean(it.reward for it in run) for run in runs]
        every = [it for run in runs for it in run]
        _, steps, collisions, finished = map(statistics.fmean, zip(*every, strict=True))
        print(
            f"{'stochastic' if stochastic else 'deterministic'}, {name}: "
            f"return {statistics.fmean(returns):.1f} ({min(returns):.1f} to {max(returns):.1f}), "
            f"{steps:.0f} steps, {collisions:.1f} collisions, {finished:.0%} finished, "
            f"{(time.process_time() - began) / seeds:.1f} CPU seconds a seed",
            flush=True,
        )


def time_apart(count, steps=100):
    """Peasants that stand ten cells apart, on a map as long as that takes, each choose a move."""
    agent = soarlike.Agent(0)
    agent.source("peasants")
    agent.configure("learning", True)
    base = {"name": "base", "kind": "base", "row": 0, "column": 0}
    known = {"last-row": 10 * count + 10, "last-column": 11, "place": [base]}
    seen = {"column": 5, "at": "nothing", "carrying": "wood", "wood-needed": 1, "gold-needed": 1}
    effectors = {f"p{it}": seen | {"row": 10 * it + 5, "reward": -1} for it in range(count)}
    times = []
    for step in range(steps):
        began = time.process_time()
        agent.step({"step": step, "map": known, "effectors": effectors})
        times.append(time.process_time() - began)
    mean = statistics.fmean(times[10:]) * 1e6
    print(f"{count} apart: {mean:.0f} microseconds a step, {mean / count:.0f} a peasant")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--episodes", type=int, default=20)
    parser.add_argument("--trials", type=int, default=4)
    options = parser.parse_args()
    for count in (1, 4, 15, 60):
        time_apart(count)
    for stochastic in (False, True):
        compare(stochastic, options.seeds, options.episodes, options.trials)
