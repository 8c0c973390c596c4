"""The limits on the size of working memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from soarlike.errors import RunError
from soarlike.match.production import Production
from soarlike.memory.preferences import Preference
from soarlike.memory.working import WorkingMemory, reachable
from soarlike.settings import Count

MOST_TEXT: Final = 200_000_000


def too_many_elements(memory: WorkingMemory, coming: list[Preference], most: Count) -> RunError:
    message = f"working memory has more than {most.value:,} elements"
    remedy = f"`soar init` empties it, and `soar {most.name} N` raises the limit."
    return _blaming(_shares(memory, coming, lambda _: 1), message, remedy)


def too_much_text(memory: WorkingMemory, coming: list[Preference]) -> RunError:
    message = f"working memory has more than {MOST_TEXT:,} characters of text"
    shares = _shares(memory, coming, lambda it: len(it.attribute.text()) + len(it.value.text()))
    return _blaming(shares, message, "`soar init` empties it.")


def _blaming(shares: dict[Production, int], message: str, remedy: str) -> RunError:
    """The error names the rule that has made the most."""
    if not shares:
        return RunError(message, hint=remedy)
    rule = max(shares, key=shares.__getitem__)
    hint = f"A rule that matches what it makes goes on for ever.\n{remedy}"
    return RunError(f"{message}, and {rule.name} has made {shares[rule]:,}", rule.place, hint)


def _shares(
    memory: WorkingMemory, coming: list[Preference], size: Callable[[Preference], int]
) -> dict[Production, int]:
    preferences = list(coming)
    for identifier in reachable([memory.root]):
        for wme in identifier.records():
            preferences += wme.preferences()
    shares: dict[Production, int] = {}
    for preference in preferences:
        rule = preference.rule()
        if rule is not None:
            shares[rule] = shares.get(rule, 0) + size(preference)
    return shares
