"""Turns the kernel's events into Soar's trace."""

from __future__ import annotations

from collections.abc import Callable

from soarlike.decide.goals import IMPASSES, Goal, describe
from soarlike.kernel.events import Observer
from soarlike.match.production import Production
from soarlike.memory.elements import Wme
from soarlike.memory.preferences import BINARY, NUMERIC, UNARY, Preference

Sink = Callable[[str], object]

_MARKS = {NUMERIC: "=", **{kind: mark for it in (UNARY, BINARY) for mark, kind in it.items()}}


class Console(Observer):
    """Sends text to a sink, and starts each of its own messages on a fresh line."""

    def __init__(self, sink: Sink | None = None, warning_sink: Sink | None = None) -> None:
        self.sink = sink
        self.warning_sink = warning_sink
        self.shows_writes = True
        self.shows_warnings = True
        self._in_line = False

    def end_line(self) -> None:
        if self._in_line and self.sink:
            self.sink("\n")
        self._in_line = False

    def line(self, text: str) -> None:
        self.end_line()
        if self.sink:
            self.sink(text + "\n")

    def wrote(self, text: str) -> None:
        if self.sink and text and self.shows_writes:
            self.sink(text)
            self._in_line = not text.endswith("\n")

    def warned(self, text: str) -> None:
        sink = self.warning_sink or self.sink
        if sink and (self.shows_warnings or text.startswith("error")):
            self.end_line()
            sink(text + "\n")

    def decided(self, number: int, goal: Goal) -> None:
        self.line(f"{number:6}: {operator_line(goal) if goal.selection else state_line(goal)}")

    def phase_began(self, name: str) -> None:
        self.line(f"--- {name.capitalize()} Phase ---")

    def fired(self, production: Production) -> None:
        self.line(f"Firing {production.name}")

    def retracted(self, production: Production) -> None:
        self.line(f"Retracting {production.name}")

    def element_changed(self, wme: Wme, added: bool) -> None:
        self.line(f"{'=>' if added else '<='}WM: {wme.text()}")

    def preferred(self, preference: Preference) -> None:
        words = [preference.identifier.text(), "^" + preference.attribute.spelling()]
        words += [preference.value.spelling(), _MARKS[preference.kind]]
        words += [preference.referent.spelling()] if preference.referent else []
        words += [":O"] if preference.o_supported else []
        self.line(f"  --> ({' '.join(words)})")


def state_line(goal: Goal) -> str:
    attribute, impasse, _ = IMPASSES[goal.impasse]
    cause = f" ({attribute} {impasse})" if impasse else ""
    return f"{'   ' * (goal.level - 1)}==>S: {goal.state.text()}{cause}"


def operator_line(goal: Goal) -> str:
    assert goal.selection is not None
    return f"{'   ' * goal.level}O: {describe(goal.selection.value)}"
