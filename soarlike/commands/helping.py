"""Describes commands from their docstrings, and settings from their declarations.

A command's docstring is "usage: purpose", and may have further paragraphs.
"""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Iterable

from soarlike.commands.family import Family
from soarlike.commands.session import Command, Session
from soarlike.commands.table import SETTINGS
from soarlike.commands.tracer import TOPICS
from soarlike.commands.tracing import trace
from soarlike.decide.exploration import Exploration
from soarlike.explain import wording
from soarlike.kernel.cycle import Kernel
from soarlike.settings import NO_EFFECT, Settings

_WIDTH = 96


def overview(session: Session, commands: Iterable[Command]) -> list[str]:
    """The usage, purpose and aliases of each command and subcommand."""
    members = dict.fromkeys(it for command in commands for it in _members(command))
    return [line for member in members for line in _describe(session, member, False)]


def details(session: Session, command: Command) -> list[str]:
    members = _members(command)
    lines = [line for member in members for line in _describe(session, member, True)]
    if not isinstance(command, Family) and len(own := _name(command)) == 1:
        longer = {it: words for it, words in session.aliases.items() if words[:-1][:1] == own}
        lines += _wrap("; ".join(f"{it} = {' '.join(words)}" for it, words in longer.items()))
    settings = command.settings if isinstance(command, Family) else None
    if settings := settings or SETTINGS.get(members[0]):
        group = settings(Session(Kernel(0), session.execute))  # it has the defaults
        if isinstance(group, Exploration):
            for it in group.policies:
                account = wording.draw(group, it, group.temperature.parameter.value)
                lines += [f"  --{it.name}", *_wrap(account)]
        lines += _settings(group)
    if command is trace:
        for name, topic in TOPICS.items():
            level = f", level {topic.level}" * bool(topic.level)
            lines += [f"  --{name} ({topic.flags.split()[0]}{level})", *_wrap(topic.help)]
    return lines


def _members(command: Command) -> list[Command]:
    if isinstance(command, Family):
        return [*([command.alone] if command.alone else []), *command.members.values()]
    return [command]


def _name(command: Command) -> list[str]:
    words = (command.__doc__ or "").partition(": ")[0].split()
    return [word for word in words[:2] if word.islower() and word[0].isalpha()]


def _describe(session: Session, command: Command, is_full: bool) -> list[str]:
    first, *paragraphs = inspect.cleandoc(command.__doc__ or "").split("\n\n")
    usage, _, purpose = " ".join(first.split()).partition(": ")
    if names := [alias for alias, words in session.aliases.items() if words == _name(command)]:
        purpose += f" Also: {', '.join(names)}."
    return [usage, *(line for text in [purpose, *paragraphs * is_full] for line in _wrap(text))]


def _settings(group: Settings) -> list[str]:
    lines, idle = [], []
    for setting in group.by_name.values():
        if setting.help in ("", NO_EFFECT):
            idle.append(setting.name)
            continue
        default = f"; {setting.show()} by default" * (setting.show() not in ("nan", ""))
        lines += [f"  {setting.name} ({setting.accepts()}{default})", *_wrap(setting.help)]
    if idle:
        lines += [*_wrap(", ".join(idle), "  "), *_wrap(NO_EFFECT)]
    return lines


def _wrap(text: str, indent: str = "    ") -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
