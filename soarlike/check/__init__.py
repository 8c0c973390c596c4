"""Finds mistakes in an agent's files without running it."""

from soarlike.check.architecture import World
from soarlike.check.checker import Checker, check
from soarlike.check.findings import Finding
from soarlike.check.following import sourced_by
from soarlike.check.reading import WrittenRule
from soarlike.check.report import Report

__all__ = ["Checker", "Finding", "Report", "World", "WrittenRule", "check", "sourced_by"]
