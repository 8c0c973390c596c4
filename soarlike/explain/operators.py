"""Finds the rules that propose an operator, and those that apply it."""

from __future__ import annotations

from soarlike.decide.goals import name_of
from soarlike.kernel.cycle import Kernel
from soarlike.language.rules import OPERATOR, Constant, Element, Expression, Make, Rule, equated
from soarlike.match.lists import children_of, tokens_on
from soarlike.match.production import I_SUPPORT, Production
from soarlike.memory.preferences import FIRED, Preference

_NAME = Constant("name")


def proposed_names(rule: Rule) -> list[Expression]:
    """For each operator that a rule proposes, what its ^name is, or else the operator itself."""
    makes = [it for it in rule.actions if isinstance(it, Make)]
    names = {it.subject: it.value for it in makes if it.attribute == _NAME and it.mark == "+"}
    proposed = [it.value for it in makes if it.attribute == OPERATOR and it.mark in "+!"]
    return [next((name for o, name in names.items() if o == it), it) for it in proposed]


def proposers(kernel: Kernel, name: str | None) -> list[Production]:
    """The rules that propose an operator of this name, or else those that take it from memory."""
    rules = [it for it in kernel.rules.by_name.values() if not it.plan.is_rl]
    names = {it: proposed_names(it.rule()) for it in rules}
    if name is None:
        return [it for it in rules if names[it]]
    return [it for it in rules if Constant(name) in names[it]] or [
        it for it in rules if any(not isinstance(each, Constant) for each in names[it])
    ]


def known_names(kernel: Kernel) -> list[str]:
    """The operators' names that proposals spell out."""
    rules = proposers(kernel, None)
    names = (it for rule in rules for it in proposed_names(rule.rule()))
    return list(dict.fromkeys(str(it.value) for it in names if isinstance(it, Constant)))


def appliers(kernel: Kernel, selection: Preference) -> dict[Production, bool]:
    """The rules that apply the selected operator, each with whether a firing of it stands.

    Where no rule names it, those that name no operator are taken to be meant for it.
    """
    name = Constant(name_of(selection.value))
    rules = [it for it in kernel.rules.by_name.values() if it.plan.support != I_SUPPORT]
    names = {it: _names_applied(it.rule()) for it in rules}
    named = [it for it in rules if name in (names[it] or ())]
    found = dict.fromkeys(named or [it for it in rules if names[it] == []], False)
    tokens = [] if selection.wme is None else tokens_on(selection.wme)
    for token in tokens:
        match = token.first_match
        while match is not None:
            if match.production is not None and match.o_supported and match.status == FIRED:
                found[match.production] = True
            match = match.next_match
        tokens += children_of(token)
    return found


def _names_applied(rule: Rule) -> list[Constant] | None:
    """The names that a rule asks of a selected operator, or None if it tests no such operator."""
    tested = [it for it in rule.conditions if isinstance(it, Element)]
    selected = [
        term
        for it in tested
        if OPERATOR in equated(it.attribute) and not it.acceptable
        for term in equated(it.value)
    ]
    names = [
        term
        for it in tested
        if it.subject in selected and _NAME in equated(it.attribute)
        for test in it.value
        for term in test.operands
        if isinstance(term, Constant)
    ]
    return names if selected else None
