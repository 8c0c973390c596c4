"""Follows `source` from file to file as loading would, without running any other command."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from soarlike.commands import files, interpreter, loading, running
from soarlike.commands.arguments import Arguments, located
from soarlike.commands.family import Family
from soarlike.commands.session import Command, Session
from soarlike.errors import Place, RuleError, SoarlikeError, Source
from soarlike.kernel.cycle import Kernel
from soarlike.language.script import Word, commands

_LEADING_TO_FILES: set[Command] = {interpreter.alias, files.cd, files.pushd, files.popd}


class Follower(ABC):
    """`texts` stand in for the files at resolved paths, which need not be on the disk."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self.session = Session(Kernel(0), self._execute)
        self.sources: dict[Path, Source] = {}
        # The resolved paths of the files that were asked for and could not be read.
        self.absent: list[Path] = []
        self.lacks_files = False
        self._texts = texts
        # To go on past such an error could take for ever.
        self._has_sourced_too_much = False

    @abstractmethod
    def meet(self, command: Command, arguments: Arguments) -> None:
        """Deal with a command that has no bearing on which files are read."""

    @abstractmethod
    def stumble(self, error: SoarlikeError, source: Source, words: list[Word]) -> None:
        """Deal with a faulty command. It has no words if it cannot be read."""

    def read(self, source: Source) -> None:
        """Unlike loading, this goes on after an error."""
        for words in commands(source):
            if isinstance(words, RuleError):
                self.stumble(words, source, [])
                continue
            try:
                with located(words[0].place):
                    self._obey(Arguments(words))
            except SoarlikeError as error:
                self.stumble(error, source, words)
                most = max(self.session.readings.values(), default=0)
                self._has_sourced_too_much = most > loading.MAX_READINGS

    def follow(self, name: str, place: Place | None) -> None:
        session = self.session
        path = files.resolve(session, name)
        if not (path.suffix == ".soar" or _real(path) in self._texts or os.path.isfile(path)):
            path = Path(f"{path}.soar")
        if _real(path) not in self._texts:
            try:
                loading.load_file(session, name, place)
            except SoarlikeError:
                self.absent.append(_real(path))
                self.lacks_files = True
                raise
            return
        with loading.opened(session, path, place):
            self._execute(session, Source(str(path), ""))

    def _execute(self, session: Session, source: Source | list[Word]) -> None:
        assert isinstance(source, Source)
        path = session.open_files[-1]
        self.sources[path] = Source(source.name, self._texts.get(path, source.text))
        self.read(self.sources[path])

    def _obey(self, arguments: Arguments) -> None:
        session = self.session
        command = interpreter.find_command(session, arguments)
        if interpreter.asks_for_help(command, arguments):
            return
        if isinstance(command, Family):
            command = command.pick(session, arguments)
        if command is loading.source:
            self._source(arguments)
        elif command is running.time_ and arguments:
            with interpreter.nested(session):
                self._obey(Arguments(arguments.rest()))
        elif command in _LEADING_TO_FILES:
            command(session, arguments)
            arguments.finish()
        else:
            self.meet(command, arguments)

    def _source(self, arguments: Arguments) -> None:
        if self._has_sourced_too_much:
            return
        if len(arguments.words) == 1 and not arguments.at_option():
            self.follow(arguments.words[0].text, arguments.words[0].place)
            return
        try:
            loading.source(self.session, arguments)
        except SoarlikeError:
            self.lacks_files = True
            raise


def _real(path: Path) -> Path:
    """Unlike `resolve`, this takes a link that leads to itself."""
    return Path(os.path.realpath(path))


class _Glance(Follower):
    """Reads the first file only, and parses no rule."""

    def meet(self, command: Command, arguments: Arguments) -> None:
        pass

    def stumble(self, error: SoarlikeError, source: Source, words: list[Word]) -> None:
        pass

    def read(self, source: Source) -> None:
        if len(self.session.open_files) == 1:
            super().read(source)


def sourced_by(path: Path, text: str) -> list[Path]:
    """The resolved paths of the files that one file sources itself, missing ones included."""
    glance = _Glance({path.resolve(): text})
    glance.follow(str(path), None)
    return [*glance.sources, *glance.absent][1:]
