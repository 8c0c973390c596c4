"""The anytime experiment: profiles of our own two searches, and what can be planned with them.

Every choice is made from one sample of positions, and scored on another.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from scipy.stats import binomtest, poisson

from soarlike.deliberation import (
    Contract,
    Doubling,
    Profile,
    allocate,
    best_sequence,
    sequence_quality,
)
from soarlike.lab.deliberation.movers import Mover, Planner, Tiles
from soarlike.lab.reports.drawing import WIDTH, colour, titled
from soarlike.lab.scripted import Order, Part, Plot, Table

MOVERS: dict[str, Callable[[], Mover[Any]]] = {
    "eight-puzzle": Tiles,
    "nav-switch-20": partial(Planner, "nav-switch-20"),
    "warehouse-14": partial(Planner, "warehouse-14"),
}
PRICES = (0.0003, 0.003, 0.03)


class Design(NamedTuple):
    positions: int
    budgets: tuple[int, ...]
    shares: tuple[int, ...]
    scales: tuple[int, ...]

    def deadlines(self) -> range:
        return range(2 * self.budgets[-1])


FULL = Design(100, (0, *(2**it for it in range(9))), (8, 32, 128), (1, 10))
QUICK = Design(5, (0, 1, 2, 4, 8, 16), (4,), (1,))


class Measured(NamedTuple):
    known: Profile
    fresh: Profile
    # On the fresh positions: the quality under doubling, at each deadline.
    doubled: list[float]


def conduct(order: Order) -> Iterator[Part]:
    design = QUICK if order.quick else FULL
    design = design._replace(positions=order.runs or design.positions)
    measured = dict(zip(MOVERS, order.each(partial(_measure, design), MOVERS), strict=True))
    yield "Anytime look-ahead and planning"
    yield (
        "An agent is shown a position and a deadline, and makes one move. Its quality is the share"
        f" of {design.positions} random positions where that move is optimal by the simulator."
        " The eight puzzle is searched by look-ahead, and the others by the online planner. Time"
        " is in decisions, and each refinement takes one. Budgets are chosen from one sample of"
        " positions. Every quality below is from a second. Doubling is run on each position. The"
        " other plans are scored by the measured profile, which rounds a deadline down."
    )
    yield Plot("profiles", "Quality by deadline, known and unknown", _plot(design, measured))
    rows = [[it, *(each.fresh(it) for each in measured.values())] for it in design.budgets]
    yield Table("profiles", "Quality by deadline", ["deadline", *measured], rows)
    yield _budgets(design, measured)
    yield _unknown(design, measured)
    yield _shares(design, measured)
    yield _timings(design)


def _measure(design: Design, name: str) -> Measured:
    mover = MOVERS[name]()
    # A run repeats exactly, so one with the same position and budget is made only once.
    quality = cache(mover.quality)
    known, fresh = (mover.sample(design.positions, seed) for seed in (0, 1))
    runs = [Doubling(partial(quality, position)) for position in fresh]
    doubled = [fmean(it.run(time - it.time) for it in runs) for time in design.deadlines()]
    profiles = (Profile.measure(quality, it, design.budgets) for it in (known, fresh))
    return Measured(next(profiles), next(profiles), doubled)


def _budgets(design: Design, measured: Mapping[str, Measured]) -> Table:
    rows: list[list[str | float]] = []
    for name, (known, fresh, _) in measured.items():
        for price in PRICES:
            budgets = known.best_budget(price), 0, design.budgets[-1]
            rows.append([name, str(price), budgets[0], *(fresh(it) - price * it for it in budgets)])
    columns = ["agent", "price", "best budget", "with it", "with none", "with the most"]
    return Table("budgets", "Quality less the price of the time", columns, rows)


def _unknown(design: Design, measured: Mapping[str, Measured]) -> Table:
    times = design.deadlines()
    deadline = dict.fromkeys(times, 1 / len(times))
    rows: list[list[str | float]] = []
    for name, (known, fresh, doubled) in measured.items():
        best = best_sequence(known, deadline).budgets
        sequence, interrupted = sequence_quality(fresh, best, deadline), fmean(map(fresh, times))
        rows.append([name, fmean(doubled), sequence, " ".join(map(str, best)), interrupted])
    columns = ["agent", "doubling", "best sequence", "its budgets", "interrupted"]
    return Table("unknown", f"A deadline drawn evenly from 0 to {times[-1]}", columns, rows)


def _shares(design: Design, measured: Mapping[str, Measured]) -> Table:
    agents = [Contract(name, it.known.rising()) for name, it in measured.items()]
    together = Contract("all", lambda _, *chances: math.prod(chances), agents)
    rows: list[list[float]] = []
    for share in design.shares:
        times = allocate(together, share * len(agents)).times
        allocated = math.prod(it.fresh(times[name]) for name, it in measured.items())
        even = math.prod(it.fresh(share) for it in measured.values())
        rows.append([share * len(agents), *(times[it] for it in measured), allocated, even])
    title = "The chance that all three move optimally, when they share one budget"
    return Table("shares", title, ["budget", *measured, "so allocated", "split evenly"], rows)


def _timings(design: Design) -> Table:
    rows: list[tuple[str, float]] = []
    for scale in design.scales:
        for name, work in _workloads(scale).items():
            began = process_time()
            work()
            rows.append((name, process_time() - began))
    return Table("timings", "The cost of the tools themselves", ["problem", "CPU seconds"], rows, 4)


def _workloads(scale: int) -> dict[str, Callable[[], object]]:
    def profile(time: int, *inputs: float) -> float:
        return math.prod(inputs) * (1 - math.exp(-0.2 * time / scale))

    chain = Contract("0", profile)
    for number in range(1, 2 * scale):
        chain = Contract(str(number), profile, [chain])
    fork = Contract("root", profile, [Contract(it, profile) for it in "ab"])
    networks = Profile({it: profile(it) for it in range(1, 12 * scale + 1)})
    arrivals = {it: float(poisson.pmf(it, 9 * scale)) for it in range(40 * scale)}
    time = 20 * scale
    return {
        f"allocate {time} over a chain of {2 * scale}": partial(allocate, chain, time),
        f"allocate {time} over a root with two inputs": partial(allocate, fork, time),
        f"sequence {12 * scale} networks, Poisson": partial(best_sequence, networks, arrivals),
    }


def _plot(design: Design, measured: Mapping[str, Measured]) -> Figure:
    figure, count = Figure(figsize=(WIDTH, 4)), design.positions
    times, ticks = design.deadlines(), design.budgets[:1] + design.budgets[1::2]
    for axes, (name, (_, fresh, doubled)) in zip(
        figure.subplots(1, len(measured), sharey=True), measured.items(), strict=True
    ):
        bounds = [binomtest(round(it * count), count).proportion_ci() for it in fresh.qualities]
        axes.fill_between(fresh.budgets, *zip(*bounds, strict=True), color=colour(0), alpha=0.15)
        label = "told the deadline, or interrupted at it (95% interval)"
        axes.plot(fresh.budgets, fresh.qualities, "o-", ms=4, color=colour(0), label=label)
        axes.step(times, doubled, where="post", color=colour(1), label="doubling")
        axes.set_xscale("symlog", base=2, linthresh=1, linscale=0.5)
        axes.set_xticks(ticks, map(str, ticks))
        axes.set(title=name, xlabel="deadline, in decisions", xlim=(-0.2, len(times)))
    figure.axes[0].set(ylabel="share of moves that are optimal", ylim=(0, 1.03))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return titled(figure, "Performance profiles of look-ahead and the online planner")
