"""The limit on the size of working memory."""

from __future__ import annotations

from soarlike.errors import RunError
from soarlike.match.production import Production
from soarlike.memory.preferences import Preference
from soarlike.memory.working import WorkingMemory, reachable
from soarlike.settings import Count


def too_many_elements(memory: WorkingMemory, coming: list[Preference], most: Count) -> RunError:
    """The error names the rule that has made the most preferences."""
    counts: dict[Production, int] = {}
    _count(coming, counts)
    for identifier in reachable([memory.root]):
        for wme in identifier.records():
            _count(wme.preferences(), counts)
    message = f"working memory has more than {most.value:,} elements"
    remedy = f"`soar init` empties it, and `soar {most.name} N` raises the limit."
    if not counts:
        return RunError(message, hint=remedy)
    rule = max(counts, key=counts.__getitem__)
    hint = f"A rule that matches what it makes goes on for ever.\n{remedy}"
    return RunError(f"{message}, and {rule.name} has made {counts[rule]:,}", rule.place, hint)


def _count(preferences: list[Preference], counts: dict[Production, int]) -> None:
    for preference in preferences:
        rule = preference.rule()
        if rule is not None:
            counts[rule] = counts.get(rule, 0) + 1
