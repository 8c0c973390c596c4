"""Reads the rules of an `sp` or a `gp`, adds them, and warns of what is doubtful."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from soarlike.commands.session import Session
from soarlike.errors import CommandError, Place, RuleError
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.rulebase import RuleBase
from soarlike.language.generator import Pattern
from soarlike.language.script import Word
from soarlike.language.shapes import Definition

MAX_GP: Final = 1_000_000
_MOST_WARNINGS: Final = 5


def read_pattern(kernel: Kernel, body: Word) -> Iterator[Definition]:
    pattern, most, place = Pattern(body), kernel.limits.max_gp.value, body.place
    if pattern.size > MAX_GP:
        hint = "A :template rule makes only those that are needed."
        message = f"this gp makes more than {MAX_GP:,} rules, the limit whatever max-gp is"
        raise CommandError(message, place, hint)
    if pattern.size > most:
        hint = f"Raise the limit before it, with `soar max-gp {pattern.size}`."
        raise CommandError(f"this gp makes {pattern.size} rules, more than {most}", place, hint)
    for number, tokens in enumerate(pattern.rules(), 1):
        yield kernel.rules.reader.read(tokens, place, f"*{number}")


def add_rules(session: Session, body: Word, is_pattern: bool) -> None:
    kernel: Kernel = session.kernel
    reader = kernel.rules.reader
    warnings = reader.warnings = []
    session.is_checked = False
    if is_pattern:
        for definition in read_pattern(kernel, body):
            session.heed_ctrl_c()
            _add(session, kernel.rules, definition)
    else:
        _add(session, kernel.rules, reader.read_text(body))
    for warning in warnings[:_MOST_WARNINGS]:
        session.console.warned(f"warning: {warning}")
    if len(warnings) > _MOST_WARNINGS:
        session.console.warned(f"warning: and {len(warnings) - _MOST_WARNINGS} more like these")


def redefinition(name: str, old: Place | None, new: Place | None) -> str:
    """Reading a file again is no mistake, but one file that defines a name twice is."""
    if old is None or new is None or old.source is not new.source:
        return ""
    return f"{name} replaces the rule of that name at {old}"


def _add(session: Session, rules: RuleBase, definition: Definition) -> None:
    name, place, warnings = definition.name, definition.place, rules.reader.warnings
    old = rules.by_name.get(name)
    if old is not None and (message := redefinition(name, old.place, place)):
        warnings.append(RuleError(message, place))
    twin = rules.add(definition)
    if session.open_files:
        if twin is None:
            session.sourced.append(name)
        if old is not None:
            session.replaced.append(name)
    if twin:
        warnings.append(RuleError(f"{name} is ignored, as a duplicate of {twin.name}", place))
    elif loose := rules.by_name[name].plan.unlinked:
        hint = f"It is tried on every identifier. If it is a state, write (state {loose} ...)."
        warnings.append(RuleError(f"nothing links {loose} to a state in {name}", place, hint))
        session.kernel.updater.take_census()
