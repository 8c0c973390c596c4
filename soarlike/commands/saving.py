"""Writes rules and settings as a file that `source` reads."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from soarlike.commands.arguments import Arguments
from soarlike.commands.declaring import declaration
from soarlike.commands.files import resolve, write_file
from soarlike.commands.loading import SAVED_SUFFIX, is_saved_agent, productions, rules_of_class
from soarlike.commands.naming import GROUPS
from soarlike.commands.session import Session
from soarlike.errors import CommandError
from soarlike.kernel.cycle import Kernel
from soarlike.language.lexer import spell
from soarlike.language.printer import print_rule
from soarlike.settings import Setting, Settings


def save_agent(session: Session, arguments: Arguments) -> None:
    """save agent FILE: Write the rules and changed settings, or to NAME.agent the whole agent.

    The rules have their present values. `soarlike shell NAME.agent` opens a whole agent.
    """
    path = _path(session, arguments)
    if path.suffix != SAVED_SUFFIX or session.pack is None:
        _save(session, path, "--all")
    elif session.is_in_firing:
        raise CommandError("the whole agent cannot be saved while a rule fires")
    else:
        write_file(path, session.pack(session))
        session.console.line(f"The whole agent is saved in {path}.")


def save_chunks(session: Session, arguments: Arguments) -> None:
    """save chunks FILE: Write the chunks."""
    _save(session, _path(session, arguments), "--chunks")


def _path(session: Session, arguments: Arguments) -> Path:
    path = resolve(session, arguments.take("a file").text)
    arguments.finish()
    return path


def _save(session: Session, path: Path, which: str) -> None:
    write_rules(path, as_text(session, which))
    session.console.line(f"{productions(len(rules_of_class(session, which)))} written to {path}.")


def write_rules(path: Path, text: str) -> None:
    if path.suffix == SAVED_SUFFIX or is_saved_agent(path):
        hint = "Rules as text hold less. Give another file, such as learned.soar."
        raise CommandError(f"{path} is a saved agent, or named as one", hint=hint)
    write_file(path, text)


def as_text(session: Session, which: str = "--all", names_world: bool = True) -> str:
    """Soar has no `world` command, so text that is meant for it leaves that out."""
    head = [f"world {{{session.world}}}"] * (names_world and session.world is not None)
    head = head + _settings(session) if which == "--all" else []
    rules = [print_rule(it.name, it.rule()) for it in rules_of_class(session, which)]
    return "\n".join(part + "\n" for part in ["\n".join(head)] * bool(head) + rules)


def _settings(session: Session) -> list[str]:
    kernel, fresh = session.kernel, Session(Kernel(0), session.execute)
    hierarchy = kernel.hierarchy
    lines = [
        f"{group.setter} {it.name} {it.show()}"
        for group in GROUPS.values()
        if group.setter
        for it in _changed(group.of(session), group.of(fresh))
    ]
    lines = [line.replace("chunk chunking ", "chunk ") for line in lines]
    for name, (subject, value) in kernel.results.settings.singletons.items():
        lines.append(f"chunk singleton {subject} {spell(name)} {value}")
    lines += map(_selection_command, _changed(kernel.exploration, fresh.kernel.exploration))
    lines += [f"multi-attributes {{{it}}} {count}" for it, count in session.multi_valued.items()]
    if hierarchy.in_use:
        lines.append(
            f"reward-kinds {' '.join(it.spelling() for it in hierarchy.kinds) or 'internal'}"
        )
    return lines + [declaration(session, task) for task in hierarchy.tasks.values()]


def _changed(group: Settings, defaults: Settings) -> Iterable[Setting]:
    return [it for name, it in group.by_name.items() if it.show() != defaults.find(name).show()]


def _selection_command(setting: Setting) -> str:
    value = setting.show()
    if setting.name == "policy":
        return f"indifferent-selection --{value}"
    if setting.name == "numeric-indifferent-mode":
        return f"numeric-indifferent-mode --{value}"
    if setting.name == "temperature" and value == "0":
        value = "5e-324"  # reduction can reach 0, but no command may set it
    *subject, option = setting.name.split()
    return " ".join([f"indifferent-selection --{option}", *subject, value])
