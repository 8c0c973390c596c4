"""Describes a user's Python world or schedule, so that stored runs are not reused once it changes.

The description holds the code, and the values and functions that it names. It follows them into the
user's other modules, but not into installed libraries. `inputs.py` sees to those.
"""

from __future__ import annotations

import dis
import functools
import importlib.util
import inspect
import os
import re
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

import soarlike

_NOT_THE_USERS = [os.path.realpath(it) for it in (sysconfig.get_path("stdlib"), *soarlike.__path__)]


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
    kind = type(thing)
    has_repr = kind.__repr__ is not object.__repr__
    # A repr may leave out much: that of a large table, and one that the user wrote.
    if hasattr(kind, "to_numpy"):
        return [repr(thing), np.asarray(thing)]
    if not _is_library(kind.__module__) and (inspect.isfunction(kind.__repr__) or not has_repr):
        return [kind, object.__getstate__(thing)]
    is_told_by_repr = has_repr and not is_dataclass(thing)
    if is_told_by_repr or not hasattr(thing, "__dict__"):
        return None
    return [kind if callable(thing) else kind.__name__, vars(thing)]


def _matters(name: str, member: object) -> bool:
    return inspect.isfunction(member) or not name.startswith(("__", "_abc_"))


def _surroundings(function: FunctionType) -> list[object]:
    names = dict.fromkeys(name for it in _codes(function.__code__) for name in it.co_names)
    found: list[Any] = []
    # The names include attributes, so `maps.SMALL` is found by looking in both places.
    places = [function.__globals__, *map(vars, _imported_within(function))]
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


def _imported_within(function: FunctionType) -> Iterator[ModuleType]:
    """The user's own modules that a function imports when it is called."""
    for code in _codes(function.__code__):
        steps = [it for it in dis.get_instructions(code) if it.opname != "EXTENDED_ARG"]
        for level, parts, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname != "IMPORT_NAME":
                continue
            with suppress(Exception):  # if that matters, it fails the runs
                package = function.__globals__.get("__package__")
                name = importlib.util.resolve_name("." * level.argval + step.argval, package)
                top = importlib.util.find_spec(name.partition(".")[0])
                if top and not _is_library(top.name) and not is_library_file(_home(top)):
                    __import__(name, fromlist=parts.argval)
                    yield sys.modules[name]


def _home(spec: ModuleSpec) -> str:
    return spec.origin or next(iter(spec.submodule_search_locations or ()))


def _is_foreign(thing: object, module: str) -> bool:
    if not isinstance(thing, type | FunctionType):
        return False
    return thing.__module__ != module and _is_library(thing.__module__)


def _is_library(module: str | None) -> bool:
    if module is None or module.partition(".")[0] in {*sys.stdlib_module_names, "soarlike"}:
        return True
    return is_library_file(getattr(sys.modules.get(module), "__file__", None) or "")


def is_library_file(name: str) -> bool:
    path = Path(os.path.realpath(name))
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return bool(name) and (is_installed or any(map(path.is_relative_to, _NOT_THE_USERS)))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
