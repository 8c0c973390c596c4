"""Lets a package offer names whose modules load only on first use."""

from collections.abc import Callable
from importlib import import_module


def attributes(package: str, **homes: str) -> Callable[[str], object]:
    """A package's `__getattr__`. Each keyword is a name, with its module within the package."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    return find
