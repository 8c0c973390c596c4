"""Tests a value from a file against the kind that the schema gives it.

A kind is written as an annotation is, or else is the range or the frozen set of its values.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from operator import call
from types import UnionType
from typing import Any, get_args, get_origin

# A count or a timetag, with room below for the few marks in their place, and above to count on.
_WHOLE = range(-2, 2**56)


class UnsoundError(Exception):
    """soarlike cannot have written this."""


def require(is_so: object, what: str) -> None:
    if not is_so:
        raise UnsoundError(what)


def checked(value: Any, kind: object, name: str) -> Any:
    if not fits(kind)(value):
        raise UnsoundError(name)
    return value


@cache
def fits(kind: Any) -> Callable[[Any], bool]:
    """The test for a kind. To look it up takes longer than to use it, so loops keep it."""
    if kind is int or isinstance(kind, range):
        allowed = kind if isinstance(kind, range) else _WHOLE
        return lambda it: type(it) is int and it in allowed
    if kind is None:
        return lambda it: it is None
    if kind is float:
        return lambda it: type(it) is float or (type(it) is int and abs(it) < 1e300)
    if isinstance(kind, frozenset):
        return lambda it: type(it) in (int, str) and it in kind
    if isinstance(kind, type) or _is_union_of_classes(kind):
        return lambda it: isinstance(it, kind)
    outer: Any = get_origin(kind)
    tests = [fits(it) for it in get_args(kind) if it is not ...]
    if outer is UnionType:
        return lambda it: any(test(it) for test in tests)
    if outer is dict:
        keys, values = tests
        return lambda it: type(it) is dict and all(map(keys, it)) and all(map(values, it.values()))
    if outer is list or ... in get_args(kind):
        return lambda it: isinstance(it, outer) and all(map(tests[0], it))
    return lambda it: type(it) is tuple and len(it) == len(tests) and all(map(call, tests, it))


def _is_union_of_classes(kind: object) -> bool:
    """Numbers have a range as well as a class."""
    return isinstance(kind, UnionType) and all(
        isinstance(it, type) and it not in (int, float) for it in get_args(kind)
    )
