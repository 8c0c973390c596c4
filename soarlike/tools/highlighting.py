"""A Pygments lexer for rule files, and for transcripts of the shell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, default, include
from pygments.token import (
    Comment,
    Generic,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    Text,
    Whitespace,
    _TokenType,
)

from soarlike.errors import Source, UnfinishedError
from soarlike.language.script import BARS, QUOTES, SPACE, commands

_LETTER = rf"[^{SPACE}(){{}}\[\]^,!~|\"“\#;\\]"
_STEP = rf"(?:(?![.<]){_LETTER})(?:(?!\.){_LETTER})*"
_ENDS = rf"(?!{_LETTER})"
_VARIABLE = rf"(?!<=>)<(?:(?![<>]){_LETTER})+>"
_NUMBER = r"[+-]?(?:[0-9]+|(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_PROMPT = re.compile(r"^soar> ?", re.M)


class SoarLexer(RegexLexer):  # type: ignore[misc]
    """Soar's rules and commands. A text that starts with `soar>` is a transcript."""

    name = "Soar"
    aliases = ["soar"]  # noqa: RUF012
    filenames = ["*.soar"]  # noqa: RUF012
    mimetypes = ["text/x-soar"]  # noqa: RUF012
    flags = re.S | re.M

    tokens: ClassVar[dict[str, list[Any]]] = {
        "blank": [(rf"[{SPACE}]+", Whitespace), (r"\#[^\n]*", Comment.Single)],
        "root": [
            include("blank"),
            (r"([sg]p)([ \t]*)(\{)", bygroups(Keyword, Whitespace, Punctuation), "name"),
            (r";", Punctuation),
            (rf"[^{SPACE};{{\"]+", Name.Builtin, "arguments"),
            default("arguments"),
        ],
        "arguments": [
            (r"\n", Whitespace, "#pop"),
            (r";", Punctuation, "#pop"),
            (r"\\\n|[^\S\n]+", Whitespace),
            (r"\#[^\n]*", Comment.Single),
            (rf"{QUOTES}|{BARS}", String),
            (r"\{", Punctuation, "group"),
            (rf"{_NUMBER}(?![^\s;])", Number),
            (r"--?[A-Za-z][\w-]*", Name.Tag),
            (rf"[^{SPACE};{{\"|]+|.", Text),
        ],
        "name": [
            include("blank"),
            (rf"{BARS}|{_LETTER}+", Name.Function, ("#pop", "conditions")),
            default(("#pop", "conditions")),
        ],
        "conditions": [
            (r"-->", Keyword, ("#pop", "actions")),
            (rf":[a-z-]+{_ENDS}", Name.Decorator),
            include("group"),
        ],
        "actions": [
            (
                rf"(\()(\s*)((?!{_VARIABLE}){_LETTER}+)",
                bygroups(Punctuation, Whitespace, Name.Builtin),
            ),
            include("group"),
        ],
        "group": [
            include("blank"),
            (r"\{", Punctuation, "group"),
            (r"\}", Punctuation, "#pop"),
            (rf"(\()(\s*)(state|impasse){_ENDS}", bygroups(Punctuation, Whitespace, Keyword)),
            (r"\^", Name.Attribute, "path"),
            (QUOTES, String.Doc),
            (BARS, String),
            (_VARIABLE, Name.Variable),
            (_NUMBER + _ENDS, Number),
            (rf"(?:<=>|<<|>>|<>|[<>]=?|!@|@[+-]?|[=+&-]){_ENDS}|[!~]", Operator),
            (r"[()\[\],;]", Punctuation),
            (rf"{_LETTER}+", Name.Constant),
            (r"\\.|.", Text),
        ],
        "path": [(_VARIABLE, Name.Variable), (rf"{_STEP}|\.", Name.Attribute), default("#pop")],
    }

    def get_tokens_unprocessed(
        self, text: str, stack: Any = ("root",)
    ) -> Iterator[tuple[int, _TokenType, str]]:
        if not _PROMPT.match(text):
            yield from super().get_tokens_unprocessed(text, stack)
            return
        prompts = list(_PROMPT.finditer(text))
        for prompt, end in zip(prompts, [*(it.start() for it in prompts[1:]), None], strict=True):
            yield prompt.start(), Generic.Prompt, prompt[0]
            exchange = text[prompt.end() : end]
            entry = _entry(exchange)
            for offset, kind, piece in super().get_tokens_unprocessed(entry):
                yield prompt.end() + offset, kind, piece
            if output := exchange[len(entry) :]:
                yield prompt.end() + len(entry), Generic.Output, output


def _entry(exchange: str) -> str:
    """What was typed: a line, and as many more as it takes to close its braces."""
    entry = ""
    for line in exchange.splitlines(keepends=True):
        entry += line
        if not any(isinstance(it, UnfinishedError) for it in commands(Source("", entry))):
            break
    return entry
