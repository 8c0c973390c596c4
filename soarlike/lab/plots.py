"""The learning curve of one run."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

if TYPE_CHECKING:
    from soarlike.lab.history import History

_DPI = 130


class _Figure(Figure):
    """It displays in a notebook without pyplot, which would keep every figure alive."""

    def _repr_png_(self) -> bytes:
        return as_png(self)


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def plot_returns(
    history: History, path: str | os.PathLike[str] | None, ax: Axes | None, label: str | None
) -> Figure:
    if ax is None:
        ax = _panels(history)
        _average(ax, history.returns, history.window, label or f"mean of {history.window}")
        if history.window > 1:
            # A few disastrous episodes must not flatten the curve, so the average sets the scale.
            _scatter(ax, history.returns)
            ax.legend(loc="lower right")
    else:
        _average(ax, history.returns, history.window, label)
        ax.set_xlabel("episode")
    ax.set_ylabel("return")
    figure = ax.figure.figure
    if path is not None:
        figure.savefig(path, dpi=_DPI)
    return figure


def plot_learning(
    history: History, title: str, score: float, optimum: float | None, path: Path
) -> None:
    """Save the curve with the greedy result: per step where there is an optimum, else returns."""
    curve = _panels(history)
    series = history.returns if optimum is None else history.scores
    _average(curve, series, history.window, f"training, mean of {history.window}")
    if optimum is not None:
        curve.axhline(optimum, color="0.3", linestyle="--", lw=1, label=f"optimum, {optimum:.3f}")
    curve.plot([len(series)], [score], "o", color="C1", label=f"greedy at the end, {score:.3f}")
    curve.set_title(title, parse_math=False)
    curve.set_ylabel("return" if optimum is None else "reward per step")
    curve.legend(loc="lower right")
    curve.figure.figure.savefig(path, dpi=_DPI)


def _average(panel: Axes, series: Sequence[float], window: int, label: str | None) -> None:
    if not series:
        return
    average = np.convolve(series, np.ones(window) / window, mode="valid")
    marker = "o" if len(average) == 1 else None
    panel.plot(np.arange(window, len(series) + 1), average, lw=1.2, marker=marker, label=label)


def _scatter(panel: Axes, returns: Sequence[float]) -> None:
    low, high = panel.get_ylim()
    usual_low, usual_high = np.percentile(returns, [2, 100])
    low, high = min(low, usual_low), max(high, usual_high)
    episodes = np.arange(1, len(returns) + 1)
    panel.plot(episodes, returns, ".", ms=2, color="0.75", zorder=1, label="each episode")
    margin = (high - low) * 0.03
    panel.set_ylim(low - margin, high + margin)


def _panels(history: History) -> Axes:
    """A new figure's panel for the curve, above one with each goal's temperature."""
    panels = 2 if history.temperatures else 1
    figure = _Figure(figsize=(8, 2.2 + 2.2 * panels), layout="constrained")
    axes = figure.subplots(panels, sharex=True, squeeze=False, height_ratios=[3, 2][:panels])[:, 0]
    if history.temperatures:
        for name, temperatures in history.temperatures.items():
            axes[1].plot(np.arange(1, len(temperatures) + 1), temperatures, lw=1.2, label=name)
        axes[1].set(yscale="log", ylabel="temperature")
        for text in axes[1].legend(loc="lower right", ncols=5, borderaxespad=1.5).get_texts():
            text.set_parse_math(False)
    axes[-1].set_xlabel("episode")
    axes[-1].xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    for panel in axes:
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    return figure.axes[0]
