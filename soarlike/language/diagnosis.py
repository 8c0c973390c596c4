"""Errors for rules that the grammar does not accept, worded for the slip that was likely made."""

from __future__ import annotations

import re
from typing import Final

from soarlike.errors import RuleError
from soarlike.language.lexer import ARROW, STRING, Token
from soarlike.language.recursion import make_room
from soarlike.language.script import NEXT_RULE
from soarlike.language.tree import Mismatch

MAX_NESTING: Final = 50

_CLOSERS: Final = {"(": ")", "{": "}"}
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
_INFIX = ("+", "-", "*", "/", "div", "mod")
# Patterns over the kinds of a rule's tokens, with @ where the grammar stopped. The first counts.
_SLIPS = [
    (r"^@[({]", "The name comes first, as in sp {my*rule (state <s> ...) --> ...}."),
    (r"^@", "A name is a word, such as goal*propose*operator."),
    (r"^.[df]*@A", "A rule needs a condition, such as (state <s> ^superstate nil)."),
    (r"^.@[^({-]", "A name is one word. Join its parts with * or -, and put a comment after #."),
    (r"@d", "Text goes between bars, as in |two words|. Double quotes only follow a rule's name."),
    (r"@&", "Soar has dropped the parallel preference. An attribute takes several values anyway."),
    (r"A.*@A", "A rule has one arrow. Check that the rule before this one ends with }."),
    (r"A.*\(@s", "An action names its subject by a variable alone, as in (<s> ^done yes)."),
    (r"A.*\(c@\^", "An action starts with a variable in angle brackets, as in (<s> ^done yes)."),
    (r"A.*\(@\^", "Actions have no structured values. Write (<s> ^a <a>) (<a> ^b 1), or ^a.b 1."),
    (r"A.*(?:@-[\^({]|\^.@-)", "A minus after a value removes it, as in (<s> ^done yes -)."),
    (r"A.*v@\.", "Only attributes are joined by dots. A full stop goes between bars: |.|."),
    (r"^[^A]*\(c@v", "Only the word state may come before a variable. Write (<id> ^a b)."),
    (r"^[^A]*@,", "Commas only separate preferences, in actions. Use a space."),
    (r"^[^A]*\^.@\+", "A plus follows a value, as in ^operator <o> +."),
    (r"^[^A]*@-[^^({]", "A negation comes before its attribute, as in (<s> -^done yes)."),
    (r"^[^A]*@[~!]", "Conditions cannot test that preference. For `differs from`, write <>."),
    (r"^[^A]*@\]|\[[cnsf]*@[)^}]", "Put spaces inside the brackets, as in << red green >>."),
    (r"^[^A]*v@\.", "Only attributes are joined by dots. Test (<x> ^a <y>) in another condition."),
]


def check_brackets(tokens: list[Token]) -> None:
    """Refuse brackets that do not pair up on each side of the arrow, or that nest too deeply."""
    opened: list[Token] = []
    deepest = 0
    for token in tokens:
        if token.kind in _CLOSERS:
            opened.append(token)
            deepest = max(deepest, len(opened))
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
    make_room(50 * deepest)  # for the grammar


def stray(token: Token) -> RuleError:
    hint = "Put text with such marks between bars, as in |it's [here]|."
    if token.text in "[]":
        hint = "Lists in square brackets belong in gp, not sp. " + hint
    shown = token.text if token.text.isprintable() else f"the character U+{ord(token.text):04X}"
    return RuleError(f"{shown} is read as a space, as in Soar", token.place, hint)


def swallowed_rules(tokens: list[Token]) -> list[RuleError]:
    """Two forgotten bars make one text of all the rules between them."""
    hint = "If those are meant to be rules, add the | that closes this one."
    return [
        RuleError("this text runs on into the rules below", token.place, hint)
        for token in tokens
        if token.kind == STRING and "}" in token.text and NEXT_RULE.search(token.text)
    ]


def explain(mismatch: Mismatch, tokens: list[Token]) -> RuleError:
    kinds = "".join(token.kind for token in tokens)
    at = min(mismatch.position, len(tokens) - 1)
    if ARROW not in kinds:
        guess = re.search(r"(?<=[)}])(?:\([c+-]|[^({}-]|-[^({])", kinds)
        return RuleError(
            f"the rule {tokens[0].text} has no arrow",
            tokens[guess.start() if guess else 0].place,
            "Write --> between the conditions and the actions, with a space on each side.",
        )
    marked = f"{kinds[: mismatch.position]}@{kinds[mismatch.position :]}"
    for infix in re.finditer(r"\(@?(?:[vn]|\([^()]*\))@?([-+c])[vn(]", marked):
        sign = infix.start(1) - 1
        if "@" in infix[0] and ARROW in kinds[:at] and tokens[sign].text in _INFIX:
            left, right = (
                it.text if it.kind in "vn" else "(...)" for it in tokens[sign - 1 :][:3:2]
            )
            hint = f"Write ({tokens[sign].text} {left} {right})."
            return RuleError("a function comes before its arguments", tokens[at].place, hint)
    hint = next((hint for slip, hint in _SLIPS if re.search(slip, marked)), "")
    found = "the end of the rule" if mismatch.position > at else tokens[at].text
    return RuleError(
        f"expected {mismatch.expected}, found {found.splitlines()[0][:60]}",
        tokens[at].place,
        hint or _HINTS.get(mismatch.expected, _FORM),
    )
