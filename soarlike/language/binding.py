"""Checks that every variable of a rule gets a value before it is needed."""

from __future__ import annotations

from collections.abc import Sequence

from soarlike.errors import RuleError, did_you_mean
from soarlike.language.rules import (
    Action,
    Call,
    Condition,
    Element,
    Expression,
    Make,
    Negation,
    Rule,
    Variable,
    bound_by,
    parts,
)


def check_bindings(rule: Rule) -> None:
    _check_comparisons(rule.conditions, set())
    order_actions(rule)


def _check_comparisons(conditions: Sequence[Condition], outer: set[Variable]) -> None:
    bound = outer | bound_by(conditions)
    for condition in conditions:
        if isinstance(condition, Negation):
            _check_comparisons(condition.conditions, bound)
        elif isinstance(condition, Element):
            for test in condition.tests:
                for term in test.operands:
                    if isinstance(term, Variable) and term not in bound:
                        example = f"(<s> ^{term.name[1:-1]} {term.name})"
                        hint = "A comparison needs a value. Bind it in another condition"
                        raise _unbound(term, f"{hint}, as in {example}.")


def order_actions(rule: Rule) -> list[Action]:
    """The actions as written, except that each comes after those that create what it uses."""
    known = bound_by(rule.conditions)
    ordered: list[Action] = []
    waiting = list(rule.actions)
    while waiting:
        blocked: list[Action] = []
        for action in waiting:
            if _missing(action, known):
                blocked.append(action)
                continue
            ordered.append(action)
            if isinstance(action, Make):
                for expression in action.expressions:
                    if isinstance(expression, Variable):
                        known.add(expression)
        if len(blocked) == len(waiting):
            missing = min(_missing(blocked[0], known), key=_name)
            near = did_you_mean(missing.name, sorted(map(_name, known)))
            hint = "Bind it in a condition that is not negated, or link it to the state"
            raise _unbound(missing, f"{hint}, as in (<s> ^thing {missing.name}). {near}")
        waiting = blocked
    return ordered


def _missing(action: Action, known: set[Variable]) -> list[Variable]:
    """The unknown variables among those that it cannot create: its subject and calls' arguments."""
    needs: list[Expression] = parts(action) if isinstance(action, Call) else [action.subject]
    if isinstance(action, Make):
        for expression in action.expressions:
            if isinstance(expression, Call):
                needs += parts(expression)
    return [it for it in needs if isinstance(it, Variable) and it not in known]


def _name(variable: Variable) -> str:
    return variable.name


def _unbound(variable: Variable, hint: str) -> RuleError:
    place = variable.token.place if variable.token else None
    return RuleError(f"nothing binds {variable.name}", place, hint)
