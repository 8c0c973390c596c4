"""The result of a check: the findings, the rules, and the shape of working memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.reading import WrittenRule
from soarlike.check.symbols import EVERYTHING, STATES
from soarlike.collector import seldom_collecting
from soarlike.language.lexer import Value, spell

# A path of attributes from a state. None stands for any attribute.
Steps = Sequence[Value | None]


class Report:
    """The `findings` of a check, in the order of the files, and what it has inferred of memory.

    `steps` is a path of attributes from a state, in which `None` stands for any attribute.
    """

    def __init__(self, analysis: Analysis, find: Callable[[], list[Finding]]) -> None:
        self.rules: list[WrittenRule] = list(analysis.program.rules.values())
        # The resolved path of every file that was read, the first one first.
        self.files: list[Path] = list(analysis.program.sources)
        self._analysis = analysis
        self._find = find

    @cached_property
    def findings(self) -> list[Finding]:
        """What is wrong. It is worked out when first asked for, since completion never asks."""
        with seldom_collecting():
            return self._find()

    def attributes(self, rule: str | None, steps: Steps) -> list[str]:
        """The attributes that can be on what a path leads to, spelt as in a rule.

        With the name of a rule, the path keeps to the objects that its conditions allow.
        """
        found = self._analysis.graph.attributes_on(self._reach(rule, steps, True))
        return [spell(it) for it in self._analysis.symbols.values(found)]

    def values(self, rule: str | None, steps: Steps) -> list[str]:
        """The constants that can be at the end of a path, spelt as in a rule."""
        return [spell(it) for it in self._analysis.symbols.values(self._reach(rule, steps, False))]

    def makers(self, steps: Steps) -> list[WrittenRule]:
        """The rules that can make the last element of a path. Each has a `name` and a `place`."""
        if not steps:
            return []
        subjects, attributes = self._reach(None, steps[:-1], False), self._step(steps[-1])
        return [
            firing.written
            for firing in self._analysis.firings
            if firing.written
            and any(
                made[0] & subjects and made[1] & attributes
                for made in map(firing.triple, firing.pattern.additions)
            )
        ]

    def _step(self, step: Value | None) -> int:
        return EVERYTHING if step is None else self._analysis.symbols.constant(step)

    def _reach(self, rule: str | None, steps: Steps, narrows_last: bool) -> int:
        analysis = self._analysis
        firing = next((it for it in analysis.firings if it.name == rule), None)
        # The rule's variables that the path has led to.
        variables = firing.pattern.scope.states[:1] if firing else []
        here = firing.bound[variables[0]] if firing and variables else STATES
        for number, step in enumerate(steps, 1):
            here = analysis.graph.follow(here, self._step(step), EVERYTHING)[2]
            if firing and (narrows_last or number < len(steps) - 1):
                variables = [
                    link.value.variable
                    for link in firing.pattern.scope.links
                    if link.subject in variables and link.attribute.only == step
                ]
                allowed = 0
                for variable in variables:
                    allowed |= firing.bound[variable]
                here = here & allowed or here
        return here
