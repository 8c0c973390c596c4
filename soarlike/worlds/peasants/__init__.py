"""Peasants who gather wood and gold. Only `env` imports PettingZoo."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any

from soarlike.worlds.peasants.rules import MAPS


def parallel_env(*arguments: Any, **options: Any) -> Any:
    """Make a `PeasantsEnv`."""
    from soarlike.worlds.peasants.env import PeasantsEnv

    return PeasantsEnv(*arguments, **options)


def _named() -> Iterator[tuple[str, Callable[..., Any]]]:
    for name, layout in MAPS.items():
        stem = "peasants" if name == "large" else f"peasants-{name}"
        for count in (None, *range(1, len(layout.starts) + 1)):
            counted = stem if count is None else f"{stem}-{count}"
            yield counted, partial(parallel_env, name, count)
            yield f"{counted}-stochastic", partial(parallel_env, name, count, stochastic=True)


NAMED: Mapping[str, Callable[..., Any]] = MappingProxyType(dict(_named()))
"""A factory for each name of the form peasants[-corridor|-square][-COUNT][-stochastic]."""
