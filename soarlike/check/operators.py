"""Finds operators that are never applied, or that stay selected."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.inference import Firing
from soarlike.check.matching import Triple, overlap
from soarlike.check.symbols import INPUT_LINK, OPEN, OPERATOR_NO_CHANGE, STATES, TOP, members
from soarlike.language.rules import OPERATOR, Make

STOPS = {"halt", "interrupt", "succeeded", "failed", "exec", "cmd"}


def lowest_states(firing: Firing) -> list[int]:
    scope = firing.pattern.scope
    above = {it.value.variable for it in scope.links if it.attribute.only == "superstate"}
    return [it for it in scope.states if it not in above]


def selected(firing: Firing) -> int:
    """The operators that a rule applies: those that it tests as selected in its own state."""
    found, states = 0, lowest_states(firing)
    for link in firing.pattern.scope.links:
        if link.is_selection and link.subject in states:
            found |= firing.bound[link.value.variable]
    return found & firing.graph.symbols.identifiers


class Proposal(NamedTuple):
    firing: Firing
    make: Make
    operator: int
    name: str


def proposals(analysis: Analysis) -> Iterator[Proposal]:
    """Those of the agent's own that can be made, and in which no misspelling has been found."""
    for firing in analysis.firings:
        for make in firing.pattern.proposals if firing.matches and not firing.is_library else ():
            operator = firing.symbols(make.value)
            if operator.bit_count() == 1 and operator & analysis.symbols.identifiers & ~OPEN:
                words = analysis.symbols.words(analysis.graph.values(operator, "name"))
                if not analysis.explained.intersection(words):
                    yield Proposal(firing, make, operator, " or ".join(words) or "this operator")


class _Uses:
    def __init__(self, analysis: Analysis) -> None:
        self.appliers: dict[int, list[Firing]] = {}
        self.general: list[tuple[Firing, int]] = []
        self.in_substates = 0
        # The constants that rules look for on states, where an operator's name may be copied.
        self.state_words = sum(
            analysis.symbols.constant(it.text()) for it in analysis.hierarchy.tasks
        )
        self.makers: dict[int, list[tuple[Firing, Triple]]] = {}
        self.input = analysis.graph.below(INPUT_LINK | OPEN, STATES) | analysis.symbols.named(
            "result"
        )
        for firing in analysis.firings:
            self._note(firing)

    def _note(self, firing: Firing) -> None:
        pattern, applied = firing.pattern, selected(firing)
        if applied.bit_count() > 8:
            self.general.append((firing, applied))
        else:
            for it in members(applied):
                self.appliers.setdefault(it, []).append(firing)
        for make in pattern.makes:
            is_preference = make.attribute == OPERATOR and make.mark != "+"
            if not is_preference and (not applied or ":i-support" in pattern.rule.flags):
                triple = firing.triple(make)
                for name in members(triple[1]):
                    self.makers.setdefault(name, []).append((firing, triple))
        states, is_named = lowest_states(firing), False
        for link, bound in firing.tests:
            if link.attribute.only in ("name", "goal") and bound[link.subject] & OPERATOR_NO_CHANGE:
                if link.subject in pattern.scope.states:
                    self.state_words |= max(link.value.allowed, 0)
                    is_named = True
            if link.is_selection and link.subject not in states:
                is_named = True
                only_copies = len(pattern.makes) == 1 and len(pattern.scope.links) <= 3
                if not only_copies or any(it.value.constants for it in pattern.scope.links):
                    self.in_substates |= bound[link.value.variable]
        for state in states:
            where = firing.bound[state]
            if where & OPERATOR_NO_CHANGE and not (where & TOP or is_named or applied):
                only_usual = all(
                    it.subject != state
                    or it.attribute.only
                    in ("superstate", "impasse", "attribute", "type", "choices", "quiescence")
                    for it in pattern.scope.links
                )
                acts = (
                    pattern.proposals
                    or pattern.calls & STOPS
                    or any(
                        pattern.variables[it.subject.name] != state
                        and it.subject.name not in pattern.new
                        for it in pattern.makes
                    )
                )
                if only_usual and acts and not firing.is_library:
                    self.in_substates = -1

    def applying(self, operator: int) -> list[Firing]:
        general = [it for it, applied in self.general if applied & operator]
        return self.appliers.get(operator.bit_length() - 1, []) + general


def operators(analysis: Analysis) -> Iterator[Finding]:
    uses = _Uses(analysis)
    for firing, make, operator, name in proposals(analysis):
        names = analysis.graph.values(operator, "name")
        if operator & uses.in_substates or analysis.symbols.meet(names, uses.state_words):
            continue
        if any(link.is_selection for link, _ in firing.tests):
            continue
        appliers = uses.applying(operator)
        changers = [it for it in appliers if it.pattern.makes or it.pattern.calls & STOPS]
        if not changers:
            message = f"{name} is proposed, but no rule applies it"
            mend = "Add a rule that tests it as the selected ^operator and changes the state."
            yield firing.finding("never-applied", make.value, message, mend)
        elif not _can_retract(analysis, uses, firing, make, changers):
            message = f"applying {name} changes nothing that its proposal tests, "
            message += "so it stays selected"
            mend = "Test something that the application adds (with -^) or removes."
            yield firing.finding("never-retracts", make.value, message, mend)


def _can_retract(
    analysis: Analysis, uses: _Uses, proposal: Firing, make: Make, appliers: list[Firing]
) -> bool:
    """Whether the application, or the world, could change anything that the proposal rests on."""
    symbols, is_top = analysis.symbols, proposal.symbols(make.subject) & TOP
    changes = []
    for applier in appliers:
        if applier.pattern.calls & STOPS:
            return True
        for each in applier.pattern.makes:
            triple = applier.triple(each)
            is_own = applier.pattern.variables[each.subject.name] in lowest_states(applier)
            if each.attribute == OPERATOR or not (
                is_top or is_own or each.subject.name in applier.pattern.new
            ):
                return True  # A preference may displace it, and a result may end its substate.
            if triple[0] & analysis.output:
                changes.append(((analysis.output, symbols.constant("status"), -1), "+"))
            changes.append((triple, each.mark))
    # What the changes set off may also end the run, the substate, or the operator's turn.
    enders = [
        it
        for it in analysis.enders
        if it is not proposal and (is_top == 0 or not it.pattern.proposals)
    ]
    if enders and _sets_off_proposal(analysis, proposal, changes):
        # Then the agent is meant to go on, and a rule that stops it is for later.
        enders = [it for it in enders if it.pattern.makes and not it.pattern.calls & STOPS]
    waiting, met = [proposal, *enders], {proposal, *enders}
    for firing in waiting:
        positive = firing.pattern.scope.links
        for link, bound in firing.tests:
            subjects, names = bound[link.subject], symbols.widen(bound[link.attribute.variable])
            values = symbols.widen(bound[link.value.variable]) or -1
            if subjects & uses.input and firing not in enders:
                return True
            for triple, mark in changes:
                if overlap(triple, (subjects, names, values)):
                    if firing is not proposal or link not in positive or mark == "-":
                        return True
            if firing in enders:
                continue
            for name in members(max(names, 0)):
                for maker, made in uses.makers.get(name, ()):
                    # Changes to a substate leave the operators above it as they are.
                    if maker in met or (maker.pattern.proposals and not is_top):
                        continue
                    if made[0] & subjects and made[2] & values:
                        met.add(maker)
                        waiting.append(maker)
    return not is_top and any(mark == "+" for _, mark in changes) and bool(analysis.hierarchy.tasks)


def _sets_off_proposal(
    analysis: Analysis, proposal: Firing, changes: list[tuple[Triple, str]]
) -> bool:
    added = [triple for triple, mark in changes if mark == "+"]
    for firing in analysis.firings:
        if firing.pattern.proposals and firing is not proposal:
            for link in firing.pattern.scope.links:
                wanted = firing.bound[link.subject], link.attribute.allowed, link.value.allowed
                if any(overlap(it, wanted) for it in added):
                    return True
    return False
