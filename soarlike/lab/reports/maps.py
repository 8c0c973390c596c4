"""Draws what one run learned on its world: the greedy choice in each cell, with values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from soarlike.lab.reports.drawing import WIDTH, titled, wrapped
from soarlike.lab.reports.findings import Finding
from soarlike.worlds.atlas import Atlas

Cells = Sequence[Mapping[str, Any]]

_TOP, _LOWEST = 0, -1
_SHADES = "viridis"


def map_plot(finding: Finding) -> Figure | None:
    """A column for each view. A hierarchy has a row for its top goal and one for its lowest."""
    atlas, curves = finding.plan.atlas, finding.curves
    if atlas is None or curves is None or not curves.maps:
        return None
    views = curves.maps
    is_deep = any(len(cell["choices"]) > 1 for view in views for cell in view["cells"])
    levels = {_TOP: "top goal", _LOWEST: "lowest goal"} if is_deep else {_LOWEST: ""}
    side = min(3.6, 1.2 * (WIDTH - 1) / len(views))
    figure = Figure(figsize=(max(7, side * len(views) + 1.2), (side + 0.1) * len(levels) + 0.7))
    panels = figure.subplots(len(levels), len(views), squeeze=False)
    for row, (depth, level) in zip(panels, levels.items(), strict=True):
        values = [_choice(cell, depth)[1] for view in views for cell in view["cells"]]
        low, high = min(values), max(values)
        pad = 0.5 if high - low < 1e-9 else 0
        scale = Normalize(low - pad, high + pad)
        for axes, view in zip(row, views, strict=True):
            _draw_view(axes, view["cells"], depth, atlas, scale)
        key = ScalarMappable(scale, _SHADES)
        figure.colorbar(key, ax=row, shrink=0.85, pad=0.015, label="value of the choice")
        row[0].set_ylabel(level)
    for axes, view in zip(panels[0], views, strict=True):
        axes.set_title(wrapped(view["title"], 34), size=9.5)
    return titled(figure, f"{finding.label}: greedy choices and values, seed {curves.seeds[0]}")


def _choice(cell: Mapping[str, Any], depth: int) -> tuple[str, float]:
    if not cell["choices"]:
        return cell["action"], 0.0
    _, operator, value = cell["choices"][depth]
    return cell["action"] if depth == _LOWEST else operator, value


def _draw_view(axes: Axes, cells: Cells, depth: int, atlas: Atlas, scale: Normalize) -> None:
    xs, ys = (range(min(it[k] for it in cells), max(it[k] for it in cells) + 1) for k in "xy")
    grid = np.full((len(ys), len(xs)), np.nan)
    size = min(8, 40 / max(len(xs), len(ys)))
    for cell in cells:
        x, y = cell["x"], cell["y"]
        name, value = _choice(cell, depth)
        grid[y - ys.start, x - xs.start] = value
        ink = "black" if scale(value) > 0.55 else "white"
        text: dict[str, Any] = {"color": ink, "ha": "center", "va": "center"}
        if name in atlas.arrows:
            east, north = (0.17 * it for it in atlas.arrows[name])
            head = {"head_width": 0.15, "head_length": 0.14, "length_includes_head": True}
            axes.arrow(x - east, y - north, 2 * east, 2 * north, color=ink, lw=0.8, **head)
        else:
            axes.text(x, y, wrapped(name, 9), size=size, **text)
        axes.text(x, y - 0.33, f"{value:.3g}", size=size * 0.85, **text)
        if landmark := atlas.landmarks.get((x, y)):
            axes.text(x, y + 0.32, wrapped(landmark, 9), size=size * 0.8, weight="bold", **text)
    edges = [np.arange(it.start, it.stop + 1) - 0.5 for it in (xs, ys)]
    axes.pcolormesh(*edges, grid, cmap=_SHADES, norm=scale, zorder=0, ec="#fff4", lw=0.3)
    for (x, y), (other_x, other_y) in atlas.walls:
        middle = np.array([x + other_x, y + other_y]) / 2
        along = np.array([other_y - y, other_x - x]) / 2
        ends = np.transpose([middle - along, middle + along])
        axes.plot(*ends, color="#e03131", lw=3, solid_capstyle="butt")
    axes.set(aspect="equal", xticks=[], yticks=[], xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    axes.grid(False)
    axes.spines[:].set_visible(False)
