"""Lays out rule files in one style. It changes white space alone, and checks that it has."""

from soarlike.tools.formatter.script import format_text

__all__ = ["format_text"]
