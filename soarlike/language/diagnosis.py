"""Errors for rules that the grammar does not accept, worded for the slip that was likely made."""

from __future__ import annotations

import re

from soarlike.errors import RuleError
from soarlike.language.grammar import Mismatch
from soarlike.language.lexer import ARROW, Token
from soarlike.language.recursion import make_room

MAX_NESTING = 50

_CLOSERS = {"(": ")", "{": "}"}
_FORM = "A rule reads: sp {name (state <s> ^attribute value) --> (<s> ^attribute value)}"
_HINTS = {
    "^attribute or )": "A condition reads (<id> ^attribute value), with ^ before each attribute.",
    "^attribute": "An action reads (<id> ^attribute value), with ^ before each attribute.",
    "a value": "Each attribute in an action needs a value, as in (<s> ^done yes).",
    "a constant or >>": "A disjunction holds only constants, as in << red green >>.",
    "a constant or a variable": "A relation comes before what it compares with, as in ^fuel < 3.",
    "an attribute": "A name follows ^ and each dot, as in ^io.input-link.",
    "a test": "Braces hold tests on one value, as in {<n> > 0}.",
    "a test or }": "Braces hold tests on one value, as in {<n> > 0}.",
    "a variable or the name of a function": "An action reads (<s> ^done yes) or (write |done|).",
    "a value or )": "Put text with spaces or marks between bars, as in |x = y|.",
    "a value, a preference, ^attribute or )": "Tests belong in conditions, before the arrow.",
}


def check_brackets(tokens: list[Token]) -> None:
    """Refuse brackets that do not pair up on each side of the arrow, or that nest too deeply."""
    opened: list[Token] = []
    for token in tokens:
        if token.kind in _CLOSERS:
            opened.append(token)
            make_room(50 * len(opened))  # for the grammar
            if len(opened) > MAX_NESTING:
                hint = f"The limit is {MAX_NESTING} levels. Split the rule."
                raise RuleError("brackets nest too deeply", token.place, hint)
        elif token.kind in (")", "}") and not opened:
            hint = "Remove it, or add the opening bracket."
            raise RuleError(f"this {token.text} closes nothing", token.place, hint)
        elif opened and token.kind == _CLOSERS[opened[-1].kind]:
            opened.pop()
        elif opened and token.kind in (")", "}", ARROW):
            break
    if opened:
        raise RuleError(
            f"this {opened[-1].text} is never closed",
            opened[-1].place,
            f"Add the matching {_CLOSERS[opened[-1].kind]}.",
        )


def explain(mismatch: Mismatch, tokens: list[Token]) -> RuleError:
    kinds = "".join(token.kind for token in tokens)
    at = min(mismatch.position, len(tokens) - 1)
    if ARROW not in kinds:
        guess = re.search(r"\([c+-]|(?<=\))[^({-]", kinds)
        return RuleError(
            f"the rule {tokens[0].text} has no arrow",
            tokens[guess.start() if guess else 0].place,
            "Write --> between the conditions and the actions.",
        )
    for infix in re.finditer(r"\([vn][-+c][vn]\)", kinds):
        if infix.start() < at <= infix.start() + 2 and ARROW in kinds[:at]:
            left, sign, right = (token.text for token in tokens[infix.start() + 1 :][:3])
            if sign in ("+", "-", "*", "/", "div", "mod"):
                hint = f"Write ({sign} {left} {right})."
                return RuleError("a function comes before its arguments", tokens[at].place, hint)
    found = "the end of the rule" if mismatch.position > at else tokens[at].text
    hint = _HINTS.get(mismatch.expected, _FORM)
    return RuleError(f"expected {mismatch.expected}, found {found}", tokens[at].place, hint)
