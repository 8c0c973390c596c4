"""Splits the value of a choice by the parts that its RL rules hold."""

from __future__ import annotations

from soarlike.learn.update import COMPLETION, EXTERNAL, TEAM, VALUE, Prospect, part_of
from soarlike.match.production import Production


def total(rules: list[Production]) -> float:
    value = 0.0
    for rule in rules:
        value += rule.value()
    return value


def by_part(rules: list[Production]) -> dict[str, float]:
    """What the rules of each part that has any come to."""
    parts = VALUE, COMPLETION, EXTERNAL, TEAM
    groups = {part: [it for it in rules if part_of(it) == part] for part in parts}
    return {part: total(group) for part, group in groups.items() if group}


def prospect_of(value: float, rules: list[Production]) -> Prospect:
    """What is expected of a choice that has this value, with these rules among those behind it."""
    prospect = Prospect(value, 0.0, 0.0)
    for rule in rules:
        prospect.internal_reward += rule.internal_reward
        prospect.success += rule.success
        if rule.plan.is_external:
            prospect.external += rule.value()
            prospect.is_whole = True
    prospect.reward -= prospect.internal_reward + prospect.external
    return prospect
