"""Keeps Python's cycle collector from walking the same live objects again and again."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 200_000
_WORTH_A_COLLECTION = 30_000


@contextmanager
def seldom_collecting(then_collect: bool = False, after: int = _NEW_OBJECTS) -> Iterator[None]:
    """For work that makes many lasting objects and few dead cycles: loading, saving and runs.

    It waits until `after` more objects have been made than freed.
    With `then_collect`, large work ends in one full collection, which would else fall on what
    follows. A program that has turned the collector off, or made it rarer still, is left as it is.
    """
    young, *older = gc.get_threshold()
    if not 0 < young < after:
        yield
        return
    gc.set_threshold(after, *older)
    try:
        yield
    finally:
        if then_collect and gc.get_count()[0] > _WORTH_A_COLLECTION:
            gc.collect()
        gc.set_threshold(young, *older)
