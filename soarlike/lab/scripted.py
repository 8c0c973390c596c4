"""The bundled experiments that are programs, since they do more than train arms.

Each is a module whose `conduct(order)` yields the parts of its report: first the title, and then
paragraphs, tables and plots. It runs inside the house style of plots.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from soarlike.lab.studies.workers import Outcome, Task, in_processes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SCRIPTED = {
    "angelic": "soarlike.lab.planning.experiment",
    "anytime": "soarlike.lab.deliberation.anytime",
    "metareasoning": "soarlike.lab.deliberation.metareasoning",
    "tetris": "soarlike.lab.deliberation.tetris",
}


@dataclass(frozen=True)
class Order:
    """What the user asked for. `tell` hears how many tasks are done, and how many there are."""

    quick: bool
    runs: int | None
    jobs: int | None
    tell: Callable[[int, int], object]

    def each(
        self, work: Callable[[Task], Outcome], tasks: Iterable[Task], *, timed: bool = False
    ) -> list[Outcome]:
        """The outcomes in order. Tasks that are timed, or quick, take turns in this process."""

        def numbered(pair: tuple[int, Task]) -> tuple[int, Outcome]:
            return pair[0], work(pair[1])

        waiting = list(enumerate(tasks))
        jobs = 1 if timed else self.jobs or (1 if self.quick else None)
        outcomes: dict[int, Outcome] = {}
        self.tell(0, len(waiting))
        with closing(in_processes(numbered, waiting, jobs)) as finished:
            for number, outcome in finished:
                outcomes[number] = outcome
                self.tell(len(outcomes), len(waiting))
        return [outcomes[number] for number, _ in waiting]


class Table(NamedTuple):
    """It becomes NAME.csv, and an entry of summary.json. Floats are shown to `digits` places."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float | None]]
    digits: int = 3

    def shown(self) -> list[list[str]]:
        """The heading and the rows, as text."""
        return [[self._spell(cell) for cell in row] for row in [self.columns, *self.rows]]

    def _spell(self, cell: str | float | None) -> str:
        if isinstance(cell, float):
            return f"{cell:,.{self.digits}f}"
        return f"{cell:,}" if isinstance(cell, int) else cell or ""


class Plot(NamedTuple):
    """It becomes NAME.png and NAME.svg. The description is for those who cannot see it."""

    name: str
    description: str
    figure: Figure


Part = str | Table | Plot
