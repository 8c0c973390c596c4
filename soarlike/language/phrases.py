"""Has the grammar parse a rule a phrase at a time, since phrases recur far more than rules do.

A phrase is the header, a condition, an action, or one attribute of those with its values. This
module only cuts and joins: the grammar accepts every token, and a rule that has a phrase which it
refuses goes to it whole, for the error.
"""

from __future__ import annotations

import functools
from typing import Any, Final

from soarlike.language.lexer import ARROW, NUMBER, STRING, VARIABLE
from soarlike.language.tree import Mismatch, RuleNode

_REMEMBERED: Final = 10_000
_ALIKE: Final = str.maketrans(VARIABLE + NUMBER, STRING + STRING)


def parse(kinds: str) -> RuleNode | Mismatch:
    """The tree of a rule with tokens of these kinds, whose brackets pair up."""
    arrow = kinds.find(ARROW)
    start = 0
    while start < arrow and kinds[start] not in "-({":
        start += 1
    if start < arrow and (header := _phrase("header", kinds[:start], 0)):
        conditions, actions = _side(kinds, start, arrow, True), _side(kinds, arrow + 1, len(kinds))
        if conditions is not None and actions is not None:
            return RuleNode(header, conditions, actions)
    whole: RuleNode | Mismatch = _parsed("rule", kinds)
    return whole


def _side(kinds: str, start: int, end: int, is_left: bool = False) -> list[Any] | None:
    """The nodes for the outermost brackets on one side of the arrow."""
    nodes: list[Any] = []
    attributes: list[int] = []
    depth = 0
    for at in range(start, end):
        kind = kinds[at]
        if kind == "(" or kind == "{":
            depth += 1
        elif kind == "^" and depth == 1:
            attributes.append(at - 1 if is_left and kinds[at - 1] == "-" else at)
        elif kind == ")" or kind == "}":
            depth -= 1
            if depth == 0:
                # An action cannot do without its first attribute.
                cuts = [] if kind == "}" else attributes if is_left else attributes[1:]
                node = _bracket(kinds, start, [*cuts, at], is_left)
                if node is None:
                    return None
                nodes.append(node)
                start, attributes = at + 1, []
    return nodes if start == end else None


def _bracket(kinds: str, start: int, cuts: list[int], is_left: bool) -> Any:
    """A condition or an action. The last cut is at its closing bracket."""
    head = kinds[start : cuts[0]] + kinds[cuts[-1]]
    node = _phrase("condition" if is_left else "action", head, start)
    if node is not None and len(cuts) > 1:
        attributes = node.members[0].attributes if is_left else node.augmentations
        for index in range(1, len(cuts)):
            at = cuts[index - 1]
            found = _phrase("attribute" if is_left else "augmentation", kinds[at : cuts[index]], at)
            if found is None:
                return None
            attributes.append(found)
    return node


def _phrase(name: str, kinds: str, start: int) -> Any:
    if kinds.lstrip("-").startswith("^") and "(" not in kinds and "[" not in kinds:
        kinds = kinds.translate(_ALIKE)  # outside brackets, the grammar takes one for the other
    node = _parsed(name, kinds)
    return None if isinstance(node, Mismatch) else _moved(node, start)


@functools.lru_cache(_REMEMBERED)
def _parsed(name: str, kinds: str) -> Any:
    # pyparsing is slow to import, and an agent that is opened from a saved file does without it.
    from soarlike.language import grammar

    return grammar.parse(name, kinds)


def _moved(node: object, by: int) -> object:
    """A copy of a tree for tokens that stand so much further on."""
    if isinstance(node, list):
        return [_moved(it, by) for it in node]
    if isinstance(node, tuple):
        return tuple.__new__(type(node), [_moved(it, by) for it in node])
    if isinstance(node, int) and not isinstance(node, bool):
        return node + by
    return node
