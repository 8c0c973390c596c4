"""Given the same random draws, RL rules learn what a table in NumPy does."""

import random
import re

import gymnasium
import numpy as np
import pytest

import soarlike

ALPHA, GAMMA, EPSILON, TOLERANCE = 0.4, 0.95, 0.2, 1e-4


def plain_learner(env, seed, episodes, policy, trace_decay, max_steps):
    """The textbook's Sarsa(λ) and Watkins' Q(λ), with accumulating traces."""
    draws = random.Random(seed)
    q = np.zeros((env.observation_space.n, env.action_space.n))

    def choose(state):
        best = q[state] == q[state].max()
        chances = (1 - EPSILON) * best / best.sum() + EPSILON / len(best)
        return np.searchsorted(chances.cumsum(), draws.random(), "right")

    returns = []
    for _ in range(episodes):
        state, _ = env.reset(seed=draws.getrandbits(32))
        action, traces = choose(state), np.zeros_like(q)
        returns.append(0)
        for _ in range(max_steps):
            following, reward, terminated, _, _ = env.step(int(action))
            returns[-1] += reward
            then = None if terminated else choose(following)
            ahead = 0.0
            if not terminated:
                ahead = q[following].max() if policy == "q-learning" else q[following, then]
            strays = not terminated and q[following, then] < ahead
            traces[state, action] += 1
            q += ALPHA * (reward + GAMMA * ahead - q[state, action]) * traces
            if terminated:
                break
            traces *= GAMMA * trace_decay
            traces[traces < TOLERANCE] = 0
            if strays:
                traces[:] = 0
            state, action = following, then
    return q, returns


def learned_table(agent, shape):
    q = np.zeros(shape)
    pattern = r"\^feature (\d+).*?\^name (\d+).*?= (\S+)\)"
    for state, action, value in re.findall(pattern, agent.command("print --rl --full"), re.S):
        q[int(state), int(action)] = float(value)
    return q


@pytest.mark.parametrize("trace_decay", [0, 0.7])
@pytest.mark.parametrize("policy", ["q-learning", "sarsa"])
@pytest.mark.parametrize(
    ("world", "options", "episodes", "max_steps"),
    [
        ("CliffWalking-v1", {}, 15, 120),
        ("FrozenLake-v1", {"desc": ["SFF", "FFH", "FFG"]}, 80, 15),
    ],
    ids=["cliff", "slippery"],
)
def test_values_equal_a_plain_learners(
    agent, world, options, episodes, max_steps, policy, trace_decay
):
    agent.source("tabular")
    for name, value in {
        "learning-policy": policy,
        "learning-rate": ALPHA,
        "decay-mode": "normal",
        "discount-rate": GAMMA,
        "epsilon": EPSILON,
        "auto-reduce": False,
        "initial-value": 0,
        "eligibility-trace-decay-rate": trace_decay,
        "eligibility-trace-tolerance": TOLERANCE,
    }.items():
        agent.configure(name, value)
    env = gymnasium.make(world, **options)
    history = soarlike.train(agent, env, episodes, max_steps=max_steps)
    q, returns = plain_learner(env, 0, episodes, policy, trace_decay, max_steps)
    assert history.returns == returns
    assert min(history.steps) < max_steps == max(history.steps)  # both kinds of ending occurred
    assert np.count_nonzero(q) > 10
    np.testing.assert_allclose(learned_table(agent, q.shape), q, rtol=1e-9, atol=1e-12)
