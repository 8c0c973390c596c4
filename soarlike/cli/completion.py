"""Completes commands, their subcommands, settings and options, rule names and file names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from soarlike import bundled
from soarlike.commands.family import Family
from soarlike.commands.interpreter import COMMANDS
from soarlike.commands.loading import RULE_CLASSES, source
from soarlike.commands.session import Command, Session
from soarlike.commands.table import SETTINGS
from soarlike.settings import Choice, Switch

_WORD = re.compile(r'"[^"]*"?|[^\s"]+')
_MOST_OFFERED = 500


class CommandCompleter(Completer):
    """What a command takes is read from the usage that `help` shows, such as RULE or FILE."""

    def __init__(self, session: Session, exits: Sequence[str]) -> None:
        self._session = session
        self._exits = exits

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor.rpartition(";")[2]
        *before, begun = _WORD.findall(line + "\0")
        begun = begun.removesuffix("\0")
        command, rest = self._find(before)
        usage = (command.__doc__ or "").partition(": ")[0] if command else ""
        if not before or command is COMMANDS["help"]:
            words = [*COMMANDS, *self._session.aliases, *self._exits]
        else:
            words = self._keywords(command, rest, usage) if command else []
            if "RULE" in re.findall(r"[\w{]+", usage):
                words += self._session.kernel.rules.by_name
        offered = {it for it in words if it.startswith(begun) and (it[:1] != "-" or begun)}
        for word in sorted(offered)[:_MOST_OFFERED]:
            yield Completion(word, -len(begun))
        if "FILE" in usage or "FOLDER" in usage:
            yield from self._paths(begun, "FILE" not in usage, event)

    def _find(self, words: list[str]) -> tuple[Command | None, list[str]]:
        """The command or subcommand that some words begin, and the words after its name."""
        aliases = dict(self._session.aliases)
        while words and words[0] in aliases:
            words = aliases.pop(words[0]) + words[1:]
        command = COMMANDS.get(words[0]) if words else None
        if isinstance(command, Family) and words[1:] and words[1] in command.members:
            return command.members[words[1]], words[2:]
        return command, words[1:]

    def _keywords(self, command: Command, rest: list[str], usage: str) -> list[str]:
        group = command.settings if isinstance(command, Family) else SETTINGS.get(command)
        settings = group(self._session).by_name if group else {}
        if rest and (setting := settings.get(rest[-1].removeprefix("--"))):
            if isinstance(setting, Choice):
                return list(setting.options)
            return ["on", "off"] if isinstance(setting, Switch) else []
        if isinstance(command, Family):
            return [] if rest else [*command.members, *settings]
        words = re.findall(r"--[a-z-]+", command.__doc__ or "")
        words += re.findall(r"(?<=\| )[a-z]+|\b[a-z]+(?= \|)", usage)
        words += [f"--{name}" if "--SETTING" in usage else name for name in settings]
        words += RULE_CLASSES if "RULE" in usage and ("CLASS" in usage or "OPTION" in usage) else []
        return words + list(bundled.rule_files()) * (command is source)

    def _paths(self, begun: str, only_folders: bool, event: CompleteEvent) -> Iterator[Completion]:
        path = begun.removeprefix('"')
        folder = str(self._session.folders[-1])
        paths = PathCompleter(only_folders, lambda: [folder], expanduser=True)
        for found in paths.get_completions(Document(path), event):
            is_folder = found.display_text.endswith("/")
            text = path + found.text + "/" * is_folder
            if path != begun or re.search(r"[\s;{#]", text):
                text = f'"{text}' + '"' * (not is_folder)
            yield Completion(text, -len(begun), found.display)
