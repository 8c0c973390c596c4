"""Says in Markdown what a word is: a rule, a function, a flag, an attribute or a command."""

from __future__ import annotations

import re
from pathlib import PurePath

from soarlike.check import Report
from soarlike.check.reading import WrittenRule
from soarlike.commands.arguments import untyped
from soarlike.commands.interpreter import execute
from soarlike.commands.session import Session
from soarlike.errors import SoarlikeError
from soarlike.kernel.cycle import Kernel
from soarlike.language.lexer import VARIABLE, spell
from soarlike.language.rules import OPERATOR, Constant, Element, IsState, Make, Rule, Term, equated
from soarlike.tools.server import glossary
from soarlike.tools.server.navigation import makers, rules_named
from soarlike.tools.server.outline import entry_at
from soarlike.tools.server.project import Document
from soarlike.tools.server.sketch import Mention, Path, Sketch

_MOST_LISTED = 15


def describe(document: Document, report: Report, offset: int) -> str:
    entry = entry_at(document.entries, offset)
    if entry and entry.body:
        sketch = Sketch(entry.body)
        if (mention := sketch.at(offset)) and (text := _word(sketch, mention, report, entry.title)):
            return text
    if entry and entry.words and offset <= entry.words[0].end:
        text = command_help([it.text for it in entry.words[:2]])
        return text and _block(text, "text")
    rules = rules_named(document, report, offset)
    return _rule(rules) if rules else ""


def command_help(words: list[str]) -> str:
    """What `help` prints for a command, or for its subcommand if the next word is one."""
    session = Session(Kernel(0), execute)
    for count in range(len(words), 0, -1):
        try:
            with session.console.divert() as printed:
                execute(session, untyped(["help", *words[:count]]))
        except SoarlikeError:
            continue
        return "".join(printed).rstrip()
    return ""


def _word(sketch: Sketch, mention: Mention, report: Report, rule: str) -> str:
    token = mention.token
    if mention.role == "function" and token.text in glossary.FUNCTIONS:
        usage, purpose = glossary.FUNCTIONS[token.text]
        return f"{_block(usage, 'soar')}\n{purpose}"
    if mention.role == "header":
        return glossary.FLAGS.get(token.text, "")
    if token.kind == VARIABLE:
        paths = list(sketch.paths(token.text))
        return f"{_code(token.text)} is {_where(paths[0])}." if paths else ""
    if mention.role != "attribute":
        return ""
    paths = list(sketch.paths(mention.subject, (*mention.path, token.value)))
    lists = {
        "Values": [it for path in paths for it in report.values(rule, path)],
        "Attributes": [it for path in paths for it in report.attributes(rule, path)],
        "Made by": [it.name for it in makers(sketch, mention, report)],
    }
    lines = [f"{title}: {_listed(words)}" for title, words in lists.items() if words]
    if not lists["Made by"]:
        lines.append(
            "It comes from the architecture or the world." if lines else "No rule makes it."
        )
    return "\n\n".join([_where(paths[0]), *lines]) if paths else ""


def _where(path: Path) -> str:
    steps = ".".join("<any>" if it is None else spell(it) for it in path)
    return _code(f"(state ^{steps})") if path else "a state"


def _rule(rules: list[WrittenRule]) -> str:
    first, rule = rules[0], rules[0].rule
    title = _code(first.name) + f" and {len(rules) - 1} more, from one `gp`" * (len(rules) > 1)
    place = _code(f"{PurePath(first.place.source.name).name}:{first.name_place.line}")
    parts = [f"{title}, at {place}", f"{_kind(first)}, with {_support(rule)}."]
    return "\n\n".join(parts + [_block(rule.documentation, "text")] * bool(rule.documentation))


def _kind(written: WrittenRule) -> str:
    rule = written.rule
    marks = {it.mark for it in rule.actions if isinstance(it, Make) and it.attribute == OPERATOR}
    if ":template" in rule.flags:
        return "A template for RL rules"
    if written.definition.shape.gives_number:
        return "An RL rule"
    if marks:
        return "An operator proposal" if "+" in marks else "An operator comparison"
    if not any(isinstance(it, Make) for it in rule.actions):
        return "A rule that only calls functions"
    return "An operator application" if _applies(rule) else "An elaboration"


def _support(rule: Rule) -> str:
    for flag in (":o-support", ":i-support"):
        if flag in rule.flags:
            return f"{flag[1:]}, by its flag"
    if _applies(rule):
        return "o-support: it tests the selected operator, so what it makes stays"
    return "i-support: what it makes goes when it stops matching"


def _applies(rule: Rule) -> bool:
    """What `match.agenda` decides for each match, as far as the text of a rule shows it."""
    elements = [it for it in rule.conditions if isinstance(it, Element)]

    def values(attribute: Constant, among: list[Element]) -> set[Term]:
        named = [it for it in among if attribute in equated(it.attribute) and not it.acceptable]
        return {term for it in named for term in equated(it.value)}

    above = values(Constant("superstate"), elements)
    lowest = {it.subject for it in rule.conditions if isinstance(it, IsState)} - above
    own = [it for it in elements if it.subject in lowest]
    if not any(OPERATOR in equated(it.attribute) and not it.acceptable for it in own):
        return False
    return not any(
        it.subject in values(OPERATOR, own)
        or (it.attribute == OPERATOR and it.mark == "+" and it.subject in lowest | above)
        for it in rule.actions
        if isinstance(it, Make)
    )


def _listed(words: list[str]) -> str:
    words = list(dict.fromkeys(words))
    more = len(words) - _MOST_LISTED
    return ", ".join(map(_code, words[:_MOST_LISTED])) + f" and {more} more" * (more > 0)


def _fence(text: str, least: int) -> str:
    """More backticks than a text has in a row, so that a symbol cannot become a link or image."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    fence, space = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{space}{' '.join(text.splitlines())}{space}{fence}"


def _block(text: str, language: str) -> str:
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"
