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
from soarlike.check.lists import Lists
from soarlike.check.operators import STOPS, Proposal, lowest_states, proposals, selected
from soarlike.check.symbols import OPERATOR_NO_CHANGE, TIE, TOP
from soarlike.language.rules import OPERATOR, Condition, Variable

_MEND = "Add = after the + of each to choose at random, or prefer one with >."


class _Preferences(NamedTuple):
    """The operators that can have a preference besides acceptable."""

    # A unary or numeric =, from any rule.
    indifferent: int
    # A > or < from the proposal itself, which all that it proposes have alike.
    ranked: int
    # Any other.
    ordered: int


def ties(analysis: Analysis) -> Iterator[Finding]:
    yield from _proposed_again(analysis)
    if any(map(_handles_ties, analysis.firings)):
        return
    indifferent, ranked, ordered = _preferences(analysis)
    lists, open_ = Lists(analysis), [it for it in proposals(analysis) if not it.operator & ordered]
    peers = [(it, _needs(it.firing)) for it in open_ if not it.operator & ranked]
    told: list[Proposal] = []
    for proposal in open_:
        if proposal.operator & indifferent:
            continue
        firing, name = proposal.firing, proposal.name
        rival = None if proposal.operator & ranked else _rival(proposal, peers)
        if rival and rival not in told:
            other = "another" if rival.firing is firing else f"that of {rival.firing.name}"
            message = f"{name} is proposed together with {other}, and no preference settles the tie"
        elif attribute := lists.ranged_over(firing):
            message = f"{name} is proposed once for each ^{attribute} that fits, "
            message += "and no preference settles the tie"
        else:
            continue
        told.append(proposal)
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
            else:
                kind = "ranked" if is_own and make.mark in "<>" and not others else "ordered"
            found[kind] |= firing.symbols(make.value) | others
    return _Preferences(*(found[it] for it in _Preferences._fields))


def _needs(firing: Firing) -> frozenset[Condition]:
    return frozenset(firing.pattern.rule.conditions)


def _rival(
    proposal: Proposal, peers: list[tuple[Proposal, frozenset[Condition]]]
) -> Proposal | None:
    """Another proposal whose conditions are among this one's, or include them."""
    ours = _needs(proposal.firing)
    for other, theirs in peers:
        if (ours <= theirs or theirs <= ours) and other is not proposal:
            if other.make.subject == proposal.make.subject:
                return other
    return None
