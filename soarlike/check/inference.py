"""Fires every rule on sets of symbols, until no rule can add anything more to the graph.

A rule that cannot match is then fired all the same, starting with those that wait for no other
such rule. So one mistake is found once, and not again in every rule that depends on it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from soarlike.check.findings import Finding
from soarlike.check.graph import Graph
from soarlike.check.matching import Gap, Triple, excuse, match
from soarlike.check.patterns import Link, Pattern, Scope
from soarlike.check.reading import WrittenRule
from soarlike.check.symbols import ANYWHERE, EVERYTHING, NUMBER, TEXT, UNKNOWN, members
from soarlike.kernel.functions import arithmetic, chance, navigation
from soarlike.kernel.functions.registry import FUNCTIONS
from soarlike.language.rules import Call, Constant, Expression, Make, Variable

_NUMERIC = {*arithmetic.FUNCTIONS, *chance.FUNCTIONS, *navigation.FUNCTIONS, "strlen", "size", "dc"}
_NUMERIC -= {"select-point-closest-to-vector"}
_UNFORESEEN = ("exec", "from-st-xml", "@")
# Each round of forcing may fire most rules again. After so many rounds, or so many firings for each
# rule of a large agent, the rest are forced together.
_MOST_ROUNDS, _MOST_FIRINGS = 20, 4


class Firing:
    """All the ways in which one rule can fire. The architecture's own rules are not `written`."""

    def __init__(self, graph: Graph, pattern: Pattern, written: WrittenRule | None) -> None:
        self.graph = graph
        self.pattern = pattern
        self.written = written
        self.name = written.name if written else ""
        self.is_library = False
        self.bound = pattern.start
        self.asked: list[Triple] = []
        self.matches = False
        self.is_forced = False
        # For a forced rule, the tests that fail even with all the others forced.
        self.gaps: list[Gap] = []
        # A test that only rules which wait for this one could satisfy, and the first of those.
        self.circle: tuple[Gap, Firing] | None = None

    def fire(self) -> None:
        pattern = self.pattern
        self.bound, self.asked = list(pattern.start), []
        self.matches = match(self.graph, pattern.scope, self.bound, self.asked)
        self.gaps = self.find_gaps() if self.is_forced and not self.matches else []
        if self.matches or self.is_forced:
            for make in pattern.additions:
                for triple in self._added_by(make):
                    self.graph.add(*triple)

    def find_gaps(self) -> list[Gap]:
        self.bound = list(self.pattern.start)
        return excuse(self.graph, self.pattern.scope, self.bound, self.asked)

    def symbols(self, expression: Expression) -> int:
        """What an expression of an action can be."""
        if isinstance(expression, Variable):
            return self.bound[self.pattern.variables[expression.name]]
        if isinstance(expression, Constant):
            return self.graph.symbols.constant(expression.value)
        assert isinstance(expression, Call)
        if expression.name == "deep-copy":  # A copy has the same shape as its original.
            return self.symbols(expression.arguments[0])
        if expression.name == "ifeq":
            return self.symbols(expression.arguments[2]) | self.symbols(expression.arguments[3])
        if expression.name not in FUNCTIONS or expression.name in _UNFORESEEN:
            return UNKNOWN
        return NUMBER if expression.name in _NUMERIC else NUMBER | TEXT

    def triple(self, make: Make) -> Triple:
        subjects = self.symbols(make.subject)
        return (
            subjects & self.graph.symbols.identifiers if subjects else ANYWHERE,
            self.symbols(make.attribute),
            self.symbols(make.value) or UNKNOWN,
        )

    def _added_by(self, make: Make) -> Iterator[Triple]:
        """In a copy through a variable attribute, each attribute keeps its own values."""
        subjects, attributes, values = self.triple(make)
        if isinstance(make.attribute, Variable) and isinstance(make.value, Variable):
            pair = [self.pattern.variables[it.name] for it in (make.attribute, make.value)]
            for link in self.pattern.scope.links:
                if [link.attribute.variable, link.value.variable] == pair:
                    for name in members(attributes):
                        found = self.graph.follow(self.bound[link.subject], 1 << name, values)
                        yield subjects, 1 << name, found[2]
                    return
        yield subjects, attributes, values

    # What follows is for use once inference is over.

    @cached_property
    def negated(self) -> list[tuple[Scope, list[int], list[Gap]]]:
        """Each negation, nested ones too, with its variables and the tests that fail."""
        found = []
        waiting = [(it, self.bound) for it in self.pattern.scope.negations]
        for scope, outer in waiting:
            bound = list(outer)
            found.append((scope, bound, excuse(self.graph, scope, bound, [])))
            waiting += [(it, bound) for it in scope.negations]
        return found

    @cached_property
    def tests(self) -> list[tuple[Link, list[int]]]:
        """Every test, negated or not, with what the variables of its scope can be."""
        scopes = [(self.pattern.scope, self.bound), *(it[:2] for it in self.negated)]
        return [(link, bound) for scope, bound in scopes for link in scope.links]

    def finding(self, code: str, term: Expression | None, message: str, mend: str) -> Finding:
        """A finding at a term of this rule, or else at its name."""
        written = self.written
        assert written is not None
        place = written.place_of(term, self.pattern.rule) if term else written.name_place
        return Finding(code, place, message, mend, written.name)


def infer(graph: Graph, firings: list[Firing]) -> None:
    agenda = _Agenda(graph)
    agenda.settle(firings)
    blocked, rounds = [it for it in firings if it.written], 0
    enough = agenda.fired + _MOST_FIRINGS * max(len(blocked), 1000)
    while blocked := [it for it in blocked if not (it.matches or it.is_forced)]:
        rounds += 1
        is_cheap = rounds <= _MOST_ROUNDS and agenda.fired <= enough
        first = _first_causes(blocked) if is_cheap else blocked
        for firing in first:
            firing.is_forced = True
        agenda.settle(first)


class _Agenda:
    """Fires a rule again only when a new element falls within something that it asked."""

    def __init__(self, graph: Graph) -> None:
        self.fired = 0
        self._graph = graph
        self._by_attribute: dict[int, dict[Firing, list[Triple]]] = {}

    def settle(self, due: list[Firing]) -> None:
        while due:
            self._graph.news.clear()
            self.fired += len(due)
            for firing in due:
                firing.fire()
                self._watch(firing)
            due = list(dict.fromkeys(self._woken()))

    def _watch(self, firing: Firing) -> None:
        asked: dict[int, list[Triple]] = {}
        for triple in firing.asked:
            name = triple[1]
            is_one = name > TEXT and not name & name - 1
            asked.setdefault(name.bit_length() - 1 if is_one else EVERYTHING, []).append(triple)
        for key, triples in asked.items():
            self._by_attribute.setdefault(key, {})[firing] = triples

    def _woken(self) -> Iterator[Firing]:
        widen = self._graph.symbols.widen
        for name, (subjects, values) in self._graph.news.items():
            names, values = widen(1 << name), widen(values)
            subjects = EVERYTHING if subjects & ANYWHERE else subjects
            keys = list(self._by_attribute) if 1 << name <= TEXT else [name, EVERYTHING]
            for key in keys:
                for firing, triples in self._by_attribute.get(key, {}).items():
                    for asked in triples:
                        if asked[0] & subjects and asked[2] & values and asked[1] & names:
                            yield firing


def _first_causes(blocked: list[Firing]) -> list[Firing]:
    """The rules that lack something that no other blocked rule makes, or else one of a circle."""
    gaps = {it: it.find_gaps() for it in blocked}
    makers: dict[int, list[tuple[Firing, int]]] = {}
    for firing in blocked:
        for make in firing.pattern.additions:
            _, attributes, values = firing.triple(make)
            values = EVERYTHING if isinstance(make.value, Variable) else values
            for name in members(attributes) if attributes else [EVERYTHING]:
                makers.setdefault(name, []).append((firing, values))

    def supplier(gap: Gap) -> Firing | None:
        link = gap.link
        wanted = blocked[0].graph.symbols.widen(link.value.allowed)
        for name in members(max(link.attribute.allowed, 0)):
            for firing, values in makers.get(name, ()):
                if values & wanted:
                    return firing
        return None

    waits_for = {it: [supplier(gap) for gap in gaps[it]] for it in blocked}
    if first := [it for it in blocked if not (waits_for[it] and all(waits_for[it]))]:
        return first
    firing, met = blocked[0], set()
    while firing not in met:
        met.add(firing)
        firing = waits_for[firing][0] or firing
    firing.circle = gaps[firing][0], waits_for[firing][0] or firing
    return [firing]
