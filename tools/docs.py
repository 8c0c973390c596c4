"""Writes docs/api.md from the docstrings, and reruns each `soar> ` transcript in place."""

from __future__ import annotations

import inspect
import os
import re
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import soarlike
import soarlike.check
import soarlike.deliberation
import soarlike.planning
import soarlike.views
import soarlike.worlds

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PUBLIC = [
    soarlike,
    soarlike.views,
    soarlike.check,
    soarlike.planning,
    soarlike.deliberation,
    soarlike.worlds,
]

_TRANSCRIPT = re.compile(r"(?<=^```text\n)soar> .*?(?=^```$)", re.MULTILINE | re.DOTALL)
_HEAD = """\
# API reference

`make docs` writes this page from the docstrings. [The Python interface](python.md) and
[Looking inside an agent](inspecting.md) show these in use. Each bundled world's class is
described with that world. Any other name in the package is internal.

Signatures also name these types, which you never need to import.

| Type | What it is |
| --- | --- |
| `World`, `WorldFactory` | A `gymnasium.Env`, and a class or function that makes one. |
| `Value` | A `str`, `int` or `float`. An identifier is an `Id`. |
| `Explanation` | A `str` that a prompt or notebook shows line by line. |
| `Place` | A stretch of text, with a `line`, a `column` and a `source` that has a `name`. |
| `Given` | PDDL or a hierarchy: its path, its text or a bundled name. |
| `GoalRun` | What [a schedule](hierarchy.md#other-schedules) is told of a run that has ended. |
| `Progress` | An experiment's counts of runs: `done`, `total`, `reused` and `failed`. |
| `Table` | A result with a `name`, a `title`, `columns` and `rows`. |
| `Cell` | A pair of whole numbers, x and y. |"""


def replay(transcript: str) -> str:
    """The same commands, with what they print now in a new agent."""
    agent, lines = soarlike.Agent(seed=0), []
    for command in re.findall(r"^soar> (.*)", transcript, re.MULTILINE):
        try:
            printed = agent.command(command)
        except soarlike.SoarlikeError as error:
            printed = f"error: {error}"
        lines += [f"soar> {command}", *[printed] * bool(printed)]
    return "\n".join(lines) + "\n"


def refreshed(page: str) -> str:
    with TemporaryDirectory() as folder, chdir(folder):  # a transcript may write files
        return _TRANSCRIPT.sub(lambda block: replay(block[0]), page)


def api_page() -> str:
    paragraphs = [_HEAD]
    for module in PUBLIC:
        own = [it for it in module.__all__ if module is soarlike or it not in soarlike.__all__]
        things = {name: getattr(module, name) for name in own if not name.isupper()}
        names = sorted(things, key=lambda name: _is_error(things[name]))
        paragraphs.append(f"## {module.__name__}")
        paragraphs.append(" · ".join(f"[{name}](#{name.lower()})" for name in names))
        for name in names:
            paragraphs += [f"### {name}", *_entry(name, things[name])]
    return "\n\n".join(paragraphs) + "\n"


def _is_error(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Exception)


def _entry(name: str, thing: Any) -> Iterator[str]:
    is_only_returned = thing.__module__.startswith("soarlike.views") or _is_error(thing)
    is_only_returned |= isinstance(thing, type) and thing.__module__.startswith("soarlike.planning")
    is_only_returned |= hasattr(thing, "_fields") and "deliberation" in thing.__module__
    if not (is_only_returned or name in ("Finding", "Report", "Results")):
        yield _signature(name, thing)
    text, _, attributes = _docstring(name, thing).partition("\n\nAttributes:\n")
    yield text
    if attributes:
        yield _fields(thing, attributes)
    for member_name, member in _members(thing).items():
        path = f"{name}.{member_name}"
        if member_name.startswith("_"):
            continue
        if isinstance(member, property):
            kind = inspect.get_annotations(member.fget)["return"]  # type: ignore[arg-type]
            yield from (f"#### {path}", f"Read-only: `{kind}`. {_docstring(path, member)}")
        elif inspect.isfunction(member) or isinstance(member, classmethod):
            method = getattr(thing, member_name)
            yield from (f"#### {path}", _signature(member_name, method), _docstring(path, method))


def _members(thing: object) -> dict[str, Any]:
    """Agent has some of its own from a base class. A wrapper's are Gymnasium's."""
    if thing in (soarlike.worlds.Bins, soarlike.worlds.Tiles):
        return {}
    owners = thing.__mro__[: 2 if thing is soarlike.Agent else 1] if isinstance(thing, type) else ()
    return {name: it for owner in owners for name, it in vars(owner).items()}


def _docstring(name: str, thing: object) -> str:
    if not thing.__doc__:
        raise SystemExit(f"{name} is public, so it needs a docstring")
    return inspect.cleandoc(thing.__doc__)


def _fields(record: type, described: str) -> str:
    meanings = dict(re.findall(r"^ +(\w+): (.*)", re.sub(r"\n {8}", " ", described), re.MULTILINE))
    rows = ["| Field | Type | Meaning |", "| --- | --- | --- |"]
    for name, kind in inspect.get_annotations(record).items():
        cells = [f"`{name}`", f"`{_as_written(kind)}`", meanings[name]]
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(rows)


def _as_written(annotation: object) -> object:
    return getattr(annotation, "__forward_arg__", annotation)


def _signature(name: str, function: Callable[..., object]) -> str:
    """Annotations are as they are written, since the package postpones their evaluation."""
    signature = inspect.signature(function)
    words: list[str] = []
    for it in signature.parameters.values():
        if it.kind is it.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        stars = {it.VAR_POSITIONAL: "*", it.VAR_KEYWORD: "**"}.get(it.kind, "")
        default = "" if it.default is it.empty else f" = {it.default!r}".replace("<factory>", "...")
        if it.name != "self":
            words.append(f"{stars}{it.name}: {_as_written(it.annotation)}{default}")
    result = "" if isinstance(function, type) else f" -> {signature.return_annotation}"
    text = f"{name}({', '.join(words)}){result}"
    if len(text) > 100:
        text = "\n".join([f"{name}(", *(f"    {word}," for word in words), f"){result}"])
    return f"```pyi\n{text}\n```"


def main() -> None:
    texts = {page: refreshed(page.read_text(encoding="utf-8")) for page in PAGES}
    for page, text in (texts | {ROOT / "docs" / "api.md": api_page()}).items():
        if not page.exists() or text != page.read_text(encoding="utf-8"):
            page.write_text(text, encoding="utf-8", newline="\n")
            print(f"rewrote {os.path.relpath(page)}")


if __name__ == "__main__":
    main()
