"""Describes a user's Python world or schedule, so that stored runs are not reused once it changes.

The description holds the code, and the values and functions that it names. It follows them into the
user's other modules, but not into installed libraries.
"""

from __future__ import annotations

import functools
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np


def describe(thing: object) -> object:
    """Plain data that is the same in every process."""
    return _describe(thing, {})


def _describe(thing: object, seen: dict[int, object]) -> object:
    if isinstance(thing, str | int | float | None):
        return repr(thing)
    # `seen` ends cycles. It keeps each object alive, so that no other can take its id.
    if id(thing) in seen:
        return list(seen).index(id(thing))
    if not isinstance(thing, tuple | frozenset):
        seen[id(thing)] = thing
    if isinstance(thing, set | frozenset):
        return sorted(str(describe(item)) for item in thing)
    if (parts := _parts(thing)) is None:
        return re.sub(r" at 0x\w+", "", repr(thing))
    return [_describe(part, seen) for part in parts]


def _parts(thing: object) -> list[object] | None:
    match thing:
        case list() | tuple():
            return list(thing)
        case np.ndarray():
            return [thing.shape, *thing.ravel().tolist()]
        case Mapping():
            return list(thing.items())
        case functools.partial():
            return [thing.func, thing.args, thing.keywords]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case property():
            return [thing.fget]
        case staticmethod() | classmethod():
            return [thing.__func__]
        case CodeType():
            return [thing.co_code.hex(), thing.co_names, thing.co_consts]
        case ModuleType():
            return [thing.__name__]
        case FunctionType():
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, _surroundings(thing)]
        case type():
            own = [base for base in thing.__mro__ if not _is_foreign(base, thing.__module__)]
            members = [it for base in own for it in sorted(vars(base).items()) if _matters(*it)]
            return [thing.__name__, *members]
    is_told_by_repr = type(thing).__repr__ is not object.__repr__ and not is_dataclass(thing)
    if is_told_by_repr or not hasattr(thing, "__dict__"):
        return None
    kind = type(thing)
    is_followed = callable(thing) or not _is_library(kind.__module__)
    return [kind if is_followed else kind.__name__, vars(thing)]


def _matters(name: str, member: object) -> bool:
    return inspect.isfunction(member) or not name.startswith(("__", "_abc_"))


def _surroundings(function: FunctionType) -> list[object]:
    names = dict.fromkeys(_names(function.__code__))
    found: list[Any] = []
    # The names include attributes, so `maps.SMALL` is found by looking in both places.
    places = [function.__globals__]
    for place in places:
        for it in (place[name] for name in names if name in place):
            found.append(it)
            is_own = isinstance(it, ModuleType) and not _is_library(it.__name__)
            if is_own and not any(vars(it) is known for known in places):
                places.append(vars(it))
    return [
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(it.__qualname__ if _is_foreign(it, function.__module__) else it for it in found),
    ]


def _is_foreign(thing: object, module: str) -> bool:
    if not isinstance(thing, type | FunctionType):
        return False
    return thing.__module__ != module and _is_library(thing.__module__)


def _is_library(module: str | None) -> bool:
    if module is None or module.partition(".")[0] in {*sys.stdlib_module_names, "soarlike"}:
        return True
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
