"""Snapshots of the rules."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.commands.notation import kind_of
from soarlike.kernel.cycle import Kernel
from soarlike.learn.update import part_of
from soarlike.match.production import Production
from soarlike.views.rows import Rows


class Rule(NamedTuple):
    """A rule. `agent.command("print NAME")` gives its text.

    Attributes:
        name: Its name.
        kind: `"user"`, `"default"`, `"chunk"` or `"template"`.
        is_rl: Whether it is an RL rule.
        firings: How often it has fired since the agent was initialized.
        file: Where it was written, if anywhere.
        line: Its line in that file.
    """

    name: str
    kind: str
    is_rl: bool
    firings: int
    file: str | None
    line: int | None


class RlRule(NamedTuple):
    """An RL rule, and what it has learned.

    Attributes:
        name: Its name.
        value: Its value, to the last bit.
        updates: How often that has been updated.
        firings: How often it has fired since the agent was initialized.
        part: The part of a value that it holds: `"value"`, `"completion"` or `"external"`.
    """

    name: str
    value: float
    updates: int
    firings: int
    part: str


def read_rule(it: Production) -> Rule:
    place = it.place
    file, line = (None, None) if place is None else (place.source.name, place.line)
    return Rule(
        it.name, kind_of(it.plan.shape).removesuffix("s"), it.plan.is_rl, it.firings, file, line
    )


def read_rules(kernel: Kernel) -> Rows[Rule]:
    return Rows(map(read_rule, kernel.rules.by_name.values()))


def read_rl_rules(kernel: Kernel) -> Rows[RlRule]:
    rules = kernel.rules.by_name.values()
    return Rows(
        RlRule(it.name, it.value(), it.updates, it.firings, part_of(it))
        for it in rules
        if it.plan.is_rl
    )
