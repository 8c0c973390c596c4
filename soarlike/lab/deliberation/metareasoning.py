"""The metareasoning experiment: exact, rule-based and learned control of the selection problem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from matplotlib.figure import Figure

from soarlike.agent import Agent
from soarlike.deliberation.settings import BLINKERED, METHODS, MYOPIC, REWARDS
from soarlike.lab.deliberation.policies import by_value, followed_by
from soarlike.lab.reports.drawing import INK, WIDTH, colour, titled
from soarlike.lab.reports.estimates import Estimate, estimate
from soarlike.lab.scripted import Order, Part, Plot, Table
from soarlike.lab.training import evaluate, train
from soarlike.worlds.selection import SelectionEnv

OPTIMAL = "optimal"


class Problem(NamedTuple):
    options: int
    cost: float
    samples: int

    def cells(self) -> tuple[int, str]:
        return self.options, f"{self.cost:g}"


class Design(NamedTuple):
    problems: tuple[Problem, ...]
    played: int
    checkpoints: tuple[int, ...]
    runs: int

    def learned(self) -> list[Problem]:
        return [it for it in self.problems if it.options == 2]


FULL = Design(
    (Problem(2, 0.01, 20), Problem(2, 0.001, 20), Problem(3, 0.001, 20)),
    played=5000,
    checkpoints=(100, 500, 2000, 8000),
    runs=5,
)
QUICK = Design((Problem(2, 0.01, 4), Problem(2, 0.001, 4)), played=20, checkpoints=(10, 40), runs=1)

Exact = dict[Problem, dict[str, float]]
# For each problem and reward, the runs' values at each checkpoint.
Curves = dict[tuple[Problem, str], list[Estimate]]


def conduct(order: Order) -> Iterator[Part]:
    design = QUICK if order.quick else FULL
    seeds = range(order.runs or design.runs)
    exact = dict(zip(design.problems, order.each(_solve, design.problems), strict=True))
    agents = list(product(design.problems, METHODS))
    played = order.each(lambda it: _play(*it, design.played), agents)
    arms = list(product(design.learned(), REWARDS))
    runs = iter(order.each(lambda it: _learn(*it[0], it[1], design), product(arms, seeds)))
    curves = {
        arm: [_mean(values) for values in zip(*[next(runs) for _ in seeds], strict=True)]
        for arm in arms
    }
    yield "Metareasoning"
    yield (
        "Each option has an unknown rate of success. A sample has a cost, and at most"
        f" {design.problems[0].samples} may be taken before one option is chosen. A policy's value"
        " is its expected return, summed exactly over every state that it can reach."
        f" The rule-based agent also plays {design.played:,} episodes. Each learner is trained"
        f" {len(seeds)} times, for {design.checkpoints[-1]:,} episodes. Intervals are 95%."
    )
    yield Table(
        "exact",
        "Exact values",
        ("options", "cost", OPTIMAL, BLINKERED, MYOPIC),
        [
            (*problem.cells(), it[OPTIMAL], it[BLINKERED], it[MYOPIC])
            for problem, it in exact.items()
        ],
        5,
    )
    yield Table(
        "agent",
        "The rule-based agent",
        ("options", "cost", "method", "exact", "mean return", "low", "high"),
        [
            (*problem.cells(), method, value, it["mean"], it["low"], it["high"])
            for (problem, method), (value, it) in zip(agents, played, strict=True)
        ],
        5,
    )
    yield Table(
        "learned",
        "The exact values of the learned policies",
        ("options", "cost", "reward", "mean", "worst", "best", "worst, below optimal"),
        [
            (*problem.cells(), reward, it["mean"], it["min"], it["max"], f"{loss:.1%}")
            for (problem, reward), (*_, it) in curves.items()
            for loss in [1 - it["min"] / exact[problem][OPTIMAL]]
        ],
        5,
    )
    yield Plot("learning", "Each learned policy's value, by episode", _plot(design, exact, curves))


def _mean(values: Sequence[float]) -> Estimate:
    result = estimate(values)
    assert result is not None
    return result


def _solve(problem: Problem) -> dict[str, float]:
    world = SelectionEnv(*problem)
    return {
        OPTIMAL: world.optimal_value(),
        BLINKERED: world.policy_value(by_value(world, problem.samples)),
        MYOPIC: world.policy_value(by_value(world, 1)),
    }


def _play(problem: Problem, method: str, episodes: int) -> tuple[float, Estimate]:
    agent, world = Agent(seed=0), SelectionEnv(*problem)
    agent.source("selection")
    agent.command(f"deliberation --set method {method}")
    return _exact_value(agent, world), _mean(evaluate(agent, world, episodes).returns)


def _exact_value(agent: Agent, world: SelectionEnv) -> float:
    with followed_by(agent, world) as policy:
        return world.policy_value(policy)


def _learn(problem: Problem, reward: str, seed: int, design: Design) -> list[float]:
    agent, world, values, done = Agent(seed=seed), SelectionEnv(*problem), [], 0
    agent.source("selection-learner")
    agent.command(f"deliberation --set reward {reward}")
    for episodes in design.checkpoints:
        train(agent, world, episodes - done)
        done = episodes
        values.append(_exact_value(agent, world))
    return values


def _plot(design: Design, exact: Exact, curves: Curves) -> Figure:
    figure, episodes = Figure(figsize=(WIDTH, 4.2)), design.checkpoints
    panels = figure.subplots(1, len(design.learned()))
    for axes, problem in zip(panels, design.learned(), strict=True):
        for number, reward in enumerate(REWARDS):
            curve, shade = curves[problem, reward], colour(number)
            axes.plot(episodes, [it["mean"] for it in curve], "o-", color=shade, ms=4, label=reward)
            bounds = [it["min"] for it in curve], [it["max"] for it in curve]
            axes.fill_between(episodes, *bounds, color=shade, alpha=0.15, lw=0)
        for name, dashes in ((OPTIMAL, "--"), (MYOPIC, ":")):
            axes.axhline(exact[problem][name], color=INK, ls=dashes, lw=1, label=name)
        axes.set(title=f"a sample costs {problem.cost:g}", xscale="log", xlabel="episodes")
        axes.set_xticks(episodes, [f"{it:,}" for it in episodes])
        axes.set_xticks([], minor=True)
    panels[0].set_ylabel("exact value of the greedy policy")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return titled(figure, "Learning when to stop, with two options. A band spans all the runs.")
