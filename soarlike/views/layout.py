"""Places working memory's identifiers as boxes, in columns by their distance from a state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from soarlike.language.lexer import spell
from soarlike.views.identifiers import Id

if TYPE_CHECKING:
    from soarlike.views.memory import Element, Value

MOST_BOXES = 40
MOST_STATES = 8
MOST_LINES = 24
MOST_LETTERS = 24

# In pixels, for a monospaced font of 12.
LINE, LETTER, PADDING, GAP_X, GAP_Y = 17, 7.3, 8, 72, 10

# Every state has these, and soarlike does nothing with them.
_UNUSED = ("epmem", "smem")


@dataclass
class Line:
    attribute: str
    value: str
    link: Id | None


@dataclass
class Box:
    name: Id
    column: int
    lines: list[Line]
    hidden_lines: int
    # The boxes that hang from it, each with the number of its line.
    children: list[tuple[int, Box]] = field(default_factory=list)
    x: float = 0
    y: float = 0
    width: float = 0

    @property
    def height(self) -> float:
        return LINE * (1 + len(self.lines) + bool(self.hidden_lines)) + PADDING

    def middle_of(self, line: int) -> float:
        """The height of a line's middle. The title is line -1."""
        return self.y + LINE * (line + 1.5) + (PADDING / 2 if line >= 0 else 0)


@dataclass
class Layout:
    boxes: list[Box]
    # Each link as the two ends of a curve, and whether it is the one that its box hangs from.
    links: list[tuple[float, float, float, float, bool]]
    hidden_boxes: int
    width: float
    height: float


def lay_out(roots: list[Id], graph: Mapping[Id, tuple[Element, ...]]) -> Layout:
    """Nearest first, until the picture is full. An identifier with no elements needs no box."""
    shown = roots[:1] + roots[1:][1 - MOST_STATES :]  # the top, and those where the work is
    boxes = {name: _box(name, 0, graph) for name in shown}
    order = list(boxes.values())
    for box in order:
        for number, line in enumerate(box.lines):
            name = line.link
            if name and graph[name] and name not in boxes and len(boxes) < MOST_BOXES:
                boxes[name] = child = _box(name, box.column + 1, graph)
                box.children.append((number, child))
                order.append(child)
    _place(order)
    links = []
    for box in order:
        for number, line in enumerate(box.lines):
            target = boxes.get(line.link) if line.link else None
            # A link that leads back is only named, since a curve would cross the boxes between.
            if target is not None and target.column == box.column + 1:
                ends = box.x + box.width, box.middle_of(number), target.x, target.middle_of(-1)
                links.append((*ends, any(n == number for n, _ in box.children)))
    wanted = list(roots)
    seen = set(wanted)
    for name in wanted:
        fresh = dict.fromkeys(filter(None, map(_link, graph[name])))
        wanted += [it for it in fresh if it not in seen and graph[it]]
        seen.update(fresh)
    width, height = max(it.x + it.width for it in order), max(it.y + it.height for it in order)
    return Layout(order, links, len(wanted) - len(order), width, height)


def _place(order: list[Box]) -> None:
    """Each box is level with the line that leads to it, or else as little below as it can be."""
    widths: dict[int, float] = {}
    for box in order:
        letters = [_letters(f"{it.attribute} {it.value}") for it in box.lines]
        letters.append(len(f"and {box.hidden_lines} more") if box.hidden_lines else len(box.name))
        box.width = max(letters) * LETTER + 2 * PADDING
        widths[box.column] = max(widths.get(box.column, 0), box.width)
    free = dict.fromkeys(widths, 0.0)
    for box in order:
        box.x = sum(widths[column] + GAP_X for column in range(box.column))
        box.width = widths[box.column]
        box.y = max(box.y, free[box.column])
        free[box.column] = box.y + box.height + GAP_Y
        for number, child in box.children:
            child.y = box.middle_of(number) - LINE / 2


def _box(name: Id, column: int, graph: Mapping[Id, tuple[Element, ...]]) -> Box:
    by_attribute: dict[str, list[Element]] = {}
    for element in graph[name]:
        by_attribute.setdefault(f"{element.attribute}{' +' * element.acceptable}", []).append(
            element
        )
    # Every attribute gets a line before any gets a second.
    ranked = sorted(
        (rank, key, it) for key, same in by_attribute.items() for rank, it in enumerate(same)
    )
    lines = [
        Line(f"^{_short(it.attribute)}", _short(it.value) + " +" * it.acceptable, _link(it))
        for _, _, it in sorted(ranked[:MOST_LINES], key=lambda entry: entry[1])
    ]
    return Box(name, column, lines, len(ranked) - len(lines))


def _link(element: Element) -> Id | None:
    is_unused = element.attribute in _UNUSED and element.support is None
    return element.value if isinstance(element.value, Id) and not is_unused else None


def _short(value: Value) -> str:
    text = spell(value) if type(value) is str else str(value)
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"


def _letters(text: str) -> int:
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)
