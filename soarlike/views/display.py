"""HTML and SVG for notebooks. They take the page's colours, and need no script or network."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from soarlike.views import layout

MOST_ROWS = 30
_MOST_LETTERS = 120


def show(macro: str, *arguments: object) -> str:
    """Fill in one of the macros of display.html.jinja. All text in the arguments is escaped."""
    fill: Callable[..., str] = getattr(_macros(), macro)
    return str(fill(*arguments)).strip()


@cache
def _macros() -> Any:
    from soarlike import templates  # only a notebook needs Jinja

    environment = templates.environment("soarlike.views")
    environment.filters["text"] = _text
    environment.globals |= {"MOST_ROWS": MOST_ROWS, "LINE": layout.LINE, "PADDING": layout.PADDING}
    return environment.get_template("display.html.jinja").module


def _text(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.6g}"
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    text = text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"
    # XML has no way to write most control characters.
    return "".join(it if it.isprintable() else "\N{REPLACEMENT CHARACTER}" for it in text)
