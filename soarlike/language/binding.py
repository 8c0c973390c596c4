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
            if _needs(action) - known:
                blocked.append(action)
                continue
            ordered.append(action)
            if isinstance(action, Make):
                known.update(it for it in action.expressions if isinstance(it, Variable))
        if len(blocked) == len(waiting):
            missing = min(_needs(blocked[0]) - known, key=lambda variable: variable.name)
            near = did_you_mean(missing.name, sorted(variable.name for variable in known))
            hint = "Bind it in a condition that is not negated, or link it to the state"
            raise _unbound(missing, f"{hint}, as in (<s> ^thing {missing.name}). {near}")
        waiting = blocked
    return ordered


def _needs(action: Action) -> set[Variable]:
    calls: list[Expression] = [action] if isinstance(action, Call) else list(action.expressions)
    needs = {
        part
        for call in calls
        if isinstance(call, Call)
        for part in parts(call)
        if isinstance(part, Variable)
    }
    return needs | {action.subject} if isinstance(action, Make) else needs


def _unbound(variable: Variable, hint: str) -> RuleError:
    place = variable.token.place if variable.token else None
    return RuleError(f"nothing binds {variable.name}", place, hint)
