"""What each word of a rule is, and where its variables are bound.

The grammar reads only whole rules, and a rule is seldom whole while it is typed. So this follows
brackets and carets alone, and makes what it can of anything.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from soarlike.errors import RuleError
from soarlike.language.lexer import (
    ARROW,
    FLAG,
    NUMBER,
    RELATION,
    STATE,
    STRING,
    VARIABLE,
    Token,
    Value,
    tokenize,
)
from soarlike.language.script import Word

# None stands for an attribute that is a variable or a choice.
Path = tuple[Value | None, ...]
Role = Literal["header", "subject", "attribute", "value", "function", "argument"]

_WORDS = (STRING, NUMBER, STATE, FLAG, VARIABLE)


class Mention(NamedTuple):
    """A word. `path` leads from the variable `subject` up to an attribute, or on to a value."""

    token: Token
    role: Role
    subject: str = ""
    path: Path = ()
    in_actions: bool = False


@dataclass
class _Bracket:
    subject: str
    role: Role
    path: list[Value | None] = field(default_factory=list)
    depth: int = 0  # of the braces and lists inside an attribute


class Sketch:
    def __init__(self, body: Word) -> None:
        self.mentions: list[Mention] = []
        self._states: set[str] = set()
        self._bindings: dict[str, list[tuple[str, Path]]] = {}
        self._open: list[_Bracket] = []
        self._in_actions = False
        try:
            tokens = tokenize(body.source, body.start, body.end)
        except RuleError as error:
            tokens = tokenize(body.source, body.start, error.place.start) if error.place else []
        for before, token in zip([*tokens[:1], *tokens], tokens, strict=False):
            if token.kind == ARROW:
                self._in_actions, self._open = True, []
            elif token.kind == "(":
                self._enter(token)
            elif token.kind == ")":
                del self._open[-1:]
                self._end_step()
            elif self._open:
                self._read(token, before)
            elif token.kind in _WORDS and not self._in_actions:
                self.mentions.append(Mention(token, "header"))

    def at(self, offset: int) -> Mention | None:
        """The word that an offset is in, or at the end of."""
        near = [it for it in self.mentions if it.token.start <= offset <= it.token.end]
        return near[-1] if near else None

    def variables(self) -> list[str]:
        return list({it.token.text: 0 for it in self.mentions if it.token.kind == VARIABLE})

    def binding(self, variable: str) -> Token:
        """Where one of the rule's variables is first a value, or else where it first appears."""
        uses = [it for it in self.mentions if it.token.text == variable]
        is_bound = variable in self._bindings and variable not in self._states
        return min(uses, key=lambda it: is_bound and it.role != "value").token

    def paths(self, subject: str, path: Path = ()) -> Iterator[Path]:
        """The shortest ways from a state to a variable, each followed by `path`."""
        reached, seen = [(subject, path)], {subject}
        while reached:
            name, rest = reached.pop(0)
            if name in self._states:
                yield rest
                continue
            for owner, steps in self._bindings.get(name, []):
                if owner not in seen or owner in self._states:
                    seen.add(owner)
                    reached.append((owner, steps + rest))

    def name_of(self, subject: str) -> Value | None:
        """The constant that the rule gives as a variable's ^name, if it gives just one."""
        names = [
            it.token.value
            for it in self.mentions
            if (it.role, it.subject, it.path, it.token.kind)
            == ("value", subject, ("name",), STRING)
        ]
        return names[0] if len(names) == 1 else None

    def _enter(self, token: Token) -> None:
        bracket = _Bracket(f"({token.start}", "function" if self._in_actions else "subject")
        if self._open and not self._in_actions:
            self._bind(bracket.subject, self._open[-1])
        self._open.append(bracket)

    def _read(self, token: Token, before: Token) -> None:
        bracket = self._open[-1]
        if token.kind == "^":
            bracket.role, bracket.path, bracket.depth = "attribute", [], 0
        elif token.kind == "." and bracket.role == "value":
            bracket.role = "attribute"
        elif bracket.role == "function" and token.kind != VARIABLE:
            self.mentions.append(Mention(token, "function"))
            bracket.role = "argument"
        elif bracket.role == "attribute" and token.text in ("{", "<<", "["):
            bracket.depth += 1
        elif bracket.role == "attribute" and token.text in ("}", ">>", "]"):
            bracket.depth -= 1
            self._end_step()
        elif token.kind in _WORDS:
            self._word(bracket, token, before.kind in (RELATION, "<", ">"))

    def _word(self, bracket: _Bracket, token: Token, is_compared: bool) -> None:
        role = "subject" if bracket.role == "function" else bracket.role
        path = tuple(bracket.path)
        self.mentions.append(Mention(token, role, bracket.subject, path, self._in_actions))
        binds = token.kind == VARIABLE and not is_compared
        if role == "attribute":
            self._end_step(None if token.kind == VARIABLE or is_compared else token.value)
        elif role == "value" and binds:
            self._bind(token.text, bracket)
        elif role == "subject" and token.kind == STATE:
            self._states.add(bracket.subject)
        elif role == "subject" and binds:
            if bracket.subject in self._states:
                self._states.add(token.text)
            for binding in list(self._bindings.get(bracket.subject, [])):
                self._bindings.setdefault(token.text, []).append(binding)
            bracket.subject, bracket.role = token.text, "subject"

    def _end_step(self, step: Value | None = None) -> None:
        if self._open and (bracket := self._open[-1]).role == "attribute" and not bracket.depth:
            bracket.path.append(step)
            bracket.role = "value"

    def _bind(self, name: str, bracket: _Bracket) -> None:
        if bracket.path:
            self._bindings.setdefault(name, []).append((bracket.subject, tuple(bracket.path)))
