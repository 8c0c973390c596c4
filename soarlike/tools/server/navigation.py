"""Finds what a word stands for: a rule, a file, a variable's binding or an attribute's makers."""

from __future__ import annotations

import os
import re
from pathlib import PurePath

from soarlike.check import Report
from soarlike.check.reading import WrittenRule
from soarlike.errors import Place, Source
from soarlike.language.lexer import VARIABLE
from soarlike.language.rules import Constant, Make
from soarlike.tools.server.outline import Entry, entry_at
from soarlike.tools.server.project import Document
from soarlike.tools.server.sketch import Mention, Sketch

_NAME = re.compile(r"[^\s(){}|\"`,;#]+")


def definitions(document: Document, report: Report, offset: int) -> list[Place]:
    entry = entry_at(document.entries, offset)
    if entry and entry.body:
        sketch = Sketch(entry.body)
        mention = sketch.at(offset)
        if mention and mention.token.kind == VARIABLE:
            return [sketch.binding(mention.token.text).place]
        if mention and mention.role in ("attribute", "value"):
            if found := makers(sketch, mention, report):
                return [rule.name_place for rule in found]
    if rules := rules_named(document, report, offset):
        return [rules[0].name_place]
    return _files(entry, report, offset) if entry else []


def makers(sketch: Sketch, mention: Mention, report: Report) -> list[WrittenRule]:
    """The rules that make an attribute. A `gp` counts once. For a value, those that name it."""
    token, is_value = mention.token, mention.role == "value"
    path = mention.path if is_value else (*mention.path, token.value)
    found: dict[tuple[str, int], WrittenRule] = {}
    for steps in sketch.paths(mention.subject, path):
        for rule in report.makers(steps):
            found.setdefault((rule.place.source.name, rule.place.start), rule)
    return [it for it in found.values() if not is_value or _makes(it, mention)]


def _makes(rule: WrittenRule, value: Mention) -> bool:
    return any(
        isinstance(action, Make) and action.value == Constant(value.token.value)
        for action in rule.rule.actions
    )


def rules_named(document: Document, report: Report, offset: int) -> list[WrittenRule]:
    """The rule whose name is at an offset, in a command or a comment too, or all of such a gp."""
    start = document.text.rfind("\n", 0, offset) + 1
    words = _NAME.finditer(document.text, start, offset + 1000)
    name = next((it[0] for it in words if it.start() <= offset <= it.end()), "").rstrip(".:")
    generated = re.compile(rf"{re.escape(name)}\*[0-9]+")
    return [it for it in report.rules if it.name == name] or [
        it for it in report.rules if generated.fullmatch(it.name) and _title(it) == name
    ]


def _title(rule: WrittenRule) -> str:
    place = rule.name_place
    return place.source.text[place.start : place.end]


def _files(entry: Entry, report: Report, offset: int) -> list[Place]:
    """Of the files that were read, the one that a word names, by the end of its path."""
    words = [it for it in entry.words[1:] if it.start <= offset <= it.end]
    if not words or entry.words[0].text not in ("source", "load"):
        return []
    written = PurePath(words[0].text.replace("\\", "/").removesuffix(".soar"))
    folder = PurePath(words[0].source.name).parent
    exact = os.path.realpath(f"{folder / written}.soar")
    alike = [it for it in report.files if written.name in (it.stem, it.name)]
    # A pushd leads below the folder, and a bundled file is elsewhere.
    alike.sort(key=lambda it: (str(it) != exact, not it.is_relative_to(folder), len(it.parts)))
    return [Place(Source(str(it), ""), 0, 0) for it in alike[:1]]
