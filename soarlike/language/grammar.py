"""The grammar of a rule, over the kinds of its tokens.

A position in the string of kinds is the index of a token, so the tree holds indices and serves
every rule whose tokens are of the same kinds. The kinds are listed in `lexer`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

import pyparsing as pp


class TestNode(NamedTuple):
    """Each simple test of a conjunction, as the indices of its tokens."""

    parts: list[list[int]]


class ValueNode(NamedTuple):
    test: TestNode | PatternNode
    acceptable: bool


class AttributeNode(NamedTuple):
    negated: bool
    path: list[TestNode]
    values: list[ValueNode]


class PatternNode(NamedTuple):
    start: int
    is_state: bool
    subject: TestNode | None
    attributes: list[AttributeNode]


class GroupNode(NamedTuple):
    negated: bool
    members: list[PatternNode | GroupNode]


class CallNode(NamedTuple):
    name: int
    arguments: list[int | CallNode]


class PreferenceNode(NamedTuple):
    mark: int
    referent: int | CallNode | None


class MadeNode(NamedTuple):
    value: int | CallNode
    preferences: list[PreferenceNode]


class AugmentationNode(NamedTuple):
    path: list[int | CallNode]
    values: list[MadeNode]


class MakeNode(NamedTuple):
    subject: int
    augmentations: list[AugmentationNode]


class RuleNode(NamedTuple):
    header: list[int]
    conditions: list[GroupNode]
    actions: list[MakeNode | CallNode]


class Mismatch(NamedTuple):
    position: int
    expected: str


def parse(kinds: str) -> RuleNode | Mismatch:
    try:
        tree: RuleNode = _rule().parse_string(kinds)[0]
    except pp.ParseBaseException as error:
        return Mismatch(error.loc, error.msg.removeprefix("Expected "))
    return tree


def _token(kinds: str, name: str = "") -> pp.ParserElement:
    """One token of any of these kinds, which parses to its index."""
    return pp.Char(kinds).set_name(name or kinds).set_parse_action(lambda _, at, __: [at])


def _mark(kind: str, name: str = "") -> pp.ParserElement:
    return pp.Literal(kind).set_name(name or kind).suppress()


def _whether(kind: str) -> pp.ParserElement:
    return pp.Opt(kind).set_parse_action(lambda _, __, found: [bool(found)])


def _list(element: pp.ParserElement) -> pp.ParserElement:
    return pp.Group(element, aslist=True)


def _maybe(element: pp.ParserElement) -> pp.ParserElement:
    return pp.Group(pp.Opt(element)).set_parse_action(lambda _, __, it: [next(iter(it[0]), None)])


def _node(make: Callable[..., object], element: pp.ParserElement) -> pp.ParserElement:
    return pp.Group(element).set_parse_action(lambda _, __, found: [make(*found[0])])


_CONSTANT = "cnsf"


def _conditions() -> pp.ParserElement:
    operand = _token(_CONSTANT + "v", "a constant or a variable")
    choices = _token("[") - _token(_CONSTANT)[...] - _mark("]", "a constant or >>")
    simple = _list(operand | _token("r<>=") - operand | choices | _token("p")).set_name("a test")
    conjunction = _mark("{") - simple - simple[...] - _mark("}", "a test or }")
    test = _node(TestNode, _list(simple | conjunction)).set_name("an attribute")

    pattern = pp.Forward()
    value = _node(ValueNode, (test | pattern) + _whether("+"))
    path = _list(test + (_mark(".") - test)[...])
    attribute = _node(AttributeNode, _whether("-") + _mark("^") - path - _list(value[...]))
    pattern <<= _node(
        PatternNode,
        _token("(")
        - _whether("s")
        - _maybe(test)
        - _list(attribute[...])
        - _mark(")", "^attribute or )"),
    )

    condition = pp.Forward()
    condition.set_name("a condition")
    group = _mark("{") - condition - condition[...] - _mark("}", "a condition or }")
    condition <<= _node(GroupNode, _whether("-") + _list((pattern | group).set_name("a condition")))
    return _list(condition + condition[...])


def _actions() -> pp.ParserElement:
    call = pp.Forward()
    value = (_token(_CONSTANT + "v") | call).set_name("a value")
    name = _token("c+-r", "a variable or the name of a function")
    call <<= _node(CallNode, _mark("(") - name - _list(value[...]) - _mark(")", "a value or )"))

    comma = pp.Opt(_mark(","))
    marked = _token("<>=") + _maybe(value) | _token("+-!~") + _maybe(pp.NoMatch())
    made = _node(MadeNode, value + comma + _list((_node(PreferenceNode, marked) + comma)[...]))
    attribute = (_token(_CONSTANT + "v") | call).set_name("an attribute")
    path = _list(attribute + (_mark(".") - attribute)[...])
    augmentation = _node(
        AugmentationNode, _mark("^", "^attribute") - path - _list(made + made[...])
    )
    make = _node(
        MakeNode,
        _mark("(")
        + _token("v")
        - _list(augmentation + augmentation[...])
        - _mark(")", "a value, a preference, ^attribute or )"),
    )
    return _list((make | call)[...])


@functools.cache
def _rule() -> pp.ParserElement:
    header = _list(_token("csf", "the name of the rule") + _token("df")[...])
    end = pp.StringEnd().set_name("an action or the end of the rule")
    return _node(
        RuleNode, header + _conditions() + _mark("A", "a condition or -->") + _actions() + end
    )
