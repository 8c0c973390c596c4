"""Working memory as Graphviz text."""

from __future__ import annotations

import html
import os
from itertools import count

from soarlike.commands.arguments import Arguments
from soarlike.commands.configuring import show
from soarlike.commands.files import resolve, write_file
from soarlike.commands.inspecting.objects import sorted_elements
from soarlike.commands.session import Session
from soarlike.commands.symbols import find_identifier
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol

_OWN_LINKS = ("epmem", "smem", "reward-link")


def visualize(session: Session, arguments: Arguments) -> None:
    """visualize [SETTING [VALUE]]: How working memory is drawn."""
    show(session, session.drawing)


def draw_memory(session: Session, arguments: Arguments) -> None:
    """visualize wm [ID [DEPTH]]: Print working memory as Graphviz text, or write it to a file."""
    chosen = {name: setting.show() for name, setting in session.drawing.by_name.items()}
    starts, depth = [goal.state for goal in session.kernel.stack.goals()], -1
    if arguments:
        word = arguments.take("an identifier")
        starts = [find_identifier(session, word.text, word.place)]
        depth = arguments.count("the depth") if arguments else depth
    arguments.finish()
    objects = _gather(starts, depth, chosen["architectural-wmes"] == "on")
    targets = {it for it in objects if not (it.is_state and chosen["separate-states"] == "on")}
    draw = _record if chosen["memory-format"] == "record" else _nodes
    lines = [f"graph [rankdir=LR splines={chosen['line-style']}]"]
    lines += [line for owner, wmes in objects.items() for line in draw(owner, wmes, targets)]
    text = "\n  ".join(["digraph memory {", *lines]) + "\n}"
    if chosen["file-name"]:
        ends = [""] if chosen["use-same-file"] == "on" else (f"_{number}" for number in count(1))
        for end in ends:
            path = resolve(session, f"{chosen['file-name']}{end}.gv")
            if not os.path.exists(path):
                break
        write_file(path, text + "\n")
        session.console.line(f"Graphviz text written to {path}.")
    if not chosen["file-name"] or chosen["print-debug"] == "on":
        session.console.line(text)


def _gather(starts: list[Identifier], depth: int, is_all: bool) -> dict[Identifier, list[Wme]]:
    objects: dict[Identifier, list[Wme]] = {}
    level = starts
    while level and depth != 0:
        for owner in level:
            objects[owner] = [it for it in sorted_elements(owner) if is_all or not _is_idle(it)]
        values = dict.fromkeys(wme.value for owner in level for wme in objects[owner])
        level = [it for it in values if isinstance(it, Identifier) and it not in objects]
        depth -= 1
    return objects


def _is_idle(wme: Wme) -> bool:
    """Whether it is one of the links that every state has, and no reward hangs from it."""
    if not (wme.identifier.is_state and wme.attribute.value in _OWN_LINKS):
        return False
    is_reward_link = wme.attribute.value == "reward-link"
    return not (is_reward_link and isinstance(wme.value, Identifier) and wme.value.has_elements())


def _text(symbol: Symbol) -> str:
    """Safe inside an HTML-like label, where Graphviz would read a backslash as an escape."""
    printable = "".join(it if it.isprintable() else " " for it in symbol.spelling())
    return html.escape(printable).replace("\\", "\\\\").replace("]", "&#93;")


def _attribute(wme: Wme) -> str:
    return _text(wme.attribute) + " +" * wme.slot.holds_proposals


def _record(owner: Identifier, wmes: list[Wme], targets: set[Identifier]) -> list[str]:
    rows = [f'<tr><td colspan="2" port="name" bgcolor="lightgrey"><b>{owner.text()}</b></td></tr>']
    rows += [
        f'<tr><td align="left">{_attribute(wme)}</td>'
        f'<td align="left" port="t{wme.timetag}">{_text(wme.value)}</td></tr>'
        for wme in wmes
    ]
    table = f'<table border="0" cellborder="1" cellspacing="0">{"".join(rows)}</table>'
    arrows = [
        f"{owner.text()}:t{wme.timetag}:e -> {wme.value.text()}:name:w"
        for wme in wmes
        if wme.value in targets
    ]
    return [f"{owner.text()} [shape=plain label=<{table}>]", *arrows]


def _nodes(owner: Identifier, wmes: list[Wme], targets: set[Identifier]) -> list[str]:
    lines = [f"{owner.text()} [shape=circle]"]
    for wme in wmes:
        end = wme.value.text() if wme.value in targets else f"t{wme.timetag}"
        if wme.value not in targets:
            lines.append(f"{end} [shape=box label=<{_text(wme.value)}>]")
        lines.append(f"{owner.text()} -> {end} [label=<{_attribute(wme)}>]")
    return lines
