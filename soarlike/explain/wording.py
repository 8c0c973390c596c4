"""How explanations name things."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from soarlike.decide.goals import label
from soarlike.decide.policies import Policy
from soarlike.memory.elements import Wme
from soarlike.memory.preferences import Preference
from soarlike.memory.symbols import Symbol
from soarlike.settings import Real, Settings

_MOST_LISTED = 8


def operator(symbol: Symbol) -> str:
    name = label(symbol)
    return name if name == symbol.text() else f"{symbol.text()} ({name})"


def element(wme: Wme) -> str:
    return "(" + wme.text().partition(" ")[2]


def maker(preference: Preference) -> str:
    """The rule behind a preference."""
    made = preference.instantiation
    if made is None:
        return "a command"
    if made.production is not None:
        return made.production.name
    return "a substate" if made.summarizes is None else f"{made.summarizes.name}, in a substate"


def draw(settings: Settings, policy: Policy, temperature: float) -> str:
    """A policy's account of itself, with its settings and a goal's temperature filled in."""
    shown = {
        name: number(it.value) if isinstance(it, Real) else it.show()
        for name, it in settings.by_name.items()
    }
    return policy.account.format_map(shown | {"temperature": number(temperature)})


def listing(words: Iterable[str], joint: str = "and") -> str:
    """The words as a phrase, each once, and only the first few of many."""
    *most, last = list(dict.fromkeys(words)) or ["nothing"]
    if len(most) >= _MOST_LISTED:
        most, last = most[: _MOST_LISTED - 1], f"{len(most) - _MOST_LISTED + 2} more"
    return f"{', '.join(most)} {joint} {last}" if most else last


def number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def one_line(lines: Iterable[str]) -> str:
    return " ".join(line.strip() for line in lines)


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return indented("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
