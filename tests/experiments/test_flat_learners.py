"""The bundled studies of Q-learning, Sarsa and their traces."""

import re
from collections import defaultdict
from random import Random

import gymnasium
import numpy as np
import pytest

import soarlike
from soarlike.lab.studies.reader import read_experiment


@pytest.mark.parametrize(
    ("name", "optimum", "plot"),
    [("cliff", -13, "learning"), ("traces", -13, "sweep-sarsa"), ("gifts", 6.2069, "maps-sarsa")],
)
def test_the_quick_version_runs_and_knows_the_optimum(name, optimum, plot):
    results = soarlike.run_experiment(name, quick=True, runs=1, jobs=1)
    assert not results.failures
    assert f"plots/{plot}.svg" in results.report.read_text(encoding="utf-8")
    optima = [arm["optimum"] for arm in results.summary["arms"].values()]
    assert optima == pytest.approx([optimum] * 2, abs=5e-5)


def one_step_returns(seed, is_sarsa):
    """Plain tabular learning on the cliff, with one random draw for each choice."""
    random, moves = Random(seed), gymnasium.make("CliffWalking-v1").unwrapped.P
    q = np.zeros((48, 4))

    def choose(cell):
        best = q[cell] == q[cell].max()
        return random.choices(range(4), 0.1 / 4 + 0.9 * best / best.sum())[0]

    for _ in range(500):
        random.getrandbits(32)  # the world's seed
        cell, action, total, is_over = 36, choose(36), 0, False
        while not is_over:
            _, after, reward, is_over = moves[cell][action][0]
            following = 0 if is_over else choose(after)
            future = q[after, following] if is_sarsa else q[after].max()
            q[cell, action] += 0.5 * (reward + future - q[cell, action])
            cell, action, total = after, following, total + reward
        yield total


def test_a_run_on_the_cliff_is_that_of_a_plain_learner_with_the_same_draws(rows):
    results = soarlike.run_experiment("cliff", runs=1, jobs=1)
    edge, safe = rows(results, "runs.csv")
    for row, is_sarsa in ((edge, False), (safe, True)):
        expected = list(one_step_returns(0, is_sarsa))
        with np.load(results.folder / "stored" / f"{row['fingerprint']}.npz") as stored:
            assert stored["returns"].tolist() == expected
        assert float(row["score"]) == pytest.approx(np.mean(expected[100:]))
    assert float(edge["random_start_score"]) == -13
    assert float(safe["score"]) > float(edge["score"])


class Recorded(gymnasium.Wrapper):
    def __init__(self):
        super().__init__(gymnasium.make("CliffWalking-v1"))
        self.episodes = []

    def reset(self, **options):
        self.cell, info = super().reset(**options)
        self.episodes.append([])
        return self.cell, info

    def step(self, action):
        cell, reward, *rest = super().step(action)
        self.episodes[-1].append((self.cell, action, reward))
        self.cell = cell
        return cell, reward, *rest


def textbook_values(episodes, rate, decay, is_watkins):
    """Learn from whole episodes, with no discount. With no decay, no trace is kept at all."""
    q = defaultdict(float)
    for steps in episodes:
        traces = defaultdict(float)
        for (cell, action, reward), after in zip(steps, [*steps[1:], None], strict=True):
            taken = q[after[:2]] if after else 0
            best = max(q[after[0], it] for it in range(4)) if after else 0
            error = reward + (best if is_watkins else taken) - q[cell, action]
            traces[cell, action] += 1
            for pair, trace in traces.items() if decay else [((cell, action), 1)]:
                q[pair] += rate * error * trace
                traces[pair] *= decay
            if is_watkins and taken < best - 1e-12:
                traces.clear()
    return sorted(value for value in q.values() if value)


@pytest.mark.parametrize("decay", [0, 0.6])
@pytest.mark.parametrize("name", ["watkins", "sarsa"])
def test_an_arm_of_traces_learns_what_the_textbook_does(agent, name, decay):
    arm = next(it for it in read_experiment("traces").arms if it.name == name)
    variant = {"eligibility-trace-decay-rate": decay, "learning-rate": 0.25}
    assert variant in arm.variants
    agent.source(arm.agent)
    for setting in (arm.settings | variant | {"eligibility-trace-tolerance": 1e-15}).items():
        agent.configure(*setting)
    world = Recorded()
    soarlike.train(agent, world, 5, max_steps=100_000)
    learned = [float(it) for it in re.findall(r"<\w+> = ([^)]+)\)", agent.export())]
    expected = textbook_values(world.episodes, 0.25, decay, name == "watkins")
    assert sorted(filter(None, learned)) == pytest.approx(expected, rel=1e-9)
