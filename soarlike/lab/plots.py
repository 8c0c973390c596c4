"""The learning curve of one run."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from soarlike.lab.training import WINDOW, History

__all__ = ["WINDOW", "plot_learning"]


def plot_learning(history: History, title: str, score: float, optimum: float, path: Path) -> None:
    """Save the moving average of the training score, above each goal's temperature."""
    panels = 2 if history.temperatures else 1
    figure = Figure(figsize=(8, 2.2 + 2.2 * panels), layout="constrained")
    axes = figure.subplots(panels, sharex=True, squeeze=False, height_ratios=[3, 2][:panels])[:, 0]

    count = len(history.returns)
    window = max(1, min(WINDOW, count // 10))
    average = np.convolve(history.scores, np.ones(window) / window, mode="valid")
    curve = axes[0]
    curve.plot(np.arange(window, count + 1), average, lw=1, label=f"training, mean of {window}")
    curve.axhline(optimum, color="0.3", linestyle="--", lw=1, label=f"optimum, {optimum:.3f}")
    curve.plot([count], [score], "o", color="C1", label=f"greedy at the end, {score:.3f}")
    curve.set_title(title, parse_math=False)
    curve.set_ylabel("reward per step")
    curve.legend(loc="lower right")

    if history.temperatures:
        for name, temperatures in history.temperatures.items():
            axes[1].plot(np.arange(1, count + 1), temperatures, lw=1.2, label=name)
        axes[1].set(yscale="log", ylabel="temperature")
        for text in axes[1].legend(loc="lower right", ncols=5, borderaxespad=1.5).get_texts():
            text.set_parse_math(False)
    axes[-1].set_xlabel("episode")
    for panel in axes:
        panel.grid(alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
