"""Builds the parts of rules from a file, and holds them to what a rule's text could say."""

from __future__ import annotations

import sys
from typing import NamedTuple

from soarlike.language.diagnosis import MAX_NESTING
from soarlike.language.lexer import MAX_TOKENS, Value
from soarlike.language.rules import PARTS, Blank, Constant, Make, Negation, Rule, Test
from soarlike.memory.preferences import BINARY
from soarlike.saving import schema
from soarlike.saving.kinds import require

_BY_NAME = {kind.__name__: kind for kind in schema.SYNTAX}
_OPERANDS = {"<<": None, "@+": 0, "@-": 0}


class _Extent(NamedTuple):
    """Of a part with all of its own parts written out, however often the file shares them."""

    size: int
    depth: int
    blanks: int


class Syntax:
    def __init__(self) -> None:
        self.nodes: list[object] = []
        self._extents: dict[int, _Extent] = {}

    def add(self, name: str, arguments: list[object]) -> None:
        kind = _BY_NAME[name]
        node = schema.make(kind, arguments)
        size, depth, blanks = 1, 1, node.index + 1 if kind is Blank else 0
        for argument in arguments:
            for member in argument if type(argument) is tuple else (argument,):
                if type(member) in schema.SYNTAX:
                    inner = self._extents[id(member)]
                    size += inner.size
                    depth, blanks = max(depth, inner.depth + 1), max(blanks, inner.blanks)
        self._extents[id(node)] = _Extent(size, depth, blanks)
        require(size <= 10 * MAX_TOKENS, "the size of a rule")
        require(depth <= 3 * MAX_NESTING, "the nesting of a rule")
        require(_is_well_formed(node), name)
        self.nodes.append(node)

    def blanks(self, node: object) -> int:
        """How many constants it takes to fill a part."""
        return self._extents[id(node)].blanks


def is_constant(value: Value) -> bool:
    return isinstance(value, str) or (
        type(value) in (int, float) and abs(value) < sys.float_info.max
    )


def _is_well_formed(node: object) -> bool:
    match node:
        case Constant():
            return is_constant(node.value)
        case Test():
            return _OPERANDS.get(node.relation, 1) in (None, len(node.operands))
        case Negation():
            return bool(node.conditions)
        case Make():
            return node.referent is None or node.mark in BINARY
        case Rule():
            return node.numeric_action is not None or not {":template", *PARTS} & {*node.flags}
    return True
