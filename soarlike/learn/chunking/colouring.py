"""Ranks the terms of a draft by the part that each plays in it, and by nothing else."""

from __future__ import annotations

from typing import Any, Final

from soarlike.learn.chunking.draft import Draft, Fact, Part

_PRIME: Final = 1_000_000_007


def fact_key(fact: Fact) -> tuple[int, int, int, str, int]:
    referent = -1 if fact.referent is None else fact.referent.colour
    return fact.attribute.colour, fact.value.colour, fact.subject.colour, fact.mark, referent


def test_key(test: tuple[str, list[Part]]) -> tuple[str, list[int]]:
    return test[0], sorted([it.colour for it in test[1]])


def colour(draft: Draft, terms: list[Part]) -> bool:
    """Colour refinement: terms end with one colour only if no fact tells them apart.

    Blanks are taken to be alike unless that leaves a tie. Returns whether they were.
    """
    _recolour(terms, [_look(term) for term in terms])
    if _refine(draft, terms) or not any(term.is_blank for term in terms):
        return True
    _recolour(terms, [(it.colour, _spelling(it) if it.is_blank else "") for it in terms])
    _refine(draft, terms)
    return False


def _refine(draft: Draft, terms: list[Part]) -> bool:
    """Split colours until that changes nothing. Returns whether each term has its own.

    A term's roles are summed as hashes. Two sums that happen to be equal only leave a tie.
    """
    count = len({term.colour for term in terms})
    while count < len(terms):
        for term in terms:
            term.roles = _hash(term.colour, term.arguments)
            for relation, operands in term.tests:
                term.roles += _mix(_number(relation), sum([_mix(1, it.colour) for it in operands]))
        _add_roles(draft.conditions, 1)
        _add_roles(draft.actions, 2)
        for term in terms:
            term.colour += term.roles % _PRIME - term.colour % _PRIME
        before, count = count, len({term.colour for term in terms})
        if count <= before:
            return False
    return True


def _add_roles(facts: list[Fact], side: int) -> None:
    for fact in facts:
        terms = fact.terms()
        role = _hash(_mix(side, _number(fact.mark)), terms)
        for position, term in enumerate(terms):
            term.roles += _mix(role, position)


def _hash(start: int, terms: list[Part]) -> int:
    for term in terms:
        start = _mix(start, term.colour)
    return start


def _mix(one: int, other: int) -> int:
    mixed = (one * 48_271 + other + 12_345) % _PRIME
    return mixed * mixed % _PRIME


def _number(mark: str) -> int:
    """Python's hash of a text differs from one process to the next."""
    number = 0
    for character in mark:
        number = number * 128 + ord(character)
    return number


def _recolour(terms: list[Part], keys: list[Any]) -> None:
    """Colour terms by the ranks of their keys.

    A colour's quotient by the prime keeps that order. Its remainder is what is hashed and refined.
    """
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    for index, term in enumerate(terms):
        term.colour = ranks[keys[index]] * (_PRIME + 1)


def _look(term: Part) -> str:
    if term.is_variable or term.is_blank:
        return "~" if term.is_variable else "#"
    return f"}}{term.function}" if term.function else _spelling(term)


def _spelling(term: Part) -> str:
    return f"{term.symbol.kind}{term.symbol.value!r}"
