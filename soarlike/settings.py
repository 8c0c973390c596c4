"""Settings that know their own name, range, default and help.

Each part of the architecture declares its group once. The commands and the reference page are
derived from those declarations.
"""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable, Sequence
from typing import Final, TypeVar, final

from mypy_extensions import i64

from soarlike.errors import CommandError

NO_EFFECT: Final = "Remembered, with no effect."


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for an unknown name or option: those that it begins, or else one that it is near.

    Dashes in front do not count, since they would make any two short options look alike.
    """
    names = {name.lstrip("-"): name for name in known}
    bare = word.lstrip("-")
    begun = [name for key, name in names.items() if len(bare) > 1 and key.startswith(bare)]
    if begun:
        return f"Did you mean {' or '.join(begun)}?"
    alike = [key for key in names if len(bare) > 2 and -2 <= len(key) - len(bare) <= 2]
    if near := difflib.get_close_matches(bare, alike, n=1, cutoff=0.75):
        return f"Did you mean {names[near[0]]}?"
    return f"Known: {', '.join(names.values())}." if 0 < len(names) <= 30 else ""


class Setting:
    def __init__(self, name: str, accepts: str, help: str) -> None:
        self.name = name
        self.help = help
        self._accepts = accepts

    def accepts(self) -> str:
        return self._accepts

    def show(self) -> str:
        raise NotImplementedError

    def assign(self, text: str) -> None:
        """Take the value that a command gives as text."""
        raise NotImplementedError

    def refusal(self, text: str, hint: str = "") -> CommandError:
        return CommandError(f"{self.name} must be {self.accepts()}, not {text}", hint=hint)


@final
class Switch(Setting):
    def __init__(self, name: str, on: bool, help: str) -> None:
        self.on = on
        super().__init__(name, "on or off", help)

    def show(self) -> str:
        return "on" if self.on else "off"

    def assign(self, text: str) -> None:
        if text not in ("on", "off"):
            raise self.refusal(text)
        self.on = text == "on"


@final
class Choice(Setting):
    """One of some words, the first by default. Hot code compares `index`.

    `lacking` are the words that Soar takes too, for something that soarlike does not have.
    """

    def __init__(
        self, name: str, options: list[str], help: str, lacking: Sequence[str] = ()
    ) -> None:
        self.options = options
        self.index: i64 = 0
        self.synonyms: dict[str, str] = {}
        self._lacking = lacking
        super().__init__(name, "", help)

    def accepts(self) -> str:
        others = ", ".join(self.options[:-1])
        return f"{others} or {self.options[-1]}" if others else f"only {self.options[-1]}"

    def show(self) -> str:
        return self.options[self.index]

    def assign(self, text: str) -> None:
        text = self.synonyms.get(text, text)
        if text in self._lacking:
            hint = f"{self.help} It takes {self.accepts()}."
            raise CommandError(f"soarlike does not have Soar's {self.name} {text}", hint=hint)
        if text not in self.options:
            raise self.refusal(text, suggest(text, self.options).partition("Known")[0])
        self.index = self.options.index(text)


@final
class Count(Setting):
    def __init__(self, name: str, value: int, help: str, least: int = 1) -> None:
        self.value: i64 = value
        self._least = least
        super().__init__(name, f"a whole number from {least}", help)

    def show(self) -> str:
        return str(self.value)

    def assign(self, text: str) -> None:
        if not (text.isdecimal() and len(text) < 19 and int(text) >= self._least):
            raise self.refusal(text)
        self.value = int(text)


@final
class Real(Setting):
    """A number from 0, or above 0 if `positive`, up to `most`."""

    def __init__(
        self, name: str, value: float, help: str, most: float = math.inf, positive: bool = False
    ) -> None:
        self.value = value
        self.most = most
        self._may_be_infinite = value == math.inf
        self.positive = positive
        upper = "" if most == math.inf else f" to {most:g}"
        super().__init__(name, f"a number {'above' if positive else 'from'} 0{upper}", help)

    def show(self) -> str:
        return repr(self.value).removesuffix(".0")

    def assign(self, text: str) -> None:
        try:
            value = float(text)
        except ValueError:
            hint = "Write a decimal point, not a comma." if "," in text else ""
            raise self.refusal(text, hint) from None
        is_excluded = (
            self.positive if value == 0 else value == math.inf and not self._may_be_infinite
        )
        if is_excluded or not 0 <= value <= self.most:
            raise self.refusal(text)
        self.value = value


@final
class Negated(Setting):
    """A number that Soar is given as positive, and shows as negative."""

    def __init__(self, size: Real) -> None:
        self._size = size
        super().__init__(size.name, f"{size.accepts()}, shown negated", size.help)

    def show(self) -> str:
        return "-" + self._size.show()

    def assign(self, text: str) -> None:
        self._size.assign(text.removeprefix("-"))


@final
class Text(Setting):
    """Any text. One that `stays_empty` is for something that soarlike does not have."""

    def __init__(self, name: str, value: str, help: str, stays_empty: bool = False) -> None:
        self.value = value
        self._stays_empty = stays_empty
        super().__init__(name, "only empty text" if stays_empty else "any text", help)

    def show(self) -> str:
        return self.value

    def assign(self, text: str) -> None:
        if text and self._stays_empty:
            raise CommandError(f"soarlike does not have Soar's {self.name}", hint=self.help)
        self.value = text


_S = TypeVar("_S", bound=Setting)


class Settings:
    """A group of settings, in the order of their declaration."""

    def __init__(self) -> None:
        self.by_name: dict[str, Setting] = {}

    def declare(self, setting: _S) -> _S:
        self.by_name[setting.name] = setting
        return setting

    def find(self, name: str) -> Setting:
        if name not in self.by_name:
            hint = suggest(name, self.by_name)
            raise CommandError(f"there is no setting {name}", hint=hint)
        return self.by_name[name]
