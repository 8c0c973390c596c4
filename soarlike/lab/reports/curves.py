"""Plots over the course of training: the learning curves, and the goals' temperatures."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from soarlike.lab.reports.drawing import DASHES, INK, WIDTH, colour, line_style, titled, wrapped
from soarlike.lab.reports.findings import Array, Curves, Finding

_BARS = 10


def learning_plot(findings: Sequence[Finding], title: str, window: int, unit: str) -> Figure | None:
    """The whole of learning, above a closer view of where the curves end."""
    drawn = [(index, it, it.curves) for index, it in enumerate(findings) if it.curves]
    if not drawn:
        return None
    optima = {it.plan.setup.world: it.plan.optimum for _, it, _ in drawn}
    known = {world: optimum for world, optimum in optima.items() if optimum is not None}
    means = [curves.averages["score"].mean(axis=0) for _, _, curves in drawn]
    # The close view leaves out an arm that ends far behind, since it would squash the others.
    ends = [mean[len(mean) * 4 // 5 :] for mean in means]
    top = max([*(end.max() for end in ends), *known.values()])
    span = top - min(mean.min() for mean in means)
    close = [end.min() for end in ends if top - end.min() < span / 3]
    bottom = min(close, default=top)
    rows = 2 if bottom < top and len(close) >= min(2, len(drawn)) else 1

    legend_rows = math.ceil((len(drawn) + len(known)) / 3)
    figure = Figure(figsize=(WIDTH, 1.6 + 2.7 * rows + 0.25 * legend_rows))
    panels = figure.subplots(rows, sharex=True, squeeze=False)[:, 0]
    legend: list[tuple[Line2D, str]] = []
    for axes in panels:
        legend.clear()
        for place, (index, finding, curves) in enumerate(drawn):
            if axes is panels[0]:  # enlarged, the bars would fill the panel
                _range_bars(axes, curves, index, (place + 1) / len(drawn))
            line = _learning_curve(axes, curves, index)
            if any(_coincide(means[place], it, span) for it in means[:place]):
                line.set_linestyle(DASHES[-1])  # so that the one below shows through
            legend.append((line, wrapped(finding.label, 36)))
        for world, optimum in known.items():
            line = axes.axhline(optimum, color=INK, linestyle="--", lw=1)
            where = f" of {world}" if len(optima) > 1 else ""
            legend.append((line, f"optimum{where}, {round(optimum, 3):g}"))
        axes.set_ylabel(unit)
    runs = max(len(curves.seeds) for _, _, curves in drawn)
    average = f"moving average over {window} episode{'s' * (window > 1)}"
    panels[0].set_title(f"Mean of {runs} run{'s' * (runs > 1)}, {average}; bars span the runs")
    if rows == 2:
        margin = max(top - bottom, span / 50)
        panels[1].set(title="The top, enlarged", ylim=(bottom - margin / 2, top + margin / 4))
    _episode_axis(panels[-1])
    figure.legend(*zip(*legend, strict=True), loc="outside lower center", ncols=3)
    return titled(figure, title)


def _coincide(one: Array, other: Array, span: float) -> bool:
    return one.shape == other.shape and bool(np.abs(one - other).max() <= span / 1000)


def _range_bars(axes: Axes, curves: Curves, index: int, stagger: float) -> None:
    scores, episodes = curves.averages["score"], curves.episodes
    # Each arm has its bars at different episodes, so that they do not hide one another.
    at = np.unique(((np.arange(_BARS) + stagger) / _BARS * (len(episodes) - 1)).astype(int))
    low, high = scores.min(axis=0)[at], scores.max(axis=0)[at]
    middle, half = (low + high) / 2, (high - low) / 2
    axes.errorbar(episodes[at], middle, half, fmt="none", color=colour(index), lw=0.7, capsize=2)


def _learning_curve(axes: Axes, curves: Curves, index: int) -> Line2D:
    scores, episodes = curves.averages["score"], curves.episodes
    marker = "o" if len(episodes) == 1 else ""
    return axes.plot(episodes, scores.mean(axis=0), lw=1.1, marker=marker, **line_style(index))[0]


def temperature_plot(findings: Sequence[Finding]) -> Figure | None:
    """A panel for each arm that declares goals."""
    drawn = [(it.label, it.curves) for it in findings if it.curves and it.curves.temperatures]
    if not drawn:
        return None
    goals = list(dict.fromkeys(goal for _, curves in drawn for goal in curves.temperatures))
    columns = 2 if len(drawn) == 4 else min(len(drawn), 3)
    rows = math.ceil(len(drawn) / columns)
    figure = Figure(figsize=(WIDTH, 1.2 + 2.3 * rows))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    lines = {}
    for axes, (label, curves) in zip(panels.flat, drawn, strict=False):
        episodes = curves.temperature_episodes
        for goal, values in curves.temperatures.items():
            index = goals.index(goal)
            # Goals that share a temperature would hide one another if all were solid.
            style = {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}
            lines[goal] = axes.plot(episodes, np.median(values, axis=0), lw=1.6, **style)[0]
            band = values.min(axis=0), values.max(axis=0)
            axes.fill_between(episodes, *band, color=colour(index), alpha=0.15, lw=0)
        axes.set_title(wrapped(label, 108 // columns))
        _episode_axis(axes, 12 // columns)
    if all((it > 0).all() for _, curves in drawn for it in curves.temperatures.values()):
        panels[0, 0].set_yscale("log")
        low, high = panels[0, 0].get_ylim()
        panels[0, 0].set_ylim(min(low, high / 10), max(high, low * 10))
        panels[0, 0].yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        panels[0, 0].yaxis.set_minor_formatter(NullFormatter())
    for axes in panels[:, 0]:
        axes.set_ylabel("temperature")
    for axes in panels.flat[len(drawn) :]:
        axes.remove()
    names = [wrapped(goal, 20) for goal in lines]
    figure.legend(list(lines.values()), names, loc="outside lower center", ncols=6)
    return titled(figure, "Each goal's temperature: the median run, and the range of the runs")


def _episode_axis(axes: Axes, ticks: int = 10) -> None:
    axes.set_xlabel("episode")
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
