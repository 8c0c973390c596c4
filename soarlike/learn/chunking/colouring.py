"""Ranks the terms of a draft by the part that each plays in it, and by nothing else."""

from __future__ import annotations

from typing import Any

from soarlike.learn.chunking.draft import Draft, Fact, Part


def fact_key(fact: Fact) -> tuple[int, int, int, str, int]:
    referent = -1 if fact.referent is None else fact.referent.colour
    return fact.attribute.colour, fact.value.colour, fact.subject.colour, fact.mark, referent


def test_key(test: tuple[str, list[Part]]) -> tuple[str, list[int]]:
    return test[0], sorted([it.colour for it in test[1]])


def colour(draft: Draft, terms: list[Part]) -> bool:
    """Colour refinement: terms end with one colour only if no fact tells them apart.

    Blanks are taken to be alike unless that leaves a tie. Returns whether they were.
    """
    _recolour(terms, [(0, _look(term)) for term in terms])
    if _refine(draft, terms) or not any(term.is_blank for term in terms):
        return True
    _recolour(terms, [(it.colour, _spelling(it) if it.is_blank else "") for it in terms])
    _refine(draft, terms)
    return False


def _refine(draft: Draft, terms: list[Part]) -> bool:
    """Split colours until that changes nothing. Returns whether each term has its own."""
    facts = [*draft.conditions, *draft.actions]
    count = len({term.colour for term in terms})
    while count < len(terms):
        roles: list[list[tuple[int, tuple[int, int, int, str, int]]]] = [[] for _ in terms]
        for index, fact in enumerate(facts):
            key = fact_key(fact)
            for position, term in enumerate(fact.terms(), 4 * (index >= len(draft.conditions))):
                if term.is_variable or term.is_blank:
                    roles[term.index].append((position, key))
        keys = [
            (
                term.colour,
                tuple(sorted(roles[term.index])),
                tuple([it.colour for it in term.arguments]),
                repr(sorted([test_key(it) for it in term.tests])) if term.tests else "",
            )
            for term in terms
        ]
        before, count = count, _recolour(terms, keys)
        if count == before:
            return False
    return True


def _recolour(terms: list[Part], keys: list[Any]) -> int:
    """Colour terms by the ranks of their keys. Returns the number of colours."""
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    for index, term in enumerate(terms):
        term.colour = ranks[keys[index]]
    return len(ranks)


def _look(term: Part) -> str:
    if term.is_variable or term.is_blank:
        return "~" if term.is_variable else "#"
    return f"}}{term.function}" if term.function else _spelling(term)


def _spelling(term: Part) -> str:
    return f"{term.symbol.kind}{term.symbol.value!r}"
