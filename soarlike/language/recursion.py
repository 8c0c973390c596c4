"""Room on Python's stack for unusually deep or long rules, whose size is limited elsewhere."""

import sys
from traceback import walk_stack

_TO_SPARE = 300


def make_room(frames: int) -> None:
    """Raise the recursion limit if so many more calls might pass it. Usual rules never do."""
    needed = sum(1 for _ in walk_stack(sys._getframe())) + frames + _TO_SPARE
    if needed > sys.getrecursionlimit():
        sys.setrecursionlimit(needed)
