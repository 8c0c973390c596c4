"""What `explain` keeps of how a chunk came about. It holds nothing of working memory."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, final

from soarlike.language.lexer import Value
from soarlike.language.rules import (
    Action,
    Blank,
    Condition,
    Constant,
    Element,
    IsState,
    Negation,
    Rule,
    Test,
)
from soarlike.language.shapes import Shape
from soarlike.learn.chunking.draft import Draft
from soarlike.learn.chunking.identities import Analysis, Firing, Identity, Tested
from soarlike.settings import Settings, Switch


@final
class ConditionRecord:
    def __init__(self, element: Element, matched: str, is_ground: bool, maker: int) -> None:
        self.element = element
        self.matched = matched
        self.is_ground = is_ground
        # The number of the firing that made the element, or 0.
        self.maker = maker


@final
class FiringRecord:
    def __init__(self, number: int, rule: str) -> None:
        self.number = number
        self.rule = rule
        self.conditions: list[ConditionRecord] = []
        # Each with whether the chunk could keep it.
        self.negations: list[tuple[Negation, bool]] = []
        self.actions: list[Action] = []
        # For each variable: its value, its variable in the chunk or "", and whether it is literal.
        self.variables: dict[str, tuple[str, str, bool]] = {}


@final
class Record:
    """Every chunk has a summary. Only one that `explain` was asked to record has its firings."""

    def __init__(self, name: str, ancestor: str, generation: int, blanked: Rule) -> None:
        self.name = name
        self.ancestor = ancestor
        self.generation = generation
        self.blanked = blanked
        self.constants: list[Value] = []
        self.is_chunk = True
        self.decision = 0
        self.state = ""
        self.base = ""
        # For each condition, the rule that it comes from.
        self.origins: list[str] = []
        # How often each rule fired in the reasoning.
        self.rules: dict[str, int] = {}
        # The tests that conditions in the substate handed to the chunk, each with its rule.
        self.constraints: list[tuple[str, str]] = []
        self.tested_local_negation = False
        self.duplicates = 0
        self.firings: list[FiringRecord] = []

    def rule(self) -> Rule:
        return Shape(self.blanked).fill(self.constants)

    def conditions(self) -> list[tuple[Condition, str]]:
        """Those that test elements, each with its origin."""
        pairs = zip(self.rule().conditions, self.origins, strict=True)
        return [pair for pair in pairs if not isinstance(pair[0], IsState)]

    def summarize(self, analysis: Analysis, draft: Draft) -> None:
        self.tested_local_negation = draft.tested_local_negation
        for firing in analysis.firings:
            self.rules[firing.basis.name] = self.rules.get(firing.basis.name, 0) + 1
        for constraint in draft.inherited:
            left, *right = [
                _variable(it, draft) or it.symbol.spelling()
                for it in [constraint.left, *constraint.right]
            ]
            closer = [">>"] if constraint.relation == "<<" else []
            text = " ".join([left, constraint.relation, *right, *closer])
            self.constraints.append((text, constraint.source.origin))

    def detail(self, analysis: Analysis, draft: Draft) -> None:
        numbers = {firing: number for number, firing in enumerate(analysis.firings, 1)}
        for firing, number in numbers.items():
            record = FiringRecord(number, firing.basis.name)
            record.conditions = [_condition(it, numbers) for it in firing.tested]
            for negation, gate in firing.basis.negations:
                record.negations.append((negation, analysis.backtrace.is_grounded(gate)))
            production = firing.instantiation.production
            if production is not None:
                record.actions = list(production.rule().actions)
            for name, identity in {**firing.bound, **firing.created}.items():
                record.variables[name] = (
                    identity.symbol.spelling(),
                    _variable(identity, draft),
                    identity.root().is_literal,
                )
            self.firings.append(record)


@final
class Recording(Settings):
    """The settings of the `explain` command."""

    def __init__(self) -> None:
        super().__init__()
        self.all: Final = self.declare(Switch("all", False, "Keep the firings behind every chunk."))
        self.justifications: Final = self.declare(
            Switch("justifications", False, "Record justifications too, while chunking is on.")
        )
        self.only_chunk_identities: Final = self.declare(
            Switch("only-chunk-identities", True, "List only the identities in the chunk.")
        )
        # The rules whose chunks are recorded in any case.
        self.watched: dict[str, None] = {}
        # The chunk under discussion.
        self.focus: Record | None = None


def _condition(tested: Tested, numbers: dict[Firing, int]) -> ConditionRecord:
    maker = 0 if tested.maker is None else numbers.get(tested.maker, 0)
    matched = "(" + tested.wme.text().partition(" ")[2]
    constant = Test("=", (Constant(tested.wme.value.value),))
    value = [
        constant if any(isinstance(it, Blank) for it in test.operands) else test
        for test in tested.element.value
    ]
    return ConditionRecord(
        replace(tested.element, value=tuple(value)), matched, tested.is_ground, maker
    )


def _variable(identity: Identity, draft: Draft) -> str:
    term = draft.variables.get(identity.root())
    return "" if term is None else term.name
