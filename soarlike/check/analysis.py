"""An agent's rules with what inference found out about them, which is what every check reads."""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from soarlike.check.architecture import WorldShape
from soarlike.check.graph import Graph
from soarlike.check.inference import Firing
from soarlike.check.loading import Program
from soarlike.check.symbols import OUTPUT_LINK, STATES, TOP
from soarlike.language.lexer import spell
from soarlike.language.rules import OPERATOR


class Analysis:
    def __init__(
        self, program: Program, graph: Graph, firings: list[Firing], world: WorldShape | None
    ) -> None:
        self.program = program
        self.graph = graph
        self.symbols = graph.symbols
        self.firings = firings
        self.world = world
        self.hierarchy = program.session.kernel.hierarchy
        # Words that a finding has already named as one side of a misspelling.
        self.explained: set[str] = set()

    @cached_property
    def words(self) -> Counter[str]:
        """How often each text constant and each variable's name is written, in all the rules."""
        total: Counter[str] = Counter()
        for firing in self.firings:
            for word, count in firing.pattern.words.items():
                total[word] += count
        return total

    @cached_property
    def output(self) -> int:
        """The identifiers that the world can read."""
        return self.graph.below(OUTPUT_LINK, STATES)

    @cached_property
    def paths(self) -> list[tuple[list[str], int]]:
        """Paths of attributes from a state, shortest first, with what each is first to reach."""
        paths: list[tuple[list[str], int]] = [([], STATES)]
        met = STATES
        for path, here in paths:
            for name in self.symbols.words(self.graph.attributes_on(here)):
                if new := self.graph.values(here, name) & self.symbols.identifiers & ~met:
                    met |= new
                    paths.append(([*path, spell(name)], new))
        return paths

    @cached_property
    def enders(self) -> list[Firing]:
        """The rules that can end an operator's turn although its proposal stands."""
        return [it for it in self.firings if _ends(it)]


def _ends(firing: Firing) -> bool:
    pattern = firing.pattern
    if any(it.attribute == OPERATOR and it.mark in "-~!<>" for it in pattern.makes):
        return True
    is_below = any(not firing.bound[it] & TOP for it in pattern.scope.states)
    changed = {it.subject.name for it in pattern.makes if it.attribute != OPERATOR}
    returns = is_below and bool(changed - pattern.new)
    return returns or bool(pattern.calls & {"halt", "interrupt", "succeeded", "failed"})
