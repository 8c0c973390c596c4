"""Gathers lines of input into whole commands, reading each line a fixed number of times."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from soarlike.errors import CommandError, RuleError, Source, UnfinishedError
from soarlike.language.script import commands
from soarlike.reading import MEGABYTE

# Of one command.
MAX_SIZE, MAX_LINES = 16 * MEGABYTE, 100_000

_NAME = "<input>"
# No command nests so deeply. Giving up here keeps the cost of a line bounded.
_MOST_OPEN = 200


def gather(lines: Iterable[str]) -> Iterator[Source]:
    """Each line, joined with those that follow while a brace, bar or quote is open."""
    waiting: list[str] = []
    first, opening, size = 1, "", 0
    for number, line in enumerate(lines, 1):
        if opening and _is_abandoned(opening + line):
            yield Source(_NAME, "".join(waiting), first)
            waiting, first, opening = [], number, ""
        size = size * bool(waiting) + len(line)
        waiting.append(line)
        if size > MAX_SIZE or len(waiting) > MAX_LINES:
            limit = f"{MAX_SIZE // MEGABYTE} MB" if size > MAX_SIZE else f"{MAX_LINES:,} lines"
            message = f"the command at line {first} of the input goes on for more than {limit}"
            raise CommandError(message, hint="Close it, or put it in a file and `source` that.")
        opening = left_open(opening + line)
        if not opening or len(opening) > _MOST_OPEN:
            yield Source(_NAME, "".join(waiting), first)
            waiting, first, opening = [], number + 1, ""
    if waiting:
        yield Source(_NAME, "".join(waiting), first)


def left_open(text: str) -> str:
    """A short text that awaits the same continuation as this one, or nothing if this is whole."""
    for command in commands(Source(_NAME, text)):
        if isinstance(command, UnfinishedError):
            return command.opening
    return " " if text.endswith("\\\n") else ""


def _is_abandoned(text: str) -> bool:
    """Whether its first command is a rule that another follows before it is closed."""
    first = next(commands(Source(_NAME, text)), None)
    return isinstance(first, RuleError) and not isinstance(first, UnfinishedError)
