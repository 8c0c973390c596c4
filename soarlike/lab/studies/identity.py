"""Describes a user's Python world or schedule, so that stored runs are not reused once it changes.

The description holds the code, and the values and functions that it names in its own module or
closure. It does not follow the code into other modules.
"""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np


def describe(thing: object, within: tuple[int, ...] = ()) -> object:
    """Plain data that is the same in every process."""
    if id(thing) in within or len(within) > 12:
        return "..."
    inner = functools.partial(describe, within=(*within, id(thing)))
    match thing:
        case None | str() | int() | float():
            return repr(thing)
        case np.ndarray():
            return inner(thing.tolist())
        case list() | tuple():
            return [inner(item) for item in thing]
        case set() | frozenset():
            return sorted(str(inner(item)) for item in thing)
        case Mapping():
            return [[inner(key), inner(value)] for key, value in thing.items()]
        case functools.partial():
            return inner([thing.func, thing.args, thing.keywords])
        case MethodType():
            return inner([thing.__func__, thing.__self__])
        case property():
            return inner(thing.fget)
        case staticmethod() | classmethod():
            return inner(thing.__func__)
        case CodeType():
            return [thing.co_code.hex(), thing.co_names, inner(thing.co_consts)]
        case ModuleType():
            return thing.__name__
        case FunctionType():
            defaults = [thing.__defaults__, thing.__kwdefaults__]
            return inner([thing.__code__, defaults, _surroundings(thing)])
        case type():
            own = [base for base in thing.__mro__ if base.__module__ == thing.__module__]
            members = [{k: v for k, v in vars(base).items() if _matters(k, v)} for base in own]
            return [thing.__qualname__, inner(members)]
    if callable(thing) and hasattr(thing, "__dict__") and type(thing).__module__ != "builtins":
        return inner([type(thing), vars(thing)])
    return re.sub(r" at 0x\w+", "", repr(thing))


def _matters(name: str, member: object) -> bool:
    return inspect.isfunction(member) or not name.startswith(("__", "_abc_"))


def _surroundings(function: FunctionType) -> list[object]:
    names = dict.fromkeys(_names(function.__code__))
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    return [
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(it.__qualname__ if _is_foreign(it, function.__module__) else it for it in found),
    ]


def _is_foreign(thing: object, module: str) -> bool:
    return isinstance(thing, type | FunctionType) and thing.__module__ != module


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
