"""Formats a whole file: its rules, and the lines around its commands."""

from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Iterator

from soarlike.commands.arguments import Arguments
from soarlike.commands.interpreter import MOST_ERRORS, execute
from soarlike.commands.loading import first_rule
from soarlike.commands.session import Session
from soarlike.errors import CommandError, ManyErrors, RuleError, Source
from soarlike.kernel.cycle import Kernel
from soarlike.language.generator import Pattern
from soarlike.language.lexer import Token, tokenize
from soarlike.language.script import QUOTES, Word, commands
from soarlike.reading import LINE_END, plain
from soarlike.tools.formatter.layout import lay_out

# The rules of a gp all have the same spaces around their values.
_MOST_COMPARED = 10_000

_QUOTED = re.compile(QUOTES, re.S)


def format_text(text: str, name: str = "<text>") -> str:
    """The text in the house style, with its own kind of line ending and its byte order mark.

    Raises `RuleError` if it has a mistake that keeps a rule from being read.
    """
    ending = LINE_END.search(text)
    mark = "\ufeff" * text.startswith("\ufeff")
    source = Source(name, plain(text))
    before = _read(source)
    formatted = _arrange(source.text, before)
    if formatted != source.text:
        _compare(before, Source(name, formatted))
    return mark + formatted.replace("\n", ending[0] if ending else "\n")


def _is_rule(words: list[Word]) -> bool:
    return words[0].text in ("sp", "gp")


def _tokens(words: list[Word]) -> Iterator[list[Token]]:
    body = words[1]
    if words[0].text == "gp":
        return Pattern(body).rules()
    return iter([tokenize(body.source, body.start, body.end)])


def _read(source: Source) -> list[list[Word]]:
    found, errors = [], []
    session = Session(Kernel(0), execute)
    session.kernel.limits.max_gp.value = sys.maxsize
    for words in commands(source):
        try:
            if isinstance(words, RuleError):
                raise words
            if _is_rule(words):
                first_rule(session, Arguments(words), words[0].text == "gp")
            found.append(words)
        except (RuleError, CommandError) as error:
            errors.append(error)
            if len(errors) == MOST_ERRORS:
                break
    if errors:
        raise ManyErrors(errors)
    return found


def _arrange(text: str, script: list[list[Word]]) -> str:
    parts: list[str] = []
    done, last = 0, ""
    for words in script:
        start, end = _extent(text, words)
        parts.append(_between(text[done:start], last, is_final=False))
        has_braces = _is_rule(words) and text[end - 1] == "}"
        parts.append(last := _rule(words) if has_braces else text[start:end])
        done = end
    parts.append(_between(text[done:] + "\n", last, is_final=True))
    return "".join(parts)


def _extent(text: str, words: list[Word]) -> tuple[int, int]:
    first, last = words[0], words[-1]
    # A rule in quotes is read from a copy without its backslashes, so its offsets are not ours.
    if last.source is not first.source and (quoted := _QUOTED.search(text, first.end + 1)):
        return first.start - first.grouped, quoted.end()
    return first.start - first.grouped, last.end + last.grouped


def _rule(words: list[Word]) -> str:
    """Moving a line can break up a table, so a rule is laid out until it stays as it is."""
    command, body = words[0].text, words[1]
    while (text := lay_out(command, body))[4:-1] != body.text:
        body = Word(Source(body.source.name, text), 4, len(text) - 1, True)
    return text


def _between(gap: str, last: str, is_final: bool) -> str:
    """What follows the command `last`: its comment, then comments and single blank lines."""
    lines = gap.split("\n")[:-1]
    if not lines:
        return "; " if last else ""
    end = ""
    if last:
        end = lines.pop(0)
        # A space after a backslash keeps it from joining two lines.
        end = end.rstrip() + " " * (end.isspace() and last.endswith("\\")) + "\n"
    is_long_rule = last.startswith(("sp {", "gp {")) and "\n" in last
    rest = "\n" * is_long_rule + "".join(f"{line.strip()}\n" for line in lines)
    rest = re.sub(r"(^\n|\n\n)\n+", r"\1", rest if last else rest.lstrip("\n"))
    return end + (re.sub(r"^\n\Z|(?<=\n)\n\Z", "", rest) if is_final else rest)


def _compare(before: list[list[Word]], formatted: Source) -> None:
    """Refuse a result that reads differently, which would be a fault of the formatter's."""
    for old, new in itertools.zip_longest(before, commands(formatted)):
        if not (isinstance(old, list) and isinstance(new, list) and _reads_alike(old, new)):
            hint = "This is a fault in soarlike fmt. Please report it, with this command."
            place = (old or before[-1])[0].place if before else None
            raise RuleError("formatting would change what this means", place, hint)


def _reads_alike(old: list[Word], new: list[Word]) -> bool:
    if [it.text for it in old] == [it.text for it in new]:
        return True
    if not _is_rule(old) or old[0].text != new[0].text:
        return False
    pairs = itertools.zip_longest(_tokens(old), _tokens(new), fillvalue=list[Token]())
    return all(
        [(it.kind, it.text) for it in one] == [(it.kind, it.text) for it in other]
        for one, other in itertools.islice(pairs, _MOST_COMPARED)
    )
