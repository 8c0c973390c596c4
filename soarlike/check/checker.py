"""Loads an agent's files, infers the shape of its working memory, and runs every check."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from soarlike.check import architecture, conditions, learning, missing, operators, slips, ties
from soarlike.check.analysis import Analysis
from soarlike.check.architecture import WorldShape
from soarlike.check.findings import Finding
from soarlike.check.graph import Graph
from soarlike.check.inference import Firing, infer
from soarlike.check.loading import Program
from soarlike.check.patterns import Pattern
from soarlike.check.reading import Shelf, WrittenRule
from soarlike.check.report import Report
from soarlike.check.silencing import Comments
from soarlike.check.symbols import ANYWHERE, UNKNOWN, Symbols
from soarlike.collector import seldom_collecting
from soarlike.commands.consulting import OWN_WORLD
from soarlike.errors import Place, SoarlikeError, Source
from soarlike.language.script import Word
from soarlike.language.shapes import Definition, Shape

Check = Callable[[Analysis], Iterable[Finding]]

# Each check is left out when what it needs is missing, since it would blame the wrong rules.
_ON_ANY_RULES: list[Check] = [conditions.contradictions, conditions.joins, slips.variables]
_ON_ALL_FILES: list[Check] = [missing.never_made]
_ON_ALL_RULES: list[Check] = [
    slips.never_tested,
    operators.operators,
    ties.ties,
    learning.learning,
    learning.unread_rewards,
    learning.persistent_rewards,
    learning.goals,
    learning.parts,
]

_ALL_OF_A_SHAPE = 50
_STALE_PATTERNS = 5000


class Checker:
    """Keeps parsed rules from one check to the next.

    `find_world` describes a world by its name. Without it a named world's input may be anything.
    """

    def __init__(self, find_world: Callable[[str], WorldShape] | None = None) -> None:
        self._find_world = find_world
        self._forget()

    def _forget(self) -> None:
        self._shelf = Shelf()
        self._symbols = Symbols()
        self._patterns: dict[Definition, Pattern] = {}

    @seldom_collecting()
    def check(
        self,
        path: str | os.PathLike[str],
        *,
        texts: Mapping[Path, str] | None = None,
        world: str | WorldShape | None = None,
    ) -> Report:
        """Check a file or a bundled agent. `texts` stand in for the files at resolved paths."""
        program = Program(self._shelf, texts or {})
        program.load(os.fspath(path))
        sources = [*program.sources.values(), *program.translations]
        comments = {it.name: Comments(it) for it in sources}
        analysis = self._analyse(program, self._world(program, world), comments)
        if len(self._patterns) > 2 * len(analysis.firings) + _STALE_PATTERNS:
            self._forget()
        return Report(analysis, partial(_findings, analysis, comments))

    def _world(self, program: Program, world: str | WorldShape | None) -> WorldShape | None:
        place = program.world_place if world is None else None
        if isinstance(world, WorldShape):
            program.session.world = "given"
            return world
        name = program.session.world = world or program.session.world
        if name and name != OWN_WORLD and self._find_world:
            try:
                return self._find_world(name)
            except SoarlikeError as error:
                program.fail(error, place or Place(Source("<world>", name), 0, len(name)))
        return None

    def _analyse(
        self, program: Program, world: WorldShape | None, comments: dict[str, Comments]
    ) -> Analysis:
        graph, hierarchy = Graph(self._symbols), program.session.kernel.hierarchy
        architecture.provide(graph, hierarchy, world)
        for word in program.stray_words:
            graph.add(ANYWHERE, self._symbols.constant(word), UNKNOWN)
        firings = []
        for rule in _representatives(program.rules.values()):
            firing = Firing(graph, self._pattern(rule), rule)
            file = comments.get(rule.place.source.name)
            is_default = ":default" in firing.pattern.rule.flags
            firing.is_library = is_default or (file is not None and file.is_library)
            firings.append(firing)
        built_in = []
        for text in architecture.as_rules(program.session):
            rule = self._shelf.read(Word(Source("", text), 0, len(text), True), False)[0][0]
            built_in.append(Firing(graph, self._pattern(rule), None))
        infer(graph, firings + built_in)
        return Analysis(program, graph, firings, world)

    def _pattern(self, rule: WrittenRule) -> Pattern:
        it = rule.definition
        if it not in self._patterns:
            self._patterns[it] = Pattern(it.shape.fill(it.constants), self._symbols)
        return self._patterns[it]


def check(
    path: str | os.PathLike[str],
    *,
    texts: Mapping[Path, str] | None = None,
    world: str | WorldShape | None = None,
) -> Report:
    """Check once, as `Checker.check` does."""
    return Checker().check(path, texts=texts, world=world)


def _representatives(rules: Iterable[WrittenRule]) -> Iterator[WrittenRule]:
    """All the rules but most of a large table of RL rules, which add nothing to memory.

    Of those, enough are kept to have every constant of each condition.
    """
    counts: dict[Shape, int] = {}
    met: dict[Shape, set[object]] = {}
    for rule in rules:
        shape = rule.definition.shape
        if shape.gives_number:
            counts[shape] = counts.get(shape, 0) + 1
            seen = met.setdefault(shape, set())
            before = len(seen)
            seen.update(enumerate(rule.definition.constants[:-1]))
            if len(seen) == before and counts[shape] > _ALL_OF_A_SHAPE:
                continue
        yield rule


def _findings(analysis: Analysis, comments: dict[str, Comments]) -> list[Finding]:
    program = analysis.program
    checks = _ON_ANY_RULES + _ON_ALL_FILES * (not program.lacks_files)
    checks += _ON_ALL_RULES * (not (program.lacks_files or program.lacks_rules))
    findings = program.findings + [it for each in comments.values() for it in each.mistakes()]
    findings += [it for each in checks for it in each(analysis)]
    return _sifted(findings, program, comments)


def _sifted(
    findings: list[Finding], program: Program, comments: dict[str, Comments]
) -> list[Finding]:
    """In the order of the files, with one of a kind at each place, and without the silenced."""
    kept: dict[object, Finding] = {}
    for it in findings:
        place, rule = it.place, program.rules.get(it.rule or "")
        file = comments.get(place.source.name)
        extent = rule.place if rule and rule.place.source is place.source else place
        if it.severity == "error" or not (file and file.silence(it.code, extent)):
            reason = it.message.replace(it.rule or "", "")  # the same for all rules of a gp
            kept.setdefault((place.source.name, place.start, it.code, reason), it)
    order = {name: number for number, name in enumerate(comments)}
    return sorted(
        kept.values(),
        key=lambda it: (order.get(it.place.source.name, -1), it.place.line, it.place.column),
    )
