"""The angelic experiment: three searches by the size of the problem, and online cost by budget."""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from soarlike.lab.planning.pictures import picture
from soarlike.lab.reports.drawing import WIDTH, colour, titled
from soarlike.lab.scripted import Order, Part, Plot, Table
from soarlike.planning.limits import Limits
from soarlike.planning.loading import Model
from soarlike.planning.solving import SOLVED, Method, Result, solve
from soarlike.worlds import puzzles

SECONDS = 10
BARE = "hierarchy alone"
# Flat A* is given the top action's optimistic cost, so it knows what angelic A* knows at the top.
SEARCHES = {
    "flat A*, blind": Method("astar", "blind"),
    "flat A*": Method("astar", "top"),
    BARE: Method("angelic"),
    "angelic A*": Method("angelic"),
    "satisficing": Method("satisficing"),
}


class Design(NamedTuple):
    sizes: dict[str, tuple[int, ...]]
    online: dict[str, int]
    budgets: tuple[int, ...]


FULL = Design(
    {"nav-switch": (10, 20, 50, 100, 200, 500), "warehouse": (7, 14, 16, 22, 50, 81, 90, 97)},
    {"nav-switch": 100, "warehouse": 50},
    (0, 1, 3, 10, 30, 100, 300, 1000),
)
QUICK = Design(
    {"nav-switch": (5, 10), "warehouse": (7, 14)}, {"nav-switch": 10, "warehouse": 7}, (0, 10, 1000)
)


class Row(NamedTuple):
    domain: str
    size: int
    search: str
    budget: int | None
    status: str
    cost: int | None
    expanded: int
    evaluated: int
    seconds: float


def conduct(order: Order) -> Iterator[Part]:
    design, runs = QUICK if order.quick else FULL, order.runs or 1
    rows = order.each(lambda it: _measure(*it), _searches(design, runs), timed=True)
    yield "Angelic search"
    yield (
        "Flat A* searches states, either blind or with the optimistic cost of the hierarchy's top"
        " action as its estimate. The hierarchy alone is angelic A* with every description taken"
        " out. Satisficing search has no bound, and takes any plan. A time is the median of"
        f" {runs}, without reading and grounding, and a search is stopped after {SECONDS} seconds."
        " Each cost comes from replaying the plan in the world's own simulator."
    )
    yield Plot("sizes", "Time and work of each search, by size", _by_size(design, rows))
    yield Plot("online", "Cost of online search, by budget", _by_budget(design, rows))
    for domain, size in design.online.items():
        model = _model(domain, size)
        if (plan := solve(model, SEARCHES["angelic A*"]).plan) is not None:
            yield Plot(domain, f"An optimal plan for {domain}-{size}", picture(model, plan))
    yield Table("results", "All searches", Row._fields, rows)


def _model(domain: str, size: int) -> Model:
    return Model(domain, f"{domain}-{size}", domain, Limits(SECONDS))


def _searches(design: Design, runs: int) -> Iterator[tuple[str, int, str, Method, int]]:
    for domain, sizes in design.sizes.items():
        for size in sizes:
            for name, method in SEARCHES.items():
                yield domain, size, name, method, runs
    for domain, size in design.online.items():
        for budget in design.budgets:
            yield domain, size, "online", Method("online", budget=budget), 1


def _measure(domain: str, size: int, name: str, method: Method, runs: int) -> Row:
    results: list[Result] = []
    while len(results) < runs and all(it.status == SOLVED for it in results):
        model = _model(domain, size)  # anew, so that no run finds another's work done
        if name == BARE and model.hierarchy is not None:
            model.hierarchy = model.hierarchy.without_descriptions()
        model.facts.limits.restart()
        results.append(solve(model, method))
    last, puzzle = results[-1], puzzles.named(f"{domain}-{size}")
    assert puzzle is not None
    cost = None if last.plan is None else puzzle.replay(last.plan)
    work = last.expanded, last.evaluated, round(median(it.seconds for it in results), 5)
    return Row(domain, size, name, method.budget, last.status, cost, *work)


def _by_size(design: Design, rows: list[Row]) -> Figure:
    figure = Figure(figsize=(WIDTH, 7))
    grid = figure.subplots(2, 2, sharex="col")
    for column, domain in enumerate(design.sizes):
        for axes, measure in zip(grid[:, column], ("seconds", "evaluated"), strict=True):
            for number, name in enumerate(SEARCHES):
                own = [it for it in rows if (it.domain, it.search) == (domain, name)]
                values = [getattr(it, measure) if it.status == SOLVED else math.nan for it in own]
                points = [it.size for it in own], values
                axes.plot(*points, "o-", color=colour(number), ms=4, label=name)
            _scale(axes, design.sizes[domain] if domain == "nav-switch" else ())
        grid[0, column].set(title=domain, ylabel="seconds of search")
        unit = "cells on a side" if domain == "nav-switch" else "actions in the shortest plan"
        grid[1, column].set(xlabel=unit, ylabel="states or plans examined")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return titled(figure, f"Searches by size. A point is missing where {SECONDS} s were too few.")


def _scale(axes: Axes, ticks: tuple[int, ...]) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.tick_params(axis="y", which="minor", labelleft=False)
    if ticks:
        axes.set_xscale("log")
        axes.set_xticks(ticks, map(str, ticks))
        axes.set_xticks([], minor=True)


def _by_budget(design: Design, rows: list[Row]) -> Figure:
    figure = Figure(figsize=(WIDTH, 3.8))
    for axes, (domain, size) in zip(figure.subplots(1, 2), design.online.items(), strict=True):
        own = [it for it in rows if (it.domain, it.size) == (domain, size)]
        costs = [it.cost for it in own if it.search == "online"]
        axes.plot(list(map(str, design.budgets)), costs, "o-", color=colour(3), label="online")
        for best in [it.cost for it in own if it.search == "angelic A*" and it.cost]:
            axes.axhline(best, color=colour(8), ls="--", lw=1, label=f"optimum, {best}")
        axes.set(title=f"{domain}-{size}", xlabel="refinements for each step")
        axes.set(ylabel="cost of reaching the goal")
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
        axes.legend(loc="best")
    return titled(figure, "Online search, in its first trial")
