"""All that decides how a draft is written, so that drafts alike in that are written only once."""

from __future__ import annotations

from functools import lru_cache
from typing import Final, final

from soarlike.language.rules import Negation
from soarlike.learn.chunking.draft import Absence, Draft, Fact, Part
from soarlike.match.ordering import variables_of
from soarlike.memory.elements import Identifier


@final
class Outline:
    """Numbers a draft's terms, and makes a blank of each constant that stands as a value."""

    def __init__(self, draft: Draft) -> None:
        self.terms: Final[list[Part]] = []
        self._key: Final[list[object]] = [len(draft.conditions), len(draft.actions)]
        for fact in draft.conditions:
            self._fact(fact)
        for fact in draft.actions:
            number = fact.referent
            if len(draft.actions) == 1 and fact.mark == "=" and number is not None:
                fact.referent = _blanked(number) if number.symbol.is_number() else number
            self._fact(fact)
        for absence in draft.absences:
            self._absence(absence)

    def key(self) -> tuple[object, ...]:
        return tuple(self._key)

    def constants(self) -> tuple[object, ...]:
        return tuple([term.symbol for term in self.terms if term.is_blank])

    def _fact(self, fact: Fact) -> None:
        fact.value = _blanked(fact.value)
        self._term(fact.subject)
        self._term(fact.attribute)
        self._term(fact.value)
        if fact.referent is not None:
            self._term(fact.referent)
        self._key.append(fact.mark)

    def _term(self, term: Part) -> None:
        key, symbol = self._key, term.symbol
        if term.index >= 0:
            key.append(term.index)
            return
        term.index = len(self.terms)
        self.terms.append(term)
        if term.is_variable:
            is_identifier = isinstance(symbol, Identifier)
            key.append(symbol.value if is_identifier else "constant")
            key.append("state" if isinstance(symbol, Identifier) and symbol.is_state else "other")
            for relation, operands in term.tests:
                self._list(relation, operands)
        elif term.function:
            self._list(term.function, term.arguments)
        else:
            key.append(None if term.is_blank else symbol)

    def _list(self, head: str, terms: list[Part]) -> None:
        self._key.append((head, len(terms)))
        for term in terms:
            self._term(term)

    def _absence(self, absence: Absence) -> None:
        self._key.append(absence.negation)
        for name in _names_in(absence.negation):
            term = absence.terms.get(name)
            if term is None or not term.is_variable:
                self._key.append(None if term is None else term.symbol)
            else:
                self._key.append(term.index if term.is_bound else -1)


def _blanked(term: Part) -> Part:
    if term.is_variable or term.function:
        return term
    blank = Part(term.symbol, False)
    blank.is_blank = True
    return blank


@lru_cache(maxsize=4096)
def _names_in(negation: Negation) -> list[str]:
    return sorted([it.name for it in variables_of(negation)])
