"""The commands on the output link, read as Python data."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64

from soarlike.kernel.input import MAX_DEPTH
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.working import WorkingMemory

_LINK: Final = -1


@final
class Output:
    """A command is an element of the output link.

    It is new again when a rule adds to a part of it. An object that it only points to is no part.
    """

    def __init__(self, memory: WorkingMemory, io: Identifier) -> None:
        self._memory: Final = memory
        link = memory.serial("I").identifier(1)
        link.command = _LINK
        memory.provide(io, memory.symbols.string("output-link"), link)
        self._link = link
        self._commands: dict[int, Wme] = {}
        self.new: dict[Wme, None] = {}
        self.additions: i64 = 0
        self._taken: list[Wme] = []
        # What each identifier has been read as, while commands are being taken.
        self._read_as: Final[dict[Identifier, object]] = {}

    def added(self, wme: Wme) -> None:
        self.additions += 1
        if wme.identifier is self._link:
            self._commands[wme.timetag] = wme
            self.new[wme] = None
        elif wme.source is not None and not wme.source.architectural:
            command = self._commands.get(wme.identifier.command)
            if command is not None:
                self.new[command] = None

    def removing(self, wme: Wme) -> None:
        if wme.identifier is self._link:
            del self._commands[wme.timetag]
            if wme in self.new:
                del self.new[wme]

    def take(self) -> dict[str, Any]:
        commands: dict[str, Any] = {}
        self._taken = list(self.new)
        for wme in self._taken:
            self._put(commands, wme, wme.timetag, 0)
        self.new.clear()
        self._read_as.clear()
        return commands

    def complete(self) -> None:
        """Mark the commands last taken as carried out, as Soar's environments do."""
        word = self._memory.symbols.string
        for wme in self._taken:
            command = wme.value
            if wme.timetag and isinstance(command, Identifier) and not command.is_state:
                if command.first_element(word("status")) is None:
                    self._memory.provide(command, word("status"), word("complete"))
        self._taken.clear()

    def _put(self, data: dict[Any, Any], wme: Wme, command: i64, depth: i64) -> None:
        symbol = wme.value
        value: object = symbol.value
        if isinstance(symbol, Identifier):
            is_part = command != 0 and symbol.anchor is wme
            if is_part and symbol is not self._link and not symbol.is_state:
                symbol.command = command
            value = self._read(symbol, command if is_part else 0, depth)
        name = wme.attribute
        key = name.text() if isinstance(name, Identifier) else name.value
        if key not in data:
            data[key] = value
        elif isinstance(data[key], list):
            data[key].append(value)
        else:
            data[key] = [data[key], value]

    def _read(self, identifier: Identifier, command: i64, depth: i64) -> object:
        """An identifier's elements. A state, or one that leads back to itself, gives its name."""
        if identifier in self._read_as:
            known = self._read_as[identifier]
            return identifier.text() if known is None else known
        if identifier.is_state or depth > MAX_DEPTH:
            return identifier.text()
        self._read_as[identifier] = None
        data: dict[Any, Any] = {}
        for wme in reversed(identifier.elements()):
            self._put(data, wme, command, depth + 1)
        self._read_as[identifier] = data
        return data
