"""The list that views come in."""

from __future__ import annotations

from typing import TypeVar

from soarlike.views.display import show

Row = TypeVar("Row")


class Rows(list[Row]):
    """A list of named tuples. `pandas.DataFrame` takes it as it is."""

    def _repr_html_(self) -> str | None:
        return show("rows", self) if self else None
