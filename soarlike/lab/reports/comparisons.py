"""Plots of final scores: arm against arm, and an arm's variants against each setting."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from soarlike.lab.reports.drawing import INK, WIDTH, colour, line_style, titled, wrapped
from soarlike.lab.reports.estimates import Estimate, estimate
from soarlike.lab.reports.findings import Finding, Variant
from soarlike.lab.studies.toml import Value


def score_plot(findings: Sequence[Finding], summary: Mapping[str, Any]) -> Figure | None:
    if not any(finding.best.runs for finding in findings):
        return None
    figure = Figure(figsize=(WIDTH, 1.4 + 0.42 * len(findings)))
    panels = figure.subplots(1, min(2, len(findings)), sharey=True, squeeze=False)[0]
    scores, differences = panels[0], panels[-1]
    unit = summary["scoring"]["unit"]
    for row, finding in enumerate(findings):
        arm = summary["arms"][finding.plan.arm.name]
        values = list(finding.best.measure("score").values())
        spread = row + np.linspace(-0.3, 0.3, len(values) + 2)[1:-1]
        scores.scatter(values, spread, s=14, color=colour(row), alpha=0.45, lw=0)
        _interval(scores, row, arm["score"])
        if arm["difference"]:
            _interval(differences, row, arm["difference"]["score"])
        if arm["optimum"] is not None:
            scores.vlines(arm["optimum"], row - 0.5, row + 0.5, INK, "dashed", lw=1)
    scores.set_yticks(range(len(findings)), [wrapped(it.label, 34) for it in findings])
    scores.set(ylim=(len(findings) - 0.5, -0.5), xlabel=unit)
    scores.set_title("Each run, and the mean")
    if differences is not scores:
        baseline = summary["arms"][arm["baseline"]]["label"]
        differences.axvline(0, color=INK, lw=1)
        differences.set(title=wrapped(f"Difference from {baseline}", 44), xlabel=unit)
    for axes in panels:
        axes.grid(False, axis="y")
        axes.tick_params(left=False)
        axes.xaxis.set_major_locator(MaxNLocator(5))
    title = "Final scores, with 95% confidence intervals"
    return titled(figure, f"{arm['group']}. {title}" if arm["group"] else title)


def _interval(axes: Axes, row: int, estimate: Estimate | None) -> None:
    if estimate is None:
        return
    if estimate["low"] is not None and estimate["high"] is not None:
        ends = [estimate["low"], estimate["high"]]
        axes.plot(ends, [row, row], "|-", color=colour(row), lw=1.5, ms=13)
    axes.plot([estimate["mean"]], [row], "D", color=colour(row), markeredgecolor="white", ms=6)


def grid_plot(findings: Sequence[Finding], unit: str) -> Figure | None:
    """A panel for each arm that crosses two settings: one along the axis, and one as lines."""
    drawn = [it for it in findings if _crosses_two(it)]
    if not drawn:
        return None
    means = [fmean(it.measure("score").values()) for arm in drawn for it in arm.ranking if it.runs]
    # A variant that diverges would squash the others, so the axis ends before it.
    lower, top = float(np.quantile(means, 0.25)), max(means)
    floor = top - 2.5 * (top - lower) if lower < top else -math.inf
    columns = min(len(drawn), 2)
    rows = math.ceil(len(drawn) / columns)
    figure = Figure(figsize=(WIDTH, 0.8 + 4 * rows))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, finding in zip(panels.flat, drawn, strict=False):
        _draw_grid(axes, finding, 100 // columns, floor)
    if min(means) < floor:
        panels[0, 0].set_ylim(floor, max(means) + (max(means) - floor) / 8)
    for axes in panels[:, 0]:
        axes.set_ylabel(unit)
    for axes in panels.flat[len(drawn) :]:
        axes.remove()
    return titled(figure, "Each variant's mean score, with 95% confidence intervals")


def _draw_grid(axes: Axes, finding: Finding, room: int, floor: float) -> None:
    varied = _varied(finding, finding.ranking)
    lined, along = sorted(varied, key=lambda name: len(set(varied[name])))
    scores = {
        (it.settings.get(lined), it.settings.get(along)): estimate([*it.measure("score").values()])
        for it in finding.ranking
        if not it.errors  # a mean over the survivors would flatter a setting that diverges
    }
    levels = _level_axis(axes, along, varied[along], room)
    for index, line in enumerate(sorted(set(varied[lined]), key=_order)):
        found = [scores.get((line, level)) for level in levels]
        mean, low, high = (
            np.array([it and it[part] for it in found], float) for part in ("mean", "low", "high")
        )
        label, style = wrapped(_spelled(line), 16), line_style(index)
        axes.plot(mean, marker="o", ms=4, lw=1.3, label=label, **style)
        axes.vlines(range(len(levels)), low, np.where(mean < floor, low, high), colour(index), lw=1)
        for place in np.flatnonzero(mean < floor).tolist():
            at, mark = (place, floor), f"▼ {mean[place]:,.4g}"
            raised: dict[str, Any] = {"xytext": (0, 3 + 11 * index), "textcoords": "offset points"}
            axes.annotate(mark, at, color=colour(index), size=8, ha="center", **raised)
    axes.legend(title=wrapped(lined), ncols=4, loc="upper center", bbox_to_anchor=(0.5, -0.17))
    axes.set_title(wrapped(finding.label, room))


def _crosses_two(finding: Finding) -> bool:
    sizes = [len(set(column)) for column in _varied(finding, finding.ranking).values()]
    return len(sizes) == 2 and math.prod(sizes) == len(finding.ranking) and bool(finding.best.runs)


def _varied(finding: Finding, variants: Sequence[Variant]) -> dict[str, list[Value | None]]:
    """Each setting that differs among these variants, with its value in each."""
    names = dict.fromkeys(name for it in finding.plan.arm.variants for name in it)
    values = {name: [it.settings.get(name) for it in variants] for name in names}
    return {name: column for name, column in values.items() if len(set(column)) > 1}


def _level_axis(axes: Axes, name: str, column: list[Value | None], room: int) -> list[Value | None]:
    """Space a setting's values evenly along an axis with room for so many letters."""
    levels = sorted(set(column), key=_order)
    labels = [wrapped(_spelled(it), 16) for it in levels]
    is_crowded = len(labels) * max(map(len, labels)) > room
    axes.set_xticks(range(len(levels)), labels, rotation=45 if is_crowded else 0)
    axes.set(xlabel=wrapped(name), xlim=(-0.5, len(levels) - 0.5))
    return levels


def sweep_plot(finding: Finding, unit: str) -> Figure | None:
    """A panel for each setting that varies, with a dot for each variant."""
    variants = [it for it in finding.ranking if it.runs]
    varied = _varied(finding, variants)
    if not varied or _crosses_two(finding):
        return None
    means = [fmean(it.measure("score").values()) for it in variants]
    columns = 2 if len(varied) == 4 else min(len(varied), 3)
    rows = math.ceil(len(varied) / columns)
    figure = Figure(figsize=(WIDTH, 0.8 + 2.3 * rows))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, (name, column) in zip(panels.flat, varied.items(), strict=False):
        levels = _level_axis(axes, name, column, 100 // columns)
        places = [levels.index(value) for value in column]
        axes.scatter(places[1:], means[1:], s=22, color=colour(0), alpha=0.5, lw=0)
        axes.scatter(places[0], means[0], s=130, color=colour(1), marker="*", lw=0)
    for axes in panels[:, 0]:
        axes.set_ylabel(unit)
    for axes in panels.flat[len(varied) :]:
        axes.remove()
    return titled(figure, f"{finding.label}: each variant's mean score, with the best starred")


def _order(value: Value | None) -> tuple[int, float, str]:
    return (0, value, "") if isinstance(value, int | float) else (1, 0, str(value))


def _spelled(value: Value | None) -> str:
    if value is None:
        return "unset"
    return str(value).lower() if isinstance(value, bool) else str(value)
