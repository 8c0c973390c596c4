"""Text to a tree, by the grammar of the `pddl` package and our additions to it.

That package's own objects are not used: they have no places, and keep their parts in hash order.
"""

from __future__ import annotations

import re
import string
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from pddl.parser import GRAMMAR_FILE

from soarlike.errors import PddlError, Place, Source, UnsupportedError, did_you_mean
from soarlike.planning.limits import Limits

Node = Tree[Token] | Token

MAX_DEPTH = 100
KINDS = ("domain", "problem", "hierarchy")

_FEATURES = {
    "durative actions": ":durative-action",
    "timed initial literals": "at",
    "processes and events": ":process :event",
    "trajectory constraints": ":constraints :safety",
    "preferences": "preference is-violated",
    "probabilistic effects": "probabilistic :goal-reward",
    "sensing and unknown facts": ":observe unknown oneof or",
    "axioms": ":axiom",
    "the extensions of PDDL 1.2": ":vars :timeless :extends :expansion :situation",
    "HDDL's tasks and methods": ":task :method :htn",
    "several agents": ":agent :private",
}
_FEATURE_OF = {word: feature for feature, words in _FEATURES.items() for word in words.split()}
_ONLY_AS_A_FACT = ("at", "unknown", "oneof", "or")
_SUPPORTED = (
    "The planner reads STRIPS with types, equality, constants, negative preconditions, "
    "action costs and existential goals."
)
_IN_WORDS = {"NAME": "a name", "VARIABLE": "a variable", "NUMBER": "a number"}
_ASSIGNMENTS = ("ASSIGN", "INCREASE", "DECREASE")
# Unlike `lower`, this keeps every character at its offset.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_WORD = re.compile(r"\s*([^\s();]*)")
_FUNCTION = re.compile(r"\s*(\(|total-cost)")


@cache
def _parser() -> Lark:
    files = GRAMMAR_FILE, Path(__file__).with_name("additions.lark")
    grammar = "\n".join(it.read_text(encoding="utf-8") for it in files)
    # The tables take longer to build than a small problem to solve, so they stay by our bytecode.
    tables = Path(cache_from_source(__file__)).with_suffix(".tables")
    return Lark(grammar, parser="lalr", start=list(KINDS), cache=str(tables))


def parse(source: Source, kind: str, limits: Limits) -> Tree[Token]:
    text = source.text.translate(_LOWER)
    parser: Any = _parser().parse_interactive(text, kind)
    opened: list[int] = []
    try:
        for token in parser.iter_parse():
            if token.type == "LPAR":
                limits.check()
                opened.append(token.start_pos or 0)
                if len(opened) > MAX_DEPTH:
                    message = f"brackets are nested more than {MAX_DEPTH} deep"
                    raise PddlError(message, place_of(source, token))
            elif token.type == "RPAR":
                del opened[-1:]
            elif token.type in _ASSIGNMENTS and not _FUNCTION.match(text, token.end_pos or 0):
                token.type = "NAME"  # some domains have a predicate of this name
    except UnexpectedInput as error:
        expected = [it for it in parser.choices() if it.isupper()]
        raise _diagnosis(source, kind, error.pos_in_stream or 0, opened, expected) from None
    if opened:
        raise PddlError("this ( is never closed", Place(source, opened[-1], opened[-1] + 1))
    try:
        tree: Tree[Token] = parser.feed_eof()
    except UnexpectedInput:
        raise PddlError(f"{source.name} holds no {kind}", hint=_opening(kind)) from None
    return tree


def _opening(kind: str) -> str:
    return f"A {kind} begins (define ({kind} NAME)."


def _word_at(source: Source, offset: int) -> tuple[str, Place]:
    found = _WORD.match(source.text, offset)
    assert found is not None
    start, end = found.start(1), max(found.end(1), found.start(1) + 1)
    return source.text[start:end].lower(), Place(source, start, end)


def _diagnosis(
    source: Source, kind: str, offset: int, opened: list[int], expected: list[str]
) -> PddlError:
    word, place = _word_at(source, offset)
    heads = [_word_at(source, it + 1) for it in opened if it < offset]
    for depth, (head, where) in enumerate([*heads, (word, place)]):
        is_fact = depth == 2 and heads[1][0] == ":init"
        is_timed = head == "at" and _word_at(source, where.end)[0][:1].isdigit()
        if head in _ONLY_AS_A_FACT and not (is_fact and (is_timed or head != "at")):
            continue
        if head in _FEATURE_OF and kind != "hierarchy":
            return unsupported(_FEATURE_OF[head], where)
    if "\ufffd" in word or "\0" in word:
        return PddlError("this is not UTF-8 text", place, "Save it again with the encoding UTF-8.")
    if word[:1] < " " and word.strip():
        hint = "Remove it. It may be part of a colour code that was copied from a terminal."
        return PddlError(f"this is the control character U+{ord(word[0]):04X}", place, hint)
    if word in KINDS and len(heads) == 2:
        hint = "Give the domain first, then the problem."
        return PddlError(f"this is a {word}, where a {kind} is needed", place, hint)
    if "$END" in expected:
        hint = "There may be a ) too many before this."
        return PddlError(f"the {kind} has ended before {word[:40]}", place, hint)
    words = sorted(_IN_WORDS.get(it) or _spelling(it) for it in expected)
    hint = f"What can come next is {' or '.join(words)}." if heads else _opening(kind)
    if word.startswith(":") and (near := did_you_mean(word, words)).startswith("Did"):
        hint = near
    elif word.startswith(":"):
        hint += " Or a bracket is missing before it."
    return PddlError(f"{word[:40]} cannot stand here", place, hint)


def _spelling(terminal: str) -> str:
    pattern = _parser().get_terminal(terminal).pattern
    return pattern.value if pattern.type == "str" else "a name"


def unsupported(feature: str, place: Place) -> UnsupportedError:
    return UnsupportedError(f"this PDDL feature is not supported: {feature}", place, _SUPPORTED)


def parts(node: Node) -> list[Node]:
    """What is inside a node, less its brackets."""
    assert isinstance(node, Tree)
    return [it for it in node.children if not isinstance(it, Token) or it not in "()"]


def label(node: Node) -> str:
    """A token's text, or the name of the grammar's rule."""
    return str(node if isinstance(node, Token) else node.data)


def place_of(source: Source, node: Node) -> Place:
    first = last = node
    while isinstance(first, Tree):
        first = first.children[0]
    while isinstance(last, Tree):
        last = last.children[-1]
    return Place(source, first.start_pos or 0, last.end_pos or 0)
