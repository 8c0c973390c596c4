"""A match as the elements of a rule's conditions in their written order, and back.

That order does not depend on how the rule is joined, so it holds for any version of the matcher.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from soarlike.kernel.cycle import Kernel
from soarlike.language.rules import (
    Condition,
    Element,
    IsState,
    Negation,
    Rule,
    Variable,
)
from soarlike.match.lists import children_of
from soarlike.match.network import Node
from soarlike.match.ordering import IsIdentifier
from soarlike.match.production import Plan
from soarlike.match.tokens import Gate, Token
from soarlike.memory.elements import Slot, Wme
from soarlike.memory.preferences import Instantiation
from soarlike.memory.symbols import Symbol


def live(kernel: Kernel) -> Iterator[Instantiation]:
    """Every match that the network has now."""
    tokens = [kernel.rete.top]
    while tokens:
        token = tokens.pop()
        match = token.first_match
        while match is not None:
            yield match
            match = match.next_match
        tokens += children_of(token)


def as_written(plan: Plan, last: Token) -> list[Wme | None]:
    """An element for each condition, or None for a negation."""
    found: dict[int, Wme | None] = {}
    token = last
    for condition in reversed(plan.conditions):
        found[id(condition)] = token.wme
        token = token.ancestor(2 if isinstance(condition, Negation) else 1)
    return [found[id(it)] for it in plan.shape.rule.conditions]


def chain(kernel: Kernel, plan: Plan, written: Sequence[Wme | None]) -> Token:
    """The tokens of a match that the network no longer has."""
    conditions = plan.shape.rule.conditions
    wmes = {id(it): wme for it, wme in zip(conditions, written, strict=True)}
    nowhere = Node()
    token = Token(None, None, nowhere)
    for condition, step in zip(plan.conditions, plan.steps, strict=True):
        wme = wmes.get(id(condition))
        if step.negated is not None:
            token = Gate(token, step.negated, step, None)
        elif isinstance(condition, IsIdentifier):
            wme = _listing(kernel, _subject(condition.subject, conditions, written))
        token = Token(token, wme, nowhere)
    return token


def _subject(
    variable: Variable, conditions: Sequence[Condition], written: Sequence[Wme | None]
) -> Symbol:
    return next(
        wme.identifier
        for condition, wme in zip(conditions, written, strict=True)
        if wme is not None and isinstance(condition, Element) and condition.subject == variable
    )


def _listing(kernel: Kernel, symbol: Symbol) -> Wme:
    root, key = kernel.memory.root, kernel.memory.state_key
    return Wme(Slot(root, key), key, symbol)


def bindings(gate: Gate) -> dict[str, Symbol]:
    """The values that a negation's variables had from the conditions before it."""
    assert gate.parent is not None
    return {name: location.read(gate.parent) for name, location in gate.step.bound.items()}


def gate_for(kernel: Kernel, negation: Negation, values: dict[str, Symbol]) -> Gate:
    """A gate for a negation by itself. A stand-in for a condition binds each of its variables."""
    binders = [IsState(Variable(name)) for name in values]
    plan = kernel.rules.plan_for(kernel.rules.reader.shape(Rule((*binders, negation), ())))
    gate = chain(kernel, plan, [*(_listing(kernel, it) for it in values.values()), None]).parent
    assert isinstance(gate, Gate)
    return gate
