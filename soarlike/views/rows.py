"""The list that views come in."""

from __future__ import annotations

from typing import TypeVar

Row = TypeVar("Row")


class Rows(list[Row]):
    """A list of named tuples. `pandas.DataFrame` takes it as it is."""
