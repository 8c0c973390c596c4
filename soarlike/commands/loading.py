"""Commands that add rules and read files, and how commands name rules."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from soarlike import bundled, reading
from soarlike.collector import seldom_collecting
from soarlike.commands.adding import add_rules, read_pattern
from soarlike.commands.arguments import Arguments, located
from soarlike.commands.files import resolve
from soarlike.commands.notation import kind_of
from soarlike.commands.session import Session
from soarlike.commands.spelling import check_names
from soarlike.errors import CommandError, Place, RuleError, Source, did_you_mean
from soarlike.language.script import Word
from soarlike.language.shapes import Definition, Shape
from soarlike.match.production import Production

# How the file of a saved agent begins.
SAVED_AGENT = b"soarlike saved agent, format "
SAVED_SUFFIX = ".agent"
MAX_SOURCE_DEPTH = 100
MAX_READINGS = 1000

RULE_CLASSES = {
    "--all": "-a",
    "--chunks": "-c",
    "--default": "-d -D --defaults",
    "--justifications": "-j",
    "--rl": "-r",
    "--templates": "-T --template",
    "--user": "-u",
}


def first_rule(session: Session, arguments: Arguments, is_pattern: bool) -> Definition:
    """The rule of an `sp` or the first of a `gp`, which is read and not added."""
    body = _body(arguments)
    if is_pattern:
        return next(read_pattern(session.kernel, body))
    return session.kernel.rules.reader.read_text(body)


def _body(arguments: Arguments) -> Word:
    if not arguments:
        name = arguments.name
        hint = "The opening brace stands on the same line, as in sp {name."
        raise RuleError(f"{name.text} needs a rule, in braces", name.place, hint)
    body = arguments.take("a rule")
    if not body.grouped:
        hint = f"Write {arguments.name.text} {{name conditions --> actions}}."
        raise RuleError("a rule goes in braces", body.place, hint)
    if arguments:
        extra = arguments.words[0]
        hint = "Check that each { inside it has its }, and start the next command on a new line."
        raise RuleError(f"the rule has ended before {extra.text[:20]}", extra.place, hint)
    return body


def sp(session: Session, arguments: Arguments) -> None:
    """sp {RULE}: Add a rule, in place of any of the same name."""
    add_rules(session, _body(arguments), False)


def gp(session: Session, arguments: Arguments) -> None:
    """gp {PATTERN}: Add a rule for each combination of the values in square brackets."""
    add_rules(session, _body(arguments), True)


def find_rule(session: Session, name: Word) -> Production:
    return session.kernel.rules.by_name[rule_name(name, session.kernel.rules.by_name)]


def rule_name(word: Word, known: Collection[str]) -> str:
    """The name that a word stands for, with or without its bars."""
    for name in word.text, word.text.strip("|"):
        if name in known:
            return name
    raise CommandError(f"no rule is called {word.text}", word.place, did_you_mean(word.text, known))


def rules_of_class(session: Session, option: str) -> list[Production]:
    rules = session.kernel.rules.by_name.values()
    return [it for it in rules if is_of_class(option, it.plan.shape, it.firings)]


def is_of_class(option: str, shape: Shape, firings: int) -> bool:
    kind = f"--{kind_of(shape)}"
    return {
        "--all": True,
        "--rl": shape.gives_number and kind != "--templates",
        "--task": kind != "--default",
        "--fired": firings > 0,
        "--never-fired": firings == 0,
    }.get(option, kind == option)


def source(session: Session, arguments: Arguments) -> None:
    """load file FILE [--all] [--verbose]: Run the commands in a file, or in a bundled one.

    --all counts the rules under each file, and --verbose names those that were replaced.
    """
    options, words = arguments.sort({"--all": "-a", "--disable": "-d", "--verbose": "-v"})
    word = words[0] if words else arguments.take("a file")
    if len(words) > 1:
        hint = 'Put a path with spaces in quotes, as in source "my agent.soar".'
        raise CommandError("source takes one file", words[1].place, hint)
    is_outermost = not session.open_files
    session.lists_each_file |= is_outermost and "--all" in options
    try:
        load_file(session, word.text, word.place)
    finally:
        session.lists_each_file &= not is_outermost
    if is_outermost and options and "--disable" not in options:
        session.console.line(f"Total: {_summary(len(session.sourced), len(session.replaced))}")
        if session.replaced and "--verbose" in options:
            session.console.lines(["Excised productions:", *(f"\t{it}" for it in session.replaced)])


def productions(count: int) -> str:
    return f"{count} production{'s' * (count != 1)}"


def _summary(sourced: int, replaced: int) -> str:
    return f"{productions(sourced)} sourced." + f" {productions(replaced)} excised." * bool(
        replaced
    )


@seldom_collecting(then_collect=True)
def load_file(session: Session, name: str, place: Place | None = None) -> None:
    path = _find_file(session, name, place)
    with opened(session, path, place), reading.within_memory(path):
        with located(place):
            text = session.sources[str(path)] = _text_of(path, name)
        sourced, replaced = len(session.sourced), len(session.replaced)
        session.execute(session, Source(str(path), text))
    if session.lists_each_file:
        summary = _summary(len(session.sourced) - sourced, len(session.replaced) - replaced)
        session.console.line(f"{path.name}: {summary}")
    if not session.open_files:
        check_names(session.kernel)


@contextmanager
def opened(session: Session, path: Path, place: Place | None) -> Iterator[None]:
    """Within this block, commands are those of the file."""
    real, folders = path.resolve(), session.folders
    if not session.open_files:
        session.sourced, session.replaced, session.readings = [], [], {}
    if real in session.open_files:
        raise CommandError(f"{path.name} sources itself", place)
    if len(session.open_files) >= MAX_SOURCE_DEPTH:
        message = f"files source one another more than {MAX_SOURCE_DEPTH} deep, down to {path.name}"
        raise CommandError(message, place)
    session.readings[real] = session.readings.get(real, 0) + 1
    if session.readings[real] > MAX_READINGS:
        message = f"{path.name} is sourced more than {MAX_READINGS:,} times"
        raise CommandError(message, place, "Source each file once, from the agent's first file.")
    session.folders = [*folders, path.parent]
    session.open_files.append(real)
    try:
        yield
    finally:
        session.open_files.pop()
        session.folders = folders


def is_saved_agent(path: str | os.PathLike[str]) -> bool:
    """Whether a file begins as a saved agent does. To look into a pipe would use it up."""
    if not os.path.isfile(path):
        return False
    try:
        with Path(path).open("rb") as file:
            return file.read(len(SAVED_AGENT)) == SAVED_AGENT
    except OSError:
        return False


def _text_of(path: Path, name: str) -> str:
    data = reading.read_bytes(path)
    if data.startswith(SAVED_AGENT):
        hint = f"Open it with Agent.load, or as in `soarlike shell {name}`."
        raise CommandError(f"{path} is a saved agent, not a rule file", hint=hint)
    return reading.plain(reading.decode(data, path))


def _find_file(session: Session, name: str, place: Place | None) -> Path:
    path, known = resolve(session, name), bundled.rule_files()
    if found := bundled.find(name, path, ".soar", known):
        return found
    message, hint = bundled.absence(path, "rule", ".soar", known)
    if os.path.exists(path) and not os.path.isdir(path):
        hint = "A stream of commands can go to `soarlike shell`, on its standard input."
    raise CommandError(message, place, hint)
