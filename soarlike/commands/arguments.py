"""The words of one command, taken apart into options and operands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from soarlike.errors import CommandError, Place, SoarlikeError, Source
from soarlike.language.script import Word
from soarlike.settings import Count, Setting, Settings, suggest

Spellings = Mapping[str, str] | Sequence[str]

ON_OR_OFF = {"on": "--on -e --enable", "off": "--off -d --disable"}
_OPTION = re.compile(r"--?[A-Za-z].*")
_UNTYPED = "<alias>"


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

    def rest(self) -> list[Word]:
        words, self.words = self.words, []
        return words

    def operands(self) -> list[Word]:
        """All the words up to the next option."""
        taken = []
        while self.words and not self.at_option():
            taken.append(self.words.pop(0))
        return taken

    def choose(self, names: Spellings, what: str = "option") -> str:
        """Take one of some words. A mapping gives each its other spellings, between spaces.

        As in Soar, the start of a word will do if no other starts so, and -if stands for -i -f.
        """
        others = names if isinstance(names, Mapping) else dict.fromkeys(names, "")
        meanings = {it: name for name, more in others.items() for it in (name, *more.split())}
        word = self.take(f"one of {', '.join(others)}")
        text = word.text
        letters = [f"-{letter}" for letter in text[1:]]
        if text not in meanings and _is_option(text) and all(it in meanings for it in letters):
            text = letters[0]
            self.words[:0] = untyped(letters[1:])
        found = {meanings[it] for it in completions(text, meanings)}
        if len(found) == 1:
            return found.pop()
        message = f"{self.name.text} has no {what} {text}"
        raise CommandError(message, word.place, suggest(text, others))

    def sort(self, names: Spellings) -> tuple[list[str], list[Word]]:
        """Take all the words: the options, none of which has a value, and the operands."""
        options, operands = [], self.operands()
        while self.words:
            options.append(self.choose(names))
            operands += self.operands()
        return options, operands

    def setting(self, group: Settings) -> Setting:
        """Take the name of a setting, in full."""
        name = self.take("the name of a setting")
        with located(name.place):
            return group.find(name.text)

    def assign(self, setting: Setting) -> None:
        word = self.take(f"a value for {setting.name}")
        with located(word.place):
            setting.assign(word.text)

    def count(self, name: str, least: int = 1) -> int:
        count = Count(name, least, "", least)
        self.assign(count)
        return count.value

    def finish(self) -> None:
        if self.words:
            extra = self.words[0]
            raise CommandError(f"{self.name.text} does not expect {extra.text} here", extra.place)


def completions(text: str, known: Iterable[str]) -> list[str]:
    """The word itself if it is known, or else those that it is the start of."""
    begun = [it for it in known if text.strip("-") and it.startswith(text)]
    return [text] if text in begun else begun


def untyped(texts: Iterable[str]) -> list[Word]:
    """Words that stand in no file. An error in one is shown at the command that it is part of."""
    return [Word(Source(_UNTYPED, it), 0, len(it), len(it.split()) != 1) for it in texts]


def _is_option(text: str) -> bool:
    return _OPTION.fullmatch(text) is not None


@contextmanager
def located(place: Place | None) -> Iterator[None]:
    """Give this place to a command's error that has none."""
    try:
        yield
    except SoarlikeError as error:
        if error.place.source.name == _UNTYPED if error.place else isinstance(error, CommandError):
            error.place = place
        raise
