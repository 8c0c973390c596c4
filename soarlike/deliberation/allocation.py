"""Shares a budget among a tree of contract algorithms, by Zilberstein and Russell's compilation.

A part's best use of each budget does not depend on the rest of the tree, provided that no part is
shared and that better input never makes worse output. So one pass from the leaves is optimal.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from soarlike.errors import CommandError, whole_number

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Contract:
    """An algorithm that is told its budget, and works on the answers of its `inputs`.

    `profile(time, *qualities)` is the quality of its answer, given those of its inputs' answers.
    """

    name: str
    profile: Callable[..., float]
    inputs: Sequence[Contract] = ()


class Allocation(NamedTuple):
    """The best split of a budget.

    Attributes:
        times: Each algorithm's own budget, by name. Time that would gain nothing is left over.
        quality: That of the final answer.
    """

    times: dict[str, int]
    quality: float


class _Split(NamedTuple):
    """A budget at which a subtree gets better, and how it is spent."""

    total: int
    quality: float
    own: int
    inputs: tuple[_Split, ...]


def allocate(tree: Contract, time: int) -> Allocation:
    """Split the time among the algorithms of a tree, so that the root's answer is the best.

    An algorithm with d inputs costs up to `time` ** (d + 1) calls of its profile. It is an error
    if one feeds two others, or if more time or a better input is seen to lower a quality.
    """
    time, contracts = whole_number("the time", time), _from_the_root(tree)
    splits: dict[Contract, list[_Split]] = {}
    for contract in reversed(contracts):
        splits[contract] = _splits(contract, [splits.pop(it) for it in contract.inputs], time)
    chosen = {tree: splits[tree][-1]}
    for contract in contracts:
        chosen.update(zip(contract.inputs, chosen[contract].inputs, strict=True))
    return Allocation({it.name: chosen[it].own for it in reversed(contracts)}, chosen[tree].quality)


def _from_the_root(tree: Contract) -> list[Contract]:
    contracts, named = [tree], dict[str, Contract]()
    for contract in contracts:
        if not isinstance(contract, Contract):
            raise CommandError(f"a tree is made of Contracts, not {contract!r}")
        if named.get(contract.name) is contract:
            hint = "Only a tree can be solved part by part. To run it twice, make two Contracts."
            raise CommandError(f"{contract.name} is a shared subexpression", hint=hint)
        if named.setdefault(contract.name, contract) is not contract:
            raise CommandError(f"two algorithms are called {contract.name}")
        contracts += contract.inputs
    return contracts


def _splits(contract: Contract, offers: list[list[_Split]], time: int) -> list[_Split]:
    best = np.full(time + 1, -np.inf)
    source = np.zeros(time + 1, dtype=int)
    tried: list[tuple[_Split, ...]] = []
    rows: dict[tuple[int, ...], NDArray[np.float64]] = {}
    for picks in product(*(range(len(it)) for it in offers)):
        inputs = tuple(offer[at] for offer, at in zip(offers, picks, strict=True))
        used, given = sum(it.total for it in inputs), [it.quality for it in inputs]
        if used > time:
            continue
        rows[picks] = row = _row(contract, given, time - used)
        for number, at in enumerate(picks):
            poorer = rows[(*picks[:number], max(at - 1, 0), *picks[number + 1 :])]
            if (falls := np.flatnonzero(row < poorer[: len(row)] - _ROUNDING)).size:
                cause = f"at time {falls[0]} a better answer from {contract.inputs[number].name}"
                raise CommandError(f"{contract.name} is not monotone: {cause} lowers its quality")
        source[used:][row > best[used:]] = len(tried)
        best[used:] = np.maximum(best[used:], row)
        tried.append(inputs)
    splits: list[_Split] = []
    for total, quality in enumerate(best.tolist()):
        if not splits or quality > splits[-1].quality:
            inputs = tried[source[total]]
            splits.append(_Split(total, quality, total - sum(it.total for it in inputs), inputs))
    return splits


def _row(contract: Contract, given: list[float], most: int) -> NDArray[np.float64]:
    """The quality for each time of its own, with these inputs."""
    row = np.array([contract.profile(own, *given) for own in range(most + 1)], dtype=float)
    if (odd := np.flatnonzero(~np.isfinite(row))).size:
        raise CommandError(f"the quality of {contract.name} at time {odd[0]} is no finite number")
    if (falls := np.flatnonzero(np.diff(row) < -_ROUNDING)).size:
        at = falls[0]
        fall = f"from {row[at]:g} at time {at} to {row[at + 1]:g} at time {at + 1}"
        hint = "For a measured profile, use its rising()."
        raise CommandError(f"{contract.name} is not monotone: its quality falls {fall}", hint=hint)
    return row
