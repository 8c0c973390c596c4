"""What rules have in common when they differ only in the constants that they look for.

They share one `Shape`. A `Definition` is a name, a shape and the constants that fill its blanks.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import final

from soarlike.errors import Place
from soarlike.language.lexer import Value
from soarlike.language.rules import (
    Action,
    Blank,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    IsState,
    Make,
    Negation,
    Rule,
    Term,
    Test,
)


@final
class Shape:
    """A rule with blanks. One whose only action gives a number has that as its last blank."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        action = rule.numeric_action
        self.gives_number = action is not None and isinstance(action.referent, Blank)

    def fill(self, constants: Sequence[Value]) -> Rule:
        def filled(term: Term) -> Term:
            return Constant(constants[term.index]) if isinstance(term, Blank) else term

        return substitute(self.rule, filled)


@final
class Definition:
    def __init__(
        self, name: str, shape: Shape, constants: list[Value], place: Place | None
    ) -> None:
        self.name = name
        self.shape = shape
        self.constants = constants
        self.place = place


def blank_out(rule: Rule) -> tuple[Rule, list[Constant]]:
    """Take out the constant values of positive conditions, and a lone numeric preference."""
    taken: list[Constant] = []
    conditions = [_blanked(it, taken) if isinstance(it, Element) else it for it in rule.conditions]
    actions, it = rule.actions, rule.numeric_action
    if it and isinstance(it.referent, Constant) and not isinstance(it.referent.value, str):
        actions = (Make(it.subject, it.attribute, it.value, it.mark, Blank(len(taken))),)
        taken.append(it.referent)
    return Rule(tuple(conditions), actions, rule.flags, rule.documentation), taken


def _blanked(it: Element, taken: list[Constant]) -> Element:
    for index, test in enumerate(it.value):
        if test.relation == "=" and isinstance(constant := test.operands[0], Constant):
            value = list(it.value)
            value[index] = Test("=", (Blank(len(taken)),))
            taken.append(constant)
            return Element(it.subject, it.subject_tests, it.attribute, tuple(value), it.acceptable)
    return it


_Change = Callable[[Term], Term]


def substitute(rule: Rule, change: _Change) -> Rule:
    """The rule with `change` applied to every term but the subjects."""
    conditions = tuple([_in_condition(it, change) for it in rule.conditions])
    actions = tuple([_in_action(it, change) for it in rule.actions])
    return Rule(conditions, actions, rule.flags, rule.documentation)


def _in_tests(tests: tuple[Test, ...], change: _Change) -> tuple[Test, ...]:
    return tuple([Test(it.relation, tuple([change(term) for term in it.operands])) for it in tests])


def _in_condition(it: Condition, change: _Change) -> Condition:
    if isinstance(it, Negation):
        return Negation(tuple([_in_condition(each, change) for each in it.conditions]))
    if isinstance(it, IsState):
        return it
    on_subject, attribute = _in_tests(it.subject_tests, change), _in_tests(it.attribute, change)
    return Element(it.subject, on_subject, attribute, _in_tests(it.value, change), it.acceptable)


def _in_call(it: Call, change: _Change) -> Call:
    return Call(it.name, tuple([_in_expression(each, change) for each in it.arguments]), it.token)


def _in_expression(it: Expression, change: _Change) -> Expression:
    return _in_call(it, change) if isinstance(it, Call) else change(it)


def _in_action(it: Action, change: _Change) -> Action:
    if isinstance(it, Call):
        return _in_call(it, change)
    referent = None if it.referent is None else _in_expression(it.referent, change)
    attribute, value = _in_expression(it.attribute, change), _in_expression(it.value, change)
    return Make(it.subject, attribute, value, it.mark, referent)
