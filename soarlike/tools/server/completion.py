"""Offers what can stand at the cursor: attributes, values, variables, functions and commands."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path as File
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Kind

from soarlike.check import Report
from soarlike.errors import Source
from soarlike.language.lexer import VARIABLE, Value, spell
from soarlike.language.script import Word
from soarlike.tools.server import glossary
from soarlike.tools.server.hover import command_help
from soarlike.tools.server.outline import Entry, entry_at
from soarlike.tools.server.project import Document, Project
from soarlike.tools.server.sketch import Mention, Path, Role, Sketch

# From a line up to the cursor, and its folder: each word, and how much of the line it replaces.
CompleteCommand = Callable[[str, File], Iterable[tuple[str, int]]]

# A letter that is put at the cursor, so that there is always a word there.
_CURSOR = "\ue000"
_PROBE = "soarlike*completion"
_MOST_RULES = 500


class Offer(NamedTuple):
    """`text` would replace what stands from `start` up to the cursor."""

    text: str
    start: int
    kind: Kind
    detail: str | None = None
    purpose: str | None = None


def offers(
    project: Project, document: Document, offset: int, complete_command: CompleteCommand
) -> list[Offer]:
    entry = entry_at(document.entries, offset)
    if not (entry and entry.body and entry.body.start <= offset <= entry.body.end):
        return list(_in_command(project, document, offset, complete_command))
    text = document.text[:offset] + _CURSOR + document.text[offset : entry.body.end]
    sketch = Sketch(Word(Source("", text), entry.body.start, len(text), True))
    mention = sketch.at(offset + 1)
    if mention is None or _CURSOR not in mention.token.text:
        return []
    start, first = mention.token.start, mention.token.text[0]
    if mention.role == "header":
        flags = glossary.FLAGS.items() if first == ":" else ()
        return [Offer(flag, start, Kind.Keyword, None, purpose) for flag, purpose in flags]
    found = []
    if mention.role == "function" and first != "<":
        found = [Offer(name, start, Kind.Function, *it) for name, it in glossary.FUNCTIONS.items()]
    elif mention.role == "subject" and first != "<":
        found = [Offer("state", start, Kind.Keyword)]
    elif mention.role in ("attribute", "value") and first != "<":
        found = _in_memory(project, document, entry, sketch, mention)
    if first == "<" or (first == _CURSOR and mention.role != "attribute"):
        found += [Offer(it, start, Kind.Variable) for it in sketch.variables() if _CURSOR not in it]
    return found


def _in_memory(
    project: Project, document: Document, entry: Entry, sketch: Sketch, mention: Mention
) -> list[Offer]:
    """What rules make there, then what they only test, as on the input link of no known world."""
    paths = list(sketch.paths(mention.subject, mention.path))
    # The rule is half typed, so one that asks only for the subject and its name stands in for it.
    text = document.text[: entry.start] + _probe(sketch, mention) + document.text[entry.end :]
    report = project.suppose(document, text)
    ask = report.attributes if mention.role == "attribute" else report.values
    kind = Kind.Field if mention.role == "attribute" else Kind.EnumMember
    details = dict.fromkeys(sorted(it for path in paths for it in ask(_PROBE, path)), "")
    if not details or mention.in_actions:
        for word in sorted(_tested(report, mention.role, paths)):
            details.setdefault(word, "tested by another rule")
    return [Offer(it, mention.token.start, kind, detail or None) for it, detail in details.items()]


def _probe(sketch: Sketch, mention: Mention) -> str:
    path, name = next(sketch.paths(mention.subject), ()), sketch.name_of(mention.subject)
    known = [step for step in path if step is not None]
    if name is None or len(known) < len(path) or mention.path == ("name",):
        return ""
    steps = "".join(f"^{spell(step)} <{n + 1}>) (<{n + 1}> " for n, step in enumerate(known))
    return f"sp {{{_PROBE} (state <0> {steps}^name {spell(name)}) --> }}"


def _tested(report: Report, role: Role, paths: list[Path]) -> set[str]:
    bodies = {(it.place.source, it.place.start, it.place.end) for it in report.rules}
    return {
        spell(value)
        for source, start, end in bodies
        for their_role, path, value in _tests(source.text[start:end])
        if their_role == role and path in paths
    }


@lru_cache(maxsize=20_000)
def _tests(body: str) -> list[tuple[Role, Path, Value]]:
    sketch = Sketch(Word(Source("", body), 0, len(body), True))
    return [
        (it.role, path, it.token.value)
        for it in sketch.mentions
        if it.token.kind != VARIABLE and not it.in_actions
        for path in sketch.paths(it.subject, it.path)
    ]


def _in_command(
    project: Project, document: Document, offset: int, complete_command: CompleteCommand
) -> Iterator[Offer]:
    line = document.text[document.text.rfind("\n", 0, offset) + 1 : offset]
    if re.search(r"[#{}()]", line):
        return
    for word, length in complete_command(line, document.path.parent):
        yield Offer(word, offset - length, Kind.Keyword)
    *before, begun = f"{line}{_CURSOR}".split()
    if before and re.search(r"[^{]RULE", command_help(before[:2]).partition("\n")[0]):
        names = [it.name for it in project.report(document).rules if it.name.startswith(begun[:-1])]
        for name in names[:_MOST_RULES]:
            yield Offer(name, offset - len(begun) + 1, Kind.Reference)
