"""The grammar of a rule, over the kinds of its tokens.

A position in the string of kinds is the index of a token, so the tree holds indices and serves
all tokens of the same kinds. The kinds are listed in `lexer`.
"""

from __future__ import annotations

import functools
from collections.abc import Callable

import pyparsing as pp

from soarlike.language.tree import (
    AttributeNode,
    AugmentationNode,
    CallNode,
    GroupNode,
    MadeNode,
    MakeNode,
    Mismatch,
    PatternNode,
    PreferenceNode,
    RuleNode,
    TestNode,
    ValueNode,
)


def parse(phrase: str, kinds: str) -> object:
    """The tree of a rule or of one of its phrases, or else a `Mismatch`."""
    try:
        return _phrases()[phrase].parse_string(kinds)[0]
    except pp.ParseBaseException as error:
        return Mismatch(error.loc, error.msg.removeprefix("Expected "))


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


def _condition_and_attribute() -> tuple[pp.ParserElement, pp.ParserElement]:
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
    return condition, attribute


def _action_and_augmentation() -> tuple[pp.ParserElement, pp.ParserElement]:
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
    return make | call, augmentation


@functools.cache
def _phrases() -> dict[str, pp.ParserElement]:
    header = _list(_token("csf", "the name of the rule") + _token("df")[...])
    condition, attribute = _condition_and_attribute()
    action, augmentation = _action_and_augmentation()
    left = _list(condition + condition[...]) + _mark("A", "a condition or -->")
    phrases = {
        "rule": _node(RuleNode, header + left + _list(action[...])),
        "header": header,
        "condition": condition,
        "attribute": attribute,
        "action": action,
        "augmentation": augmentation,
    }
    end = pp.StringEnd().set_name("an action or the end of the rule")
    return {name: it + end for name, it in phrases.items()}
