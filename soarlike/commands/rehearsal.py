"""Lets a tool run an agent again, or run a copy of it, without touching the user's files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_on = ContextVar("rehearsing", default=False)


def is_rehearsing() -> bool:
    return _is_on.get()


@contextmanager
def rehearsing() -> Iterator[None]:
    """Within this block, commands write no file and nothing is added to a log."""
    before = _is_on.set(True)
    try:
        yield
    finally:
        _is_on.reset(before)
