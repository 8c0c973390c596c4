"""Writes a rule as text that reads back as the same rule."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from soarlike.language.expansion import subject_of
from soarlike.language.lexer import enclose, spell
from soarlike.language.rules import (
    OPERATOR,
    Action,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    Make,
    Negation,
    Rule,
    Test,
    Variable,
    is_impasse,
)

# Soar writes / between bars.
_SIGNS = ("+", "-", "*", "@")


def print_rule(name: str, rule: Rule) -> str:
    lines = [
        *([enclose(rule.documentation, '"')] if rule.documentation else []),
        *rule.flags,
        *print_conditions(rule.conditions),
        "-->",
        *print_actions(rule.actions),
    ]
    return "\n    ".join([f"sp {{{spell(name)}", *lines]) + "\n}"


def print_conditions(conditions: Sequence[Condition]) -> list[str]:
    lines = []
    for subject, group in groupby(conditions, subject_of):
        if subject is not None:
            lines += _patterns(subject, list(group))
            continue
        for negation in group:
            assert isinstance(negation, Negation)
            first, *rest = print_conditions(negation.conditions)
            lines += ["-{" + first, *("  " + line for line in rest)]
            lines[-1] += "}"
    return lines


def _patterns(subject: Variable, conditions: list[Condition]) -> list[str]:
    """The conditions on one subject, in as few brackets as their tests on it allow."""
    patterns: list[list[str]] = []
    current: tuple[Test, ...] | None = None
    for condition in conditions:
        negated = isinstance(condition, Negation)
        element = condition.conditions[0] if isinstance(condition, Negation) else condition
        if not isinstance(element, Element):
            patterns.append(["state", subject.name])
            current = ()
        elif patterns == [["state", subject.name]] and condition == is_impasse(subject):
            patterns[0][0] = "impasse"
        elif not element.attribute:
            head = _tests((Test("=", (subject,)), *element.subject_tests))
            patterns.append(["-", head] if negated else [head])
            current = None
        else:
            if element.subject_tests != current:
                current = element.subject_tests
                patterns.append([_tests((Test("=", (subject,)), *current))])
            patterns[-1].append("-" * negated + "^" + _tests(element.attribute))
            patterns[-1] += [_tests(element.value)] * bool(element.value)
            patterns[-1] += ["+"] * element.acceptable
    return [f"-({words[1]})" if words[0] == "-" else f"({' '.join(words)})" for words in patterns]


def _tests(tests: Sequence[Test]) -> str:
    def simple(test: Test) -> str:
        relation = [] if test.relation == "=" else [test.relation]
        closer = [">>"] if test.relation == "<<" else []
        return " ".join([*relation, *map(_expression, test.operands), *closer])

    return simple(tests[0]) if len(tests) == 1 else f"{{ {' '.join(map(simple, tests))} }}"


def print_actions(actions: Sequence[Action]) -> list[str]:
    lines = []
    for subject, group in groupby(actions, lambda it: it.subject if isinstance(it, Make) else None):
        texts = [_make(it) if isinstance(it, Make) else _expression(it) for it in group]
        lines += [f"({subject.name} {' '.join(texts)})"] if subject else texts
    return lines


def _make(make: Make) -> str:
    words = ["^" + _expression(make.attribute), _expression(make.value)]
    if make.mark != "+" or make.attribute == OPERATOR:
        words.append(make.mark)
    if make.referent is not None:
        words.append(_expression(make.referent))
    return " ".join(words)


def _expression(expression: Expression) -> str:
    if isinstance(expression, Call):
        name = expression.name if expression.name in _SIGNS else spell(expression.name)
        return f"({' '.join([name, *map(_expression, expression.arguments)])})"
    if isinstance(expression, Constant):
        return spell(expression.value)
    assert isinstance(expression, Variable), "a shape is filled before it is printed"
    return expression.name
