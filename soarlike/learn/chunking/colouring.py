"""Ranks the terms of a draft by the part that each plays in it, and by nothing else."""

from __future__ import annotations

from soarlike.learn.chunking.draft import Draft, Fact, Part


def fact_key(fact: Fact) -> tuple[int, int, int, str, int]:
    referent = -1 if fact.referent is None else fact.referent.colour
    return fact.attribute.colour, fact.value.colour, fact.subject.colour, fact.mark, referent


def test_key(test: tuple[str, list[Part]]) -> tuple[str, list[int]]:
    return test[0], sorted([it.colour for it in test[1]])


def colour(draft: Draft) -> None:
    """Colour refinement: terms end with one colour only if no fact tells them apart."""
    facts = [*draft.conditions, *draft.actions]
    terms = list(dict.fromkeys([term for fact in facts for term in fact.terms()]))
    known = set(terms)
    for term in terms:
        for other in [*term.arguments, *[it for _, operands in term.tests for it in operands]]:
            if other not in known:
                known.add(other)
                terms.append(other)
    looks = [_look(term) for term in terms]
    ranks = {look: rank for rank, look in enumerate(sorted(set(looks)))}
    for term, look in zip(terms, looks, strict=True):
        term.colour = ranks[look]
    count = len(ranks)
    while count < len(terms):
        roles: dict[Part, list[tuple[int, tuple[int, int, int, str, int]]]] = {}
        for index, fact in enumerate(facts):
            key = fact_key(fact)
            for position, term in enumerate(fact.terms(), 4 * (index >= len(draft.conditions))):
                if term.is_variable:
                    roles.setdefault(term, []).append((position, key))
        keys = [
            (
                term.colour,
                tuple(sorted(roles.get(term, []))),
                tuple([it.colour for it in term.arguments]),
                repr(sorted([test_key(it) for it in term.tests])) if term.tests else "",
            )
            for term in terms
        ]
        finer = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        if len(finer) == count:
            return
        count = len(finer)
        for term, refined in zip(terms, keys, strict=True):
            term.colour = finer[refined]


def _look(term: Part) -> str:
    if term.is_variable:
        return "~"
    return f"}}{term.function}" if term.function else f"{term.symbol.kind}{term.symbol.value!r}"
