"""Finds operators that tie, as a forgotten = makes them.

Whether two proposals can match at once cannot be known without a run, and most pairs exclude each
other on purpose. So this asks for evidence that they meet, and is silent without it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.inference import Firing
from soarlike.check.lists import Lists, shares_list
from soarlike.check.operators import STOPS, Proposal, lowest_states, proposals, selected
from soarlike.check.symbols import OPERATOR_NO_CHANGE, TIE, TOP, members
from soarlike.language.rules import OPERATOR, Condition, Negation, Variable

_MEND = "Add = after the + of each to choose at random, or prefer one with >."


class _Preferences(NamedTuple):
    """The operators that can have a preference besides acceptable."""

    # A unary or numeric =, from any rule.
    indifferent: int
    # A > or < from the proposal itself, which all that it proposes have alike.
    ranked: int
    # A - or ~ that is given whatever else is proposed.
    rejected: int
    # Any other.
    ordered: int


def ties(analysis: Analysis) -> Iterator[Finding]:
    yield from _proposed_again(analysis)
    if any(map(_handles_ties, analysis.firings)):
        return
    indifferent, ranked, rejected, ordered = _preferences(analysis)
    unordered = [it for it in proposals(analysis) if not it.operator & ordered]
    level = [it for it in unordered if not it.operator & ranked]
    peers = _Peers(analysis, [it for it in level if not it.operator & rejected])
    lists = Lists(analysis)
    at_random = [(it, lists.ranged_over(it.firing)) for it in level if it.operator & indifferent]
    told: list[Proposal] = []
    for proposal in unordered:
        if proposal.operator & indifferent:
            continue
        firing = proposal.firing
        # Rejections alone may be meant to leave just one, unless the others are picked at random.
        is_level, is_kept = not proposal.operator & ranked, not proposal.operator & rejected
        rival = peers.rival(proposal) if is_level and is_kept else None
        link = lists.ranged_over(firing) if is_kept else None
        if is_level and not (rival or link):
            shared = (it for it, over in at_random if over and shares_list(it.firing, over, firing))
            rival = next(shared, None)
        if rival and rival not in told:
            when = "with another" if rival.firing is firing else f"along with {rival.name}"
        elif link:
            when = f"once for each ^{link.attribute.only} that fits"
        else:
            continue
        told.append(proposal)
        message = f"{proposal.name} is proposed {when}, and no preference settles the tie"
        yield firing.finding("tie", proposal.make.value, message, _MEND)


def _proposed_again(analysis: Analysis) -> Iterator[Finding]:
    """(<s> ^operator <o>) on an operator that is proposed already has lost its preference."""
    for firing in analysis.firings:
        pattern = firing.pattern
        if len(pattern.rule.actions) == 1 and (make := next(iter(pattern.proposals), None)):
            if make.mark == "+" and isinstance(make.value, Variable):
                made = [pattern.variables[it.name] for it in (make.subject, make.value)]
                tested = [it for it in pattern.scope.links if it.element.acceptable]
                if any([it.subject, it.value.variable] == made for it in tested):
                    name = make.value.name
                    message = f"{firing.name} only proposes {name} again, which settles no tie"
                    mend = f"Put a preference after {name}, such as = or >."
                    yield firing.finding("tie", make.value, message, mend)


def _handles_ties(firing: Firing) -> bool:
    for state in lowest_states(firing):
        where = firing.bound[state]
        if where & TIE and not where & OPERATOR_NO_CHANGE:
            return True
        if where & TIE and not where & TOP and not selected(firing):
            is_in_task = any(it.is_selection for it in firing.pattern.scope.links)
            is_named = any(
                it.subject == state and it.attribute.only in ("name", "goal")
                for it in firing.pattern.scope.links
            )
            if not (is_in_task or is_named):
                return bool(firing.pattern.proposals or firing.pattern.calls & STOPS)
    return False


def _preferences(analysis: Analysis) -> _Preferences:
    found = Counter[str]()
    for firing in analysis.firings:
        for make in firing.pattern.makes:
            if make.attribute != OPERATOR or make.mark == "+":
                continue
            others = firing.symbols(make.referent) if make.referent else 0
            others &= analysis.symbols.identifiers
            is_own = isinstance(make.value, Variable) and make.value.name in firing.pattern.new
            if make.mark == "=" and not others:
                kind = "indifferent"
            elif make.mark in "-~":
                looks_at = sum(it.attribute.only == "operator" for it in firing.pattern.scope.links)
                kind = "rejected" if looks_at < 2 else "ordered"
            else:
                kind = "ranked" if is_own and make.mark in "<>" and not others else "ordered"
            found[kind] |= firing.symbols(make.value) | others
    return _Preferences(*(found[it] for it in _Preferences._fields))


class _Peers:
    """Proposals that their conditions alone show to match together."""

    def __init__(self, analysis: Analysis, among: list[Proposal]) -> None:
        # For each attribute, where each rule makes it, and what that rule applies.
        self._setters: dict[int, list[tuple[int, int]]] = {}
        for firing in analysis.firings:
            for make in firing.pattern.additions:
                subjects, names, _ = firing.triple(make)
                for name in members(names):
                    self._setters.setdefault(name, []).append((subjects, selected(firing)))
        self._needs = [(it, *self._conditions(it)) for it in among]

    def rival(self, proposal: Proposal) -> Proposal | None:
        ours, at_first = self._conditions(proposal)
        for other, theirs, theirs_at_first in self._needs:
            if ours <= theirs or theirs <= ours or at_first == theirs_at_first:
                if (
                    other.operator != proposal.operator
                    and other.make.subject == proposal.make.subject
                ):
                    return other
        return None

    def _conditions(self, proposal: Proposal) -> tuple[set[Condition], set[Condition]]:
        """All of them, and those left without the tests that it has not been applied yet."""
        pattern = proposal.firing.pattern
        negations = [it for it in pattern.rule.conditions if isinstance(it, Negation)]
        not_yet = set[Condition]()
        for negation, scope in zip(negations, pattern.scope.negations, strict=True):
            if len(scope.links) == 1 and (link := scope.links[0]).attribute.only is not None:
                setters = self._setters.get(link.attribute.allowed.bit_length() - 1, [])
                here = proposal.firing.bound[link.subject]
                applied = [it for subjects, it in setters if subjects & here]
                if applied and all(it & proposal.operator for it in applied):
                    not_yet.add(negation)
        return set(pattern.rule.conditions), set(pattern.rule.conditions) - not_yet
