"""Pictures of plans in the warehouse and nav-switch domains."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from soarlike.commands.files import write_file
from soarlike.errors import CommandError
from soarlike.lab.reports.drawing import INK, WIDTH, colour, house_style, rendered, titled
from soarlike.planning.loading import Model
from soarlike.planning.model import Atom, written

_MOST_PANELS = 24


class _Course:
    """The states that a plan passes through."""

    def __init__(self, model: Model, plan: Sequence[str]) -> None:
        by_name = {written(it.call): it for it in model.task.operators}
        self.operators = [by_name[it] for it in plan]
        states = accumulate(self.operators, lambda at, it: it.apply(at), initial=model.task.start)
        self.states = [model.task.holding(it) for it in states]
        self.problem = model.problem

    def index(self, line: str) -> int:
        return self.problem.numbers["index", line]

    def extent(self, kind: str) -> tuple[float, float]:
        indexes = [self.index(it) for it in self.problem.members[kind]]
        return min(indexes) - 0.5, max(indexes) + 0.5


def _each(atoms: Sequence[Atom], predicate: str) -> list[Atom]:
    return [it[1:] for it in atoms if it[0] == predicate]


def _nav_switch(course: _Course) -> Figure:
    figure = Figure(figsize=(7, 7.4))
    axes = figure.subplots()
    xs, ys, settings = (
        [_each(state, it)[0][0] for state in course.states] for it in ("at-x", "at-y", "set")
    )
    cells = [(course.index(x), course.index(y)) for x, y in zip(xs, ys, strict=True)]
    for number, setting in enumerate(course.problem.members["setting"]):
        path = [
            it if now == setting else (math.nan,) * 2
            for it, now in zip(cells, settings, strict=True)
        ]
        axes.plot(*zip(*path, strict=True), color=colour(number), lw=2.5, label=f"switch {setting}")
    switches = [tuple(map(course.index, it)) for it in _each(course.problem.facts, "switch-at")]
    flips = [cells[at] for at, it in enumerate(course.operators) if it.call[0] == "flip"]
    for label, points, marker, fill in (
        ("switch cell", switches, "o", "white"),
        ("flip", flips, "o", INK),
        ("start", cells[:1], "s", colour(2)),
        ("goal", cells[-1:], "*", colour(4)),
    ):
        style = {"ms": 14 if marker == "*" else 7, "mfc": fill, "mec": INK, "clip_on": False}
        axes.plot([it[0] for it in points], [it[1] for it in points], marker, label=label, **style)  # type: ignore[arg-type]
    axes.set(xlim=course.extent("column"), ylim=course.extent("row"), aspect="equal")
    axes.set(xlabel="column", ylabel="row")
    axes.locator_params(integer=True)
    figure.legend(loc="outside lower center", ncols=6, columnspacing=1, handletextpad=0.4)
    return figure


def _warehouse(course: _Course) -> Figure:
    """The start, and then a panel for each block that is put down."""
    ends = [at for at, it in enumerate(course.operators, 1) if it.call[0] == "put"]
    ends = sorted({0, *ends[: _MOST_PANELS - 2], len(course.operators)})
    rows = math.ceil(len(ends) / 7)
    columns = math.ceil(len(ends) / rows)
    (left, right), (bottom, top) = course.extent("column"), course.extent("row")
    side = WIDTH / max(columns, 4)
    height = side * min(3.0, (top - bottom) / (right - left)) + 0.35
    figure = Figure(figsize=(max(6, side * columns), height * rows + 0.4))
    for number, (first, last) in enumerate(zip([0, *ends], ends, strict=False), 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#bbbbbb")
        axes.set_title(f"After {last} actions" if last else "Start")
        _shelves(axes, course, first, last)
    return figure


def _shelves(axes: Axes, course: _Course, first: int, last: int) -> None:
    blocks, state = course.problem.members["block"], course.states[last]
    for name, column, row in _each(state, "at"):
        x, y = course.index(column), course.index(row)
        fill = colour(blocks.index(name)) if name in blocks else "#888888"
        axes.add_patch(Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, color=fill))
        axes.text(x, y, name.upper(), color="white", ha="center", va="center", weight="bold")
    cells = [map(course.index, _each(it, "gripper")[0]) for it in course.states[first : last + 1]]
    xs, ys = zip(*cells, strict=True)
    axes.plot(xs, ys, color=INK, lw=1.2, ls=":", zorder=0)
    axes.plot(xs[-1], ys[-1], "<" if ("facing", "left") in state else ">", color=INK, ms=11)


_PAINTERS: dict[str, Callable[[_Course], Figure]] = {
    "nav-switch": _nav_switch,
    "warehouse": _warehouse,
}


def check_drawable(model: Model, path: Path) -> None:
    if model.problem.domain.name not in _PAINTERS:
        raise CommandError(f"there are pictures only of the domains {' and '.join(_PAINTERS)}")
    if path.suffix.lower() not in (".png", ".svg"):
        raise CommandError(f"a picture is a .png or .svg file, not {path}")


def draw_plan(model: Model, plan: Sequence[str], path: Path) -> None:
    check_drawable(model, path)
    with house_style():
        write_file(path, dict(rendered(picture(model, plan)))[path.suffix[1:].lower()])


def picture(model: Model, plan: Sequence[str]) -> Figure:
    course, name = _Course(model, plan), model.problem.domain.name
    try:
        figure = _PAINTERS[name](course)
    except (LookupError, ValueError):
        hint = f"It takes the predicates of the bundled {name}, and an index for every line."
        raise CommandError("this problem cannot be drawn", hint=hint) from None
    cost = sum(it.cost for it in course.operators)
    return titled(figure, f"{model.problem.name}: {len(plan)} actions, at a cost of {cost}")
