"""The look that the plots share, and turning one into files."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

WIDTH = 10.0
INK = "#333333"
# Okabe and Ito's colours, which colour-blind readers can tell apart, less yellow and with two more.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#6a3d9a", "#8c6d31", "#666666"),
)
DASHES: tuple[Any, ...] = ("-", (0, (5, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)), (0, (2, 4)))
_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "figure.constrained_layout.use": True,
    "grid.alpha": 0.3,
    "legend.frameon": False,
    "svg.hashsalt": "soarlike",
    "text.parse_math": False,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Within this block a dollar sign in a label is only a dollar sign."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        yield


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def line_style(index: int) -> dict[str, Any]:
    return {"color": colour(index), "linestyle": DASHES[index // len(_COLOURS) % len(DASHES)]}


def wrapped(text: str, width: int = 40) -> str:
    """A user's text on two lines at most."""
    printable = "".join(it if it.isprintable() else " " for it in text)
    return textwrap.fill(printable, width, max_lines=2, placeholder="…")


def titled(figure: Figure, title: str) -> Figure:
    figure.suptitle(wrapped(title, 95), x=0.006, ha="left", fontsize=12, fontweight="bold")
    return figure


def rendered(figure: Figure) -> Iterator[tuple[str, bytes]]:
    for kind in ("png", "svg"):
        data = io.BytesIO()
        figure.savefig(data, format=kind, dpi=130, metadata={"Date": None})
        figure.set_layout_engine("none")  # the second file keeps the first one's layout
        yield kind, data.getvalue()
