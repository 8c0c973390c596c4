"""Writes a draft as a rule, in an order and with names that depend only on what it says.

So two chunks that differ in no more than that come out equal, and the second is seen to be a
duplicate, whatever the order of the firings behind each.
"""

from __future__ import annotations

from typing import final

from soarlike.language.rules import (
    Action,
    Call,
    Condition,
    Constant,
    Element,
    Expression,
    IsState,
    Make,
    Negation,
    Rule,
    Term,
    Test,
    Variable,
    elements,
    equated,
)
from soarlike.learn.chunking.basis import Basis
from soarlike.learn.chunking.draft import Absence, Draft, Fact, Part
from soarlike.learn.chunking.repair import is_state
from soarlike.memory.elements import Identifier


@final
class Writer:
    def __init__(self, draft: Draft, basis: Basis) -> None:
        """Write the rule, and fill in `basis` with what its conditions matched."""
        self.makes: dict[Fact, Make] = {}
        # The conditions, each with the rule that it comes from.
        self.origins: list[tuple[Condition, str]] = []
        self.bindings: dict[str, Part] = {}
        self._basis = basis
        self._counts: dict[str, int] = {}
        self._constrained: set[Part] = set()
        _colour(draft)
        self._write_conditions(draft)
        self._write_negations(draft.absences)
        subjects = [fact.subject for fact in draft.actions]
        subjects.sort(key=lambda it: (not it.is_bound, it.number, it.colour))
        for fact in _depth_first(draft.actions, subjects):
            referent = None if fact.referent is None else self._expression(fact.referent)
            attribute, value = self._expression(fact.attribute), self._expression(fact.value)
            subject = self._variable(fact.subject)
            self.makes[fact] = Make(subject, attribute, value, fact.mark, referent)
        actions: tuple[Action, ...] = tuple(self.makes.values())
        self.rule = Rule(tuple([it for it, _ in self.origins]), actions, (":chunk",))

    def _write_conditions(self, draft: Draft) -> None:
        led_to = {fact.value for fact in draft.conditions}
        subjects = [fact.subject for fact in draft.conditions]
        subjects.sort(key=lambda it: (not is_state(it), it in led_to, it.colour))
        has_root = is_state(subjects[0]) and subjects[0] not in led_to
        reached: set[Part] = set()
        for fact in _depth_first(draft.conditions, subjects):
            term = fact.subject
            if is_state(term) and term not in reached:
                self.origins.append((IsState(self._variable(term)), ""))
            reached.update([term, fact.value] if has_root else [term])
            subject, on_subject = self._variable(term), self._tests(term)[1:]
            attribute, value = self._tests(fact.attribute), self._tests(fact.value)
            element = Element(subject, on_subject, attribute, value, fact.mark == "+")
            self.origins.append((element, fact.origin))
            assert fact.wme is not None
            self._basis.matches.append((element, fact.wme))
        for fact in draft.conditions:
            self.bindings.update({it.name: it for it in fact.terms() if it.is_variable})

    def _write_negations(self, absences: list[Absence]) -> None:
        distinct: dict[str, Absence] = {}
        for absence in absences:
            distinct.setdefault(repr(self._negation(absence, "")), absence)
        for number, key in enumerate(sorted(distinct), 1):
            absence = distinct[key]
            negation = self._negation(absence, str(number))
            self.origins.append((negation, absence.origin))
            self._basis.negations.append((negation, absence.gate))

    def _negation(self, absence: Absence, tag: str) -> Negation:
        """The negation in the chunk's terms, with this tag in the names of its own variables.

        With no tag, it has no names that could differ between equal chunks.
        """
        own: dict[str, Variable] = {}
        equal = {it for each in elements([absence.negation]) for it in equated(each.tests)}

        def term(it: Term) -> Term | None:
            if not isinstance(it, Variable):
                return it
            part = absence.terms.get(it.name)
            if part is not None and not part.is_variable:
                return Constant(part.symbol.value)
            if part is not None and part.is_bound:
                return self._variable(part) if tag else Variable(str(part.number))
            if part is not None and it not in equal:
                return None  # a comparison with something that the chunk knows nothing of
            return own.setdefault(it.name, Variable(f"<n{tag}*{len(own) + 1}>"))

        def tests(these: tuple[Test, ...]) -> tuple[Test, ...]:
            kept: list[Test] = []
            for test in these:
                operands = tuple([it for it in map(term, test.operands) if it is not None])
                if len(operands) == len(test.operands):
                    kept.append(Test(test.relation, operands))
            return tuple(kept)

        def condition(it: Condition) -> Condition:
            if isinstance(it, Negation):
                return Negation(tuple([condition(each) for each in it.conditions]))
            subject = term(it.subject)
            if not isinstance(subject, Variable):
                subject = own.setdefault(it.subject.name, Variable(f"<n{tag}*{len(own) + 1}>"))
            if isinstance(it, IsState):
                return IsState(subject)
            on_subject = tests(it.subject_tests)
            return Element(subject, on_subject, tests(it.attribute), tests(it.value), it.acceptable)

        return Negation(tuple([condition(it) for it in absence.negation.conditions]))

    def _tests(self, term: Part) -> tuple[Test, ...]:
        """A variable's constraints stand where it first appears."""
        tests = [Test("=", (self._term(term),))]
        if term.tests and term not in self._constrained:
            self._constrained.add(term)
            for relation, operands in sorted(term.tests, key=_test_key):
                ordered = sorted(operands, key=lambda it: it.colour)
                tests.append(Test(relation, tuple([self._term(it) for it in ordered])))
        return tuple(tests)

    def _expression(self, term: Part) -> Expression:
        if term.function:
            return Call(term.function, tuple([self._expression(it) for it in term.arguments]))
        return self._term(term)

    def _term(self, term: Part) -> Variable | Constant:
        return self._variable(term) if term.is_variable else Constant(term.symbol.value)

    def _variable(self, term: Part) -> Variable:
        if not term.name:
            letter = _letter(term)
            self._counts[letter] = self._counts.get(letter, 0) + 1
            term.name = f"<{letter}{self._counts[letter]}>"
            term.number = sum(self._counts.values())
        return Variable(term.name)


def _letter(term: Part) -> str:
    return str(term.symbol.value).lower() if isinstance(term.symbol, Identifier) else "c"


def _depth_first(facts: list[Fact], roots: list[Part]) -> list[Fact]:
    """The facts by subject, each subject after the one that leads to it."""
    by_subject: dict[Part, list[Fact]] = {}
    for fact in sorted(facts, key=_fact_key):
        by_subject.setdefault(fact.subject, []).append(fact)
    ordered: list[Fact] = []
    waiting = roots[::-1]
    while waiting:
        group = by_subject.pop(waiting.pop(), [])
        ordered += group
        for fact in reversed(group):
            waiting += [fact.value, fact.attribute]
    return ordered


def _fact_key(fact: Fact) -> tuple[int, int, int, str, int]:
    referent = -1 if fact.referent is None else fact.referent.colour
    return fact.attribute.colour, fact.value.colour, fact.subject.colour, fact.mark, referent


def _test_key(test: tuple[str, list[Part]]) -> tuple[str, list[int]]:
    return test[0], sorted([it.colour for it in test[1]])


def _colour(draft: Draft) -> None:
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
            key = _fact_key(fact)
            for position, term in enumerate(fact.terms(), 4 * (index >= len(draft.conditions))):
                if term.is_variable:
                    roles.setdefault(term, []).append((position, key))
        keys = [
            (
                term.colour,
                tuple(sorted(roles.get(term, []))),
                tuple([it.colour for it in term.arguments]),
                repr(sorted([_test_key(it) for it in term.tests])) if term.tests else "",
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
