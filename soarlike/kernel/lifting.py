"""Finds which of a firing's preferences are results, with all that they lift from the substate."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from soarlike.memory.elements import Identifier
from soarlike.memory.preferences import Preference
from soarlike.memory.symbols import Symbol

# Up to so many results, comparing each pair is quicker than hashing them.
_FEW: Final = 16


def find_results(level: i64, new: list[Preference], mark: i64) -> list[Preference]:
    """The new preferences for higher states, and those for all that they link to there."""
    results: list[Preference] = []
    lifted: list[Identifier] = []
    while new:
        found = len(results)
        local: list[Preference] = []
        for preference in new:
            if preference.identifier.level < level or preference.identifier.mark == mark:
                results.append(preference)
                _lift(preference, level, mark, lifted)
            else:
                local.append(preference)
        while lifted:
            _lift_elements(lifted.pop(), level, mark, lifted, results)
        if len(results) == found:
            break
        new = local
    return results


def _lift(result: Preference, level: i64, mark: i64, lifted: list[Identifier]) -> None:
    _lift_symbol(result.attribute, level, mark, lifted)
    _lift_symbol(result.value, level, mark, lifted)
    _lift_symbol(result.referent, level, mark, lifted)


def _lift_elements(
    identifier: Identifier, level: i64, mark: i64, lifted: list[Identifier], found: list[Preference]
) -> None:
    wme = identifier.first_record()
    while wme is not None:
        _lift_symbol(wme.value, level, mark, lifted)
        for preference in wme.preferences():
            maker = preference.instantiation
            if maker is not None and maker.level == level and not preference.architectural:
                found.append(preference)
                _lift(preference, level, mark, lifted)
        wme = wme.following()


def _lift_symbol(symbol: Symbol | None, level: i64, mark: i64, lifted: list[Identifier]) -> None:
    if isinstance(symbol, Identifier) and symbol.level >= level and symbol.mark != mark:
        symbol.mark = mark
        lifted.append(symbol)


def distinct(results: list[Preference]) -> list[Preference]:
    """Of results that say the same, the first."""
    if len(results) <= _FEW and not _share_an_element(results):
        return results
    firsts: dict[object, Preference] = {}
    for it in results:
        firsts.setdefault(content(it), it)
    return list(firsts.values())


def _share_an_element(results: list[Preference]) -> bool:
    for index in range(1, len(results)):
        one = results[index]
        for earlier in range(index):
            other = results[earlier]
            if one.value is other.value and one.attribute is other.attribute:
                return True
    return False


def content(it: Preference) -> object:
    return (it.identifier, it.attribute, it.value, it.kind, it.referent)
