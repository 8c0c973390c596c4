"""The words of one command, taken apart into options and operands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from soarlike.errors import CommandError, Place, did_you_mean
from soarlike.language.script import Word
from soarlike.settings import Count, Setting

_OPTION = re.compile(r"--?[A-Za-z].*")


class Arguments:
    """Each method takes what it reads off the front, and `finish` refuses what is left."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.name = words[0]
        self.words = list(words[1:])

    def __bool__(self) -> bool:
        return bool(self.words)

    def at_option(self) -> bool:
        return bool(self.words) and not self.words[0].grouped and _is_option(self.words[0].text)

    def take(self, what: str) -> Word:
        if not self.words:
            raise CommandError(f"{self.name.text} needs {what}", self.name.place)
        return self.words.pop(0)

    def operands(self) -> list[Word]:
        """All the words up to the next option."""
        taken = []
        while self.words and not self.at_option():
            taken.append(self.words.pop(0))
        return taken

    def choose(self, names: Mapping[str, str] | Sequence[str], what: str = "option") -> str:
        """Take one of some words. A mapping gives each its other spellings, between spaces."""
        spellings = names if isinstance(names, Mapping) else dict.fromkeys(names, "")
        word = self.take(f"one of {', '.join(spellings)}")
        for name, others in spellings.items():
            if word.text == name or word.text in others.split():
                return name
        message = f"{self.name.text} has no {what} {word.text}"
        raise CommandError(message, word.place, did_you_mean(word.text, spellings))

    def assign(self, setting: Setting) -> None:
        word = self.take(f"a value for {setting.name}")
        with located(word.place):
            setting.assign(word.text)

    def count(self, name: str) -> int:
        count = Count(name, 1, "")
        self.assign(count)
        return count.value

    def finish(self) -> None:
        if self.words:
            extra = self.words[0]
            raise CommandError(f"{self.name.text} does not expect {extra.text} here", extra.place)


def _is_option(text: str) -> bool:
    return _OPTION.fullmatch(text) is not None


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give this place to a command's error that has none."""
    try:
        yield
    except CommandError as error:
        error.place = error.place or place
        raise
