"""Puts a summary's figures into words, the same way on the page and in the terminal."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from soarlike.lab.reports.estimates import Estimate

NOTHING = "\N{EN DASH}"


def digits(scoring: Mapping[str, Any]) -> int:
    """The decimals that a score is given to."""
    return 4 if scoring["per"] == "step" else 2


def mean(estimate: Estimate | None, digits: int = 4, sign: str = "") -> str:
    return NOTHING if estimate is None else f"{estimate['mean']:{sign}z,.{digits}f}"


def interval(estimate: Estimate | None, digits: int = 4, sign: str = "") -> str:
    if estimate is None or estimate["low"] is None:
        return ""
    return f"{estimate['low']:{sign}z,.{digits}f} to {estimate['high']:{sign}z,.{digits}f}"


def excludes_zero(estimate: Estimate | None) -> bool:
    if estimate is None or estimate["low"] is None or estimate["high"] is None:
        return False
    return estimate["low"] > 0 or estimate["high"] < 0


def optimal(figures: Mapping[str, Any]) -> str:
    count = figures["optimal_runs"]
    return NOTHING if count is None else f"{count}/{figures['runs']}"


def first_optimal(figures: Mapping[str, Any]) -> str:
    median = figures["median_first_optimal"]
    return "not reached" if median is None else f"{median:,.0f}"
