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

from soarlike.lab.reports.drawing import INK, WIDTH, colour, titled, wrapped
from soarlike.lab.reports.estimates import Estimate
from soarlike.lab.reports.findings import Finding
from soarlike.lab.studies.toml import Value


def score_plot(findings: Sequence[Finding], summary: Mapping[str, Any]) -> Figure | None:
    if not any(finding.best.runs for finding in findings):
        return None
    figure = Figure(figsize=(WIDTH, 1.4 + 0.42 * len(findings)))
    panels = figure.subplots(1, min(2, len(findings)), sharey=True, squeeze=False)[0]
    scores, differences = panels[0], panels[-1]
    for row, (finding, arm) in enumerate(zip(findings, summary["arms"].values(), strict=True)):
        values = list(finding.best.measure("score").values())
        spread = row + np.linspace(-0.3, 0.3, len(values) + 2)[1:-1]
        scores.scatter(values, spread, s=14, color=colour(row), alpha=0.45, lw=0)
        _interval(scores, row, arm["score"])
        if arm["difference"]:
            _interval(differences, row, arm["difference"]["score"])
        if arm["optimum"] is not None:
            scores.vlines(arm["optimum"], row - 0.5, row + 0.5, INK, "dashed", lw=1)
    scores.set_yticks(range(len(findings)), [wrapped(it.label, 34) for it in findings])
    scores.set(ylim=(len(findings) - 0.5, -0.5), xlabel="reward per step")
    scores.set_title("Each run, and the mean")
    if differences is not scores:
        baseline = summary["arms"][summary["baseline"]]["label"]
        differences.axvline(0, color=INK, lw=1)
        differences.set(title=wrapped(f"Difference from {baseline}", 44), xlabel="reward per step")
    for axes in panels:
        axes.grid(False, axis="y")
        axes.tick_params(left=False)
        axes.xaxis.set_major_locator(MaxNLocator(5))
    return titled(figure, "Final scores, with 95% confidence intervals")


def _interval(axes: Axes, row: int, estimate: Estimate | None) -> None:
    if estimate is None:
        return
    if estimate["low"] is not None and estimate["high"] is not None:
        ends = [estimate["low"], estimate["high"]]
        axes.plot(ends, [row, row], "|-", color=colour(row), lw=1.5, ms=13)
    axes.plot([estimate["mean"]], [row], "D", color=colour(row), markeredgecolor="white", ms=6)


def sweep_plot(finding: Finding) -> Figure | None:
    """A panel for each setting that varies, with a dot for each variant."""
    variants = [it for it in finding.ranking if it.runs]
    names = dict.fromkeys(name for it in finding.plan.arm.variants for name in it)
    values = {name: [it.settings.get(name) for it in variants] for name in names}
    varied = {name: column for name, column in values.items() if len(set(column)) > 1}
    if not varied:
        return None
    means = [fmean(it.measure("score").values()) for it in variants]
    columns = 2 if len(varied) == 4 else min(len(varied), 3)
    rows = math.ceil(len(varied) / columns)
    figure = Figure(figsize=(WIDTH, 0.8 + 2.3 * rows))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    for axes, (name, column) in zip(panels.flat, varied.items(), strict=False):
        levels = sorted(set(column), key=_order)
        places = [levels.index(value) for value in column]
        axes.scatter(places[1:], means[1:], s=22, color=colour(0), alpha=0.5, lw=0)
        axes.scatter(places[0], means[0], s=130, color=colour(1), marker="*", lw=0)
        labels = [wrapped(_spelled(it), 16) for it in levels]
        is_crowded = len(labels) * max(map(len, labels)) > 100 / columns
        axes.set_xticks(range(len(levels)), labels, rotation=45 if is_crowded else 0)
        axes.set(xlabel=wrapped(name), xlim=(-0.5, len(levels) - 0.5))
    for axes in panels[:, 0]:
        axes.set_ylabel("reward per step")
    for axes in panels.flat[len(varied) :]:
        axes.remove()
    return titled(figure, f"{finding.label}: each variant's mean score, with the best starred")


def _order(value: Value | None) -> tuple[int, float, str]:
    return (0, value, "") if isinstance(value, int | float) else (1, 0, str(value))


def _spelled(value: Value | None) -> str:
    if value is None:
        return "unset"
    return str(value).lower() if isinstance(value, bool) else str(value)
