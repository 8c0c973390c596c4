"""A firing as chunking sees it: conditions with their variables, beside what they matched."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import final

from soarlike.language.rules import (
    Call,
    Constant,
    Element,
    Make,
    Negation,
    Test,
    Variable,
)
from soarlike.match.tokens import Gate, Token
from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import MARKS, Instantiation, Preference
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import reachable

Namer = Callable[[Symbol], Variable | Constant]


@final
class Basis:
    def __init__(self, name: str) -> None:
        self.name = name
        self.matches: list[tuple[Element, Wme]] = []
        self.negations: list[tuple[Negation, Gate]] = []
        # The variables that stand for a state, which no element test need bind.
        self.states: list[tuple[str, Symbol]] = []
        # What `deep-copy` read. Those elements count as tested.
        self.copied: list[Wme] = []
        # For a chunk or a justification, what the reasoning that it sums up was like.
        self.tested_quiescence = False
        self.tested_local_negation = False
        # The user's rule that it comes from, and through how many rounds of learning.
        self.ancestor = name
        self.generation = 0


def name_of(instantiation: Instantiation) -> str:
    if instantiation.basis is not None:
        return instantiation.basis.name
    return "the architecture" if instantiation.production is None else instantiation.production.name


def basis_of(instantiation: Instantiation) -> Basis:
    production, known = instantiation.production, instantiation.basis
    if known is not None and (known.matches or production is not None):
        return known
    if production is None:
        return _by_name(instantiation, known or Basis(name_of(instantiation)))
    basis = Basis(production.name)
    token: Token | None = instantiation.token
    for condition in reversed(production.plan.conditions):
        assert token is not None
        if isinstance(condition, Negation):
            token = token.parent
            assert isinstance(token, Gate)
            basis.negations.append((condition, token))
        elif token.wme is not None and isinstance(condition, Element):
            basis.matches.append((condition, token.wme))
        elif token.wme is not None:
            basis.states.append((condition.subject.name, token.wme.value))
        token = token.parent
    basis.matches.reverse()
    basis.negations.reverse()
    return basis


def own_name(symbol: Symbol) -> Variable | Constant:
    """An identifier as a variable of its own name, and a constant as itself."""
    return Variable(symbol.text()) if isinstance(symbol, Identifier) else Constant(symbol.value)


def element_for(wme: Wme, name: Namer) -> Element:
    subject = name(wme.identifier)
    assert isinstance(subject, Variable)
    attribute, value = Test("=", (name(wme.attribute),)), Test("=", (name(wme.value),))
    return Element(subject, (), (attribute,), (value,), wme.slot.holds_proposals)


def action_for(preference: Preference, name: Namer) -> Make:
    subject = name(preference.identifier)
    assert isinstance(subject, Variable)
    referent = None if preference.referent is None else name(preference.referent)
    attribute, value = name(preference.attribute), name(preference.value)
    return Make(subject, attribute, value, MARKS[preference.kind], referent)


def _by_name(instantiation: Instantiation, basis: Basis) -> Basis:
    """What the architecture made has no variables, so each identifier stands for itself."""
    basis.matches = [(element_for(it, own_name), it) for it in instantiation.token.matched()]
    return basis


def note_copy(maker: Instantiation, link: Preference, original: Identifier) -> None:
    """Count a `deep-copy` as a condition for each element that it read, and an action for each."""
    action = link.action
    call = None if action is None else action.value
    root = call.arguments[0] if isinstance(call, Call) else None
    if action is None or not isinstance(root, Variable):
        return
    link.action = replace(action, value=own_name(link.value))

    def name(symbol: Symbol) -> Variable | Constant:
        return root if symbol is original else own_name(symbol)

    maker.basis = basis = basis_of(maker)
    for identifier in reachable([original]):
        for wme in identifier.elements():
            basis.matches.append((element_for(wme, name), wme))
            basis.copied.append(wme)
