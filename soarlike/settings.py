"""Settings that know their own name, range, default and help.

Each part of the architecture declares its group once. The commands and the reference page are
derived from those declarations.
"""

from __future__ import annotations

import math
from typing import TypeVar, final

from mypy_extensions import i64

from soarlike.errors import CommandError, did_you_mean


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
    """One of some words, the first by default. Hot code compares `index`."""

    def __init__(self, name: str, options: list[str], help: str) -> None:
        self.options = options
        self.index: i64 = 0
        super().__init__(name, "", help)

    def accepts(self) -> str:
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"

    def show(self) -> str:
        return self.options[self.index]

    def assign(self, text: str) -> None:
        if text not in self.options:
            raise self.refusal(text, did_you_mean(text, self.options).partition("Known")[0])
        self.index = self.options.index(text)


@final
class Count(Setting):
    def __init__(self, name: str, value: int, help: str) -> None:
        self.value: i64 = value
        super().__init__(name, "a whole number from 1", help)

    def show(self) -> str:
        return str(self.value)

    def assign(self, text: str) -> None:
        if not (text.isdecimal() and len(text) < 19 and int(text) > 0):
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
            hint = did_you_mean(name, self.by_name)
            raise CommandError(f"there is no setting {name}", hint=hint)
        return self.by_name[name]
