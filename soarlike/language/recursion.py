"""Room on Python's stack for unusually deep or long rules, whose size is limited elsewhere."""

import sys

_FOR_THE_CALLER = 400


def make_room(frames: int) -> None:
    """Raise the recursion limit if so many more calls might pass it. Usual rules never do."""
    if frames + _FOR_THE_CALLER > sys.getrecursionlimit():
        sys.setrecursionlimit(frames + _FOR_THE_CALLER)
