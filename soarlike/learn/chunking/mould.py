"""A chunk's shape, kept so that it can be filled from any draft of the same outline."""

from __future__ import annotations

from typing import final

from soarlike.language.lexer import Value
from soarlike.language.rules import Condition, Element, Make, Negation, Rule
from soarlike.language.shapes import Shape
from soarlike.learn.chunking.basis import Basis
from soarlike.learn.chunking.draft import Draft, Part


@final
class Mould:
    """A rule with blanks, and which fact or term of a draft each of its parts stands for."""

    def __init__(self) -> None:
        self.rule = Rule((), ())
        self.shape: Shape | None = None
        # Whether it serves every draft of its outline, whatever fills the blanks.
        self.is_general = True
        # The conditions in order, each with the index of its fact or absence, or else -1.
        self.conditions: list[tuple[Condition, int]] = []
        # The negations with their own variables named as they were, and their absences.
        self.negations: list[tuple[Negation, int]] = []
        self.makes: list[Make] = []
        self.names: list[str] = []
        self.blanks: list[int] = []

    def fill(self, draft: Draft, terms: list[Part], basis: Basis) -> list[Value]:
        """Name a draft's terms, and tell `basis` what it matched. Returns the blanks' values."""
        for index, term in enumerate(terms):
            term.name = self.names[index]
        for condition, index in self.conditions:
            if isinstance(condition, Element):
                wme = draft.conditions[index].wme
                assert wme is not None
                basis.matches.append((condition, wme))
        for negation, index in self.negations:
            basis.negations.append((negation, draft.absences[index].gate))
        return [terms[index].symbol.value for index in self.blanks]

    def origins(self, draft: Draft) -> list[str]:
        """For each condition, the rule that it comes from."""
        origins: list[str] = []
        for condition, index in self.conditions:
            if isinstance(condition, Negation):
                origins.append(draft.absences[index].origin)
            else:
                origins.append("" if index < 0 else draft.conditions[index].origin)
        return origins
