"""The exceptions that soarlike raises, and the places in text that they point to.

All are defined here: a compiled subclass of an uncompiled exception crashes the interpreter.
"""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from numbers import Integral

# A control character is shown by its picture, so that a message cannot steer the terminal.
_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Source:
    """A text that is being read, and the name by which messages call it."""

    name: str
    text: str
    first_line: int = 1

    def line_at(self, offset: int) -> int:
        block = min(offset, len(self.text)) // _BLOCK
        return self._first_lines[block] + self.text.count("\n", block * _BLOCK, offset)

    @cached_property
    def _first_lines(self) -> list[int]:
        """Of each block. A list of all the lines could take forty times the memory of the text."""
        starts = range(0, len(self.text), _BLOCK)
        counts = (self.text.count("\n", it, it + _BLOCK) for it in starts)
        return list(accumulate(counts, initial=self.first_line))


@dataclass(frozen=True, slots=True)
class Place:
    """A stretch of a source, from one offset up to another."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def excerpt(self) -> list[str]:
        """The line itself, or the nearby part of a long one, with the stretch underlined."""
        text = self.source.text
        first = max(self.start - self.column + 1, self.start - 100)
        shown = text[first : self.start + 100].partition("\n")[0].replace("\t", " ").rstrip()
        indent = self.start - first
        width = max(1, min(self.end - self.start, len(shown) - indent))
        number = str(self.line)
        return [f"{number} | {shown}", f"{' ' * len(number)} | {' ' * indent}{'^' * width}"]


def report(message: str, place: Place | None = None, hint: str = "") -> str:
    """Lay out an error or a warning: what is wrong, where, and how to mend it."""
    details = [str(place), *place.excerpt()] if place else []
    return "\n  ".join([message, *details, *hint.splitlines()]).translate(_PICTURES)


def did_you_mean(word: str, known: Iterable[str], suffix: str = "") -> str:
    """A hint that names the nearest known word, or else lists them if they are few.

    A suffix does not count, since it would make any two short names of files look alike.
    """
    words = {it.removesuffix(suffix): it for it in known}
    if close := difflib.get_close_matches(word.removesuffix(suffix), words, n=1, cutoff=0.7):
        return f"Did you mean {words[close[0]]}?"
    return f"Known: {', '.join(words.values())}." if 0 < len(words) <= 30 else ""


class SoarlikeError(Exception):
    """The base of every error that soarlike raises on purpose."""

    def __init__(self, message: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        return report(self.message, self.place, self.hint)


class SoarlikeWarning(UserWarning):
    """A running agent's warning, where it was given neither `output` nor `warnings`."""


class BetweenSteps(KeyboardInterrupt):
    """Ctrl-C has stopped the work at a place where the agent is whole."""


class RuleError(SoarlikeError):
    """A rule, or the text around it, cannot be read."""


class UnfinishedError(RuleError):
    """The text ends inside a brace, bar or quote, so more lines might complete it."""

    # A short text that leaves the same marks open, so that a reader need not go back to the start.
    opening = ""


class CommandError(SoarlikeError):
    """A command is unknown, or cannot do what it was asked."""


class RunError(SoarlikeError):
    """A running agent cannot go on."""


class SavedAgentError(SoarlikeError):
    """A file cannot be opened as a saved agent."""


class InputError(SoarlikeError):
    """Data cannot be put on the input link."""


class ManyErrors(RuleError):  # noqa: N818
    """Several errors in one file. The place and hint are those of the first."""

    def __init__(self, errors: Sequence[SoarlikeError]) -> None:
        super().__init__(errors[0].message, errors[0].place, errors[0].hint)
        self.errors = list(errors)

    def __str__(self) -> str:
        return "\nerror: ".join(map(str, self.errors))

    def __reduce__(self) -> tuple[type[ManyErrors], tuple[list[SoarlikeError]]]:
        return type(self), (self.errors,)


class PddlError(SoarlikeError):
    """A PDDL domain, a problem or a hierarchy cannot be read, or is wrong."""


class UnsupportedError(PddlError):
    """A file uses a feature of PDDL that the planner lacks."""


class LimitError(SoarlikeError):
    """Planning has used up its time or its memory."""


def whole_number(name: str, value: object, least: int = 0) -> int:
    """Check an argument from Python. NumPy's integers will do."""
    if not isinstance(value, Integral) or int(value) < least:
        raise CommandError(f"{name} is a whole number from {least}, not {value!r}")
    return int(value)
