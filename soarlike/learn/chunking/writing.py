"""Writes a draft as a shape, in an order and with names that depend only on what it says.

So two chunks that differ in no more than that come out equal, and the second is seen to be a
duplicate, whatever the order of the firings behind each.
"""

from __future__ import annotations

from functools import partial
from typing import final

from soarlike.language.rules import (
    Action,
    Blank,
    Call,
    Constant,
    Element,
    Expression,
    IsState,
    Make,
    Rule,
    Term,
    Test,
    Variable,
)
from soarlike.learn.chunking.colouring import colour, fact_key, test_key
from soarlike.learn.chunking.draft import Absence, Draft, Fact, Part
from soarlike.learn.chunking.mould import Mould
from soarlike.learn.chunking.negations import rewrite
from soarlike.learn.chunking.repair import is_state
from soarlike.memory.elements import Identifier


def write(draft: Draft, terms: list[Part], is_chunk: bool) -> Mould:
    """No justification is compared with another, so any order will do for one."""
    is_general = not is_chunk or colour(draft, terms)
    mould = _Writer().write(draft, terms)
    mould.is_general = is_general
    return mould


@final
class _Writer:
    def __init__(self) -> None:
        self._mould = Mould()
        self._counts: dict[str, int] = {}
        self._named = 0
        self._constrained: set[Part] = set()

    def write(self, draft: Draft, terms: list[Part]) -> Mould:
        mould = self._mould
        self._write_conditions(draft)
        self._write_negations(draft.absences)
        subjects = [fact.subject for fact in draft.actions]
        subjects.sort(key=lambda it: (not it.is_bound, it.number, it.colour))
        makes = {fact: self._make(fact) for fact in _depth_first(draft.actions, subjects)}
        mould.makes = [makes[fact] for fact in draft.actions]
        mould.names = [term.name for term in terms]
        actions: tuple[Action, ...] = tuple(makes.values())
        mould.rule = Rule(tuple([it for it, _ in mould.conditions]), actions, (":chunk",))
        return mould

    def _write_conditions(self, draft: Draft) -> None:
        led_to = {fact.value for fact in draft.conditions}
        subjects = [fact.subject for fact in draft.conditions]
        subjects.sort(key=lambda it: (not is_state(it), it in led_to, it.colour))
        has_root = is_state(subjects[0]) and subjects[0] not in led_to
        reached: set[Part] = set()
        indices = {fact: index for index, fact in enumerate(draft.conditions)}
        for fact in _depth_first(draft.conditions, subjects):
            term = fact.subject
            if is_state(term) and term not in reached:
                self._mould.conditions.append((IsState(self._variable(term)), -1))
            reached.update([term, fact.value] if has_root else [term])
            subject, on_subject = self._variable(term), self._tests(term)[1:]
            attribute, value = self._tests(fact.attribute), self._tests(fact.value)
            element = Element(subject, on_subject, attribute, value, fact.mark == "+")
            self._mould.conditions.append((element, indices[fact]))

    def _write_negations(self, absences: list[Absence]) -> None:
        """As in Soar, two negations are one only if their own variables had the same names."""
        distinct: dict[tuple[str, str], int] = {}
        for index, absence in enumerate(absences):
            form = repr(rewrite(absence, _numbered, lambda _, count: str(count)))
            distinct.setdefault((form, repr(rewrite(absence, _numbered, _as_written))), index)
        for number, key in enumerate(sorted(distinct), 1):
            index = distinct[key]
            negation = rewrite(absences[index], self._variable, partial(_unique, number))
            self._mould.conditions.append((negation, index))
            kept = rewrite(absences[index], self._variable, _as_written)
            self._mould.negations.append((kept, index))

    def _make(self, fact: Fact) -> Make:
        """A number that is a rule's only preference is its last blank."""
        attribute, value = self._expression(fact.attribute), self._expression(fact.value)
        referent = None if fact.referent is None else self._expression(fact.referent)
        return Make(self._variable(fact.subject), attribute, value, fact.mark, referent)

    def _tests(self, term: Part) -> tuple[Test, ...]:
        """A variable's constraints stand where it first appears."""
        tests = [Test("=", (self._term(term),))]
        if term.tests and term not in self._constrained:
            self._constrained.add(term)
            for relation, operands in sorted(term.tests, key=test_key):
                ordered = sorted(operands, key=lambda it: it.colour)
                tests.append(Test(relation, tuple([self._term(it) for it in ordered])))
        return tuple(tests)

    def _expression(self, term: Part) -> Expression:
        if term.function:
            return Call(term.function, tuple([self._expression(it) for it in term.arguments]))
        return self._term(term)

    def _term(self, term: Part) -> Term:
        if term.is_blank:
            self._mould.blanks.append(term.index)
            return Blank(len(self._mould.blanks) - 1)
        return self._variable(term) if term.is_variable else Constant(term.symbol.value)

    def _variable(self, term: Part) -> Variable:
        if not term.name:
            letter = _letter(term)
            self._counts[letter] = self._counts.get(letter, 0) + 1
            self._named += 1
            term.name = f"<{letter}{self._counts[letter]}>"
            term.number = self._named
        return Variable(term.name)


def _numbered(term: Part) -> Variable:
    return Variable(f"#{term.number}")


def _as_written(name: str, _: int) -> str:
    """The name that a negation's own variable had, in a form that no other variable can have."""
    return name.strip("<>")


def _unique(negation: int, _: str, count: int) -> str:
    return f"<n{negation}*{count}>"


def _letter(term: Part) -> str:
    return str(term.symbol.value).lower() if isinstance(term.symbol, Identifier) else "c"


def _depth_first(facts: list[Fact], roots: list[Part]) -> list[Fact]:
    """The facts by subject, each subject after the one that leads to it."""
    by_subject: dict[Part, list[Fact]] = {}
    for fact in sorted(facts, key=fact_key):
        by_subject.setdefault(fact.subject, []).append(fact)
    ordered: list[Fact] = []
    waiting = roots[::-1]
    while waiting:
        group = by_subject.pop(waiting.pop(), [])
        ordered += group
        for fact in reversed(group):
            waiting += [fact.value, fact.attribute]
    return ordered
