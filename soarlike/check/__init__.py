"""Finds mistakes in an agent's files without running it."""

from soarlike.check.architecture import WorldShape
from soarlike.check.checker import Checker, check
from soarlike.check.findings import Finding
from soarlike.check.report import Report

__all__ = ["Checker", "Finding", "Report", "WorldShape", "check"]
