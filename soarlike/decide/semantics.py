"""Preference semantics: from the preferences for a state's operator to a choice or an impasse."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from soarlike.match.production import Production
from soarlike.match.tables import ValueTables
from soarlike.memory.elements import Proposal, Slot, Wme
from soarlike.memory.preferences import (
    ACCEPTABLE,
    BEST,
    BETTER,
    BINARY_INDIFFERENT,
    INDIFFERENT,
    NUMERIC,
    PROHIBIT,
    REJECT,
    REQUIRE,
    WORSE,
    WORST,
    Preference,
)
from soarlike.memory.symbols import Symbol

NO_IMPASSE: Final = 0
CONSTRAINT_FAILURE: Final = 1
CONFLICT: Final = 2
TIE: Final = 3
STATE_NO_CHANGE: Final = 4
OPERATOR_NO_CHANGE: Final = 5


@final
@mypyc_attr(free_list_len=1)
class Outcome:
    """With no impasse, any of the candidates may be selected."""

    def __init__(self, impasse: i64, candidates: list[Proposal], used_tables: bool) -> None:
        self.impasse = impasse
        self.candidates = candidates
        # Whether the outcome would have been another without the RL rules, or could be with more.
        self.used_tables = used_tables


# For an explanation: each filter that was applied, by its kind, with the candidates that it left.
Trail = list[tuple[int, list[Proposal]]]


def _noted(trail: Trail | None, kind: i64, left: list[Proposal]) -> list[Proposal]:
    if trail is not None:
        trail.append((kind, left))
    return left


def resolve(slot: Slot, listing: Wme, tables: ValueTables, trail: Trail | None = None) -> Outcome:
    """Apply the preference filters in order, until one settles the choice."""
    candidates, kinds = _gather(slot)
    if kinds & REQUIRE:
        outcome = _require(candidates)
        _noted(trail, REQUIRE, outcome.candidates)
        return outcome
    if kinds & (PROHIBIT | REJECT):
        candidates = _noted(trail, REJECT, _prohibit_and_reject(candidates))
    if not candidates:
        # Any change to the preferences renews this impasse, even to an operator's value.
        is_valued = tables.size > 0
        if is_valued:
            add_learned_values(slot, listing, tables)
        return Outcome(STATE_NO_CHANGE, candidates, is_valued)
    if len(candidates) > 1 and kinds & (BETTER | WORSE):
        unbeaten = _better_worse(candidates)
        if not unbeaten:
            return Outcome(CONFLICT, candidates, False)
        candidates = _noted(trail, BETTER, unbeaten)
    if len(candidates) > 1 and kinds & BEST:
        candidates = _noted(trail, BEST, _best(candidates))
    if len(candidates) > 1 and kinds & WORST:
        candidates = _noted(trail, WORST, _worst(candidates))
    if len(candidates) == 1 or _indifferent(candidates):
        return Outcome(NO_IMPASSE, candidates, False)
    add_learned_values(slot, listing, tables)
    return Outcome(NO_IMPASSE if _indifferent(candidates) else TIE, candidates, True)


def add_learned_values(slot: Slot, listing: Wme, tables: ValueTables) -> None:
    """Give the proposals the numeric preferences of the RL rules that match them now."""
    tables.look_up(listing, slot)
    for index in range(len(tables.rules)):
        proposal = tables.valued[index]
        proposal.kinds |= NUMERIC
        proposal.total += tables.rules[index].value()
        proposal.numbers += 1
        proposal.is_learned = True


def rl_rules(proposal: Proposal, tables: ValueTables) -> list[Production]:
    """The RL rules that value a proposal: those of the last look-up, and those that have fired."""
    rules: list[Production] = []
    for index in range(len(tables.rules)):
        if tables.valued[index] is proposal:
            rules.append(tables.rules[index])
    preference = proposal.first_preference
    while preference is not None:
        maker = preference.instantiation
        if maker is not None and maker.production is not None and maker.production.plan.is_rl:
            rules.append(maker.production)
        preference = preference.next
    return rules


def ties_unvalued(candidates: list[Proposal], timetag: i64) -> bool:
    """Whether they tie without the looked-up values of those proposed after a timetag."""
    for candidate in candidates:
        if candidate.timetag > timetag:
            if not any(it.kind == NUMERIC for it in candidate.preferences()):
                candidate.kinds &= ~NUMERIC
    return not _indifferent(candidates)


def reasons_for(chosen: Proposal, candidates: list[Proposal]) -> list[Preference]:
    """The preferences, apart from its proposal, through which `resolve` came to an operator.

    This is Soar's operator selection knowledge. A result rests on what they tested too.
    """
    if len(candidates) > 1:
        chosen.used |= NUMERIC | BINARY_INDIFFERENT
    reasons: list[Preference] = []
    wme = chosen.slot.first
    while isinstance(wme, Proposal):
        if wme.kinds & (wme.used | PROHIBIT | WORSE | BINARY_INDIFFERENT):
            wanted = wme.used | PROHIBIT
            for preference in wme.preferences():
                is_used = preference.kind & wanted != 0 or _favours(preference, chosen)
                if is_used and not _is_idle(preference, wme):
                    reasons.append(preference)
                    if preference.referent is None:  # of those that say the same, one is enough
                        wanted &= ~preference.kind
        wme = wme.next
    return reasons


def _favours(preference: Preference, chosen: Proposal) -> bool:
    """Whether another operator's binary preference was used for its referent's sake."""
    other = None if preference.referent is None else chosen.slot.find(preference.referent)
    mirror = BETTER if preference.kind == WORSE else preference.kind & BINARY_INDIFFERENT
    return isinstance(other, Proposal) and other.used & mirror != 0


def _is_idle(preference: Preference, proposal: Proposal) -> bool:
    """Whether it calls two operators indifferent that their numbers make so anyway."""
    referent = preference.referent
    if preference.kind != BINARY_INDIFFERENT or referent is None:
        return False
    other = proposal.slot.find(referent)
    return isinstance(other, Proposal) and proposal.kinds & other.kinds & NUMERIC != 0


def _gather(slot: Slot) -> tuple[list[Proposal], i64]:
    """Sum up each operator's preferences. Returns the proposed ones and all kinds in play."""
    proposed: list[Proposal] = []
    all_kinds: i64 = 0
    wme = slot.first
    while isinstance(wme, Proposal):
        wme.kinds = wme.used = wme.numbers = 0
        wme.total = 0.0
        wme.is_learned = False
        preference = wme.first_preference
        while preference is not None:
            wme.kinds |= preference.kind
            if preference.kind == NUMERIC:
                _add_number(wme, preference)
            preference = preference.next
        if wme.kinds & (ACCEPTABLE | REQUIRE):
            proposed.append(wme)
            all_kinds |= wme.kinds
        wme = wme.next
    return proposed, all_kinds


def _add_number(proposal: Proposal, preference: Preference) -> None:
    proposal.numbers += 1
    rule = None if preference.instantiation is None else preference.instantiation.production
    if rule is not None and rule.plan.is_rl:
        proposal.total += rule.value()
        proposal.is_learned = True
    elif preference.referent is not None:
        proposal.total += preference.referent.number


def _require(proposed: list[Proposal]) -> Outcome:
    required = [it for it in proposed if it.kinds & REQUIRE]
    _use(required, REQUIRE)
    fails = len(required) > 1 or required[0].kinds & PROHIBIT != 0
    return Outcome(CONSTRAINT_FAILURE if fails else NO_IMPASSE, required, False)


def _prohibit_and_reject(candidates: list[Proposal]) -> list[Proposal]:
    _use(candidates, REJECT)
    return [it for it in candidates if not it.kinds & (PROHIBIT | REJECT)]


def _better_worse(candidates: list[Proposal]) -> list[Proposal]:
    """The candidates that are not worse than another."""
    operators = {it.value for it in candidates}
    beaten: set[Symbol] = set()
    for candidate in candidates:
        for preference in candidate.preferences():
            other = preference.referent
            if other is None or other is candidate.value or other not in operators:
                continue
            if preference.kind == BETTER or preference.kind == WORSE:
                beaten.add(other if preference.kind == BETTER else candidate.value)
    unbeaten = [it for it in candidates if it.value not in beaten]
    _use(unbeaten, BETTER)
    return unbeaten


def _best(candidates: list[Proposal]) -> list[Proposal]:
    _use(candidates, BEST)
    return [it for it in candidates if it.kinds & BEST] or candidates


def _worst(candidates: list[Proposal]) -> list[Proposal]:
    others = [it for it in candidates if not it.kinds & WORST]
    if others:
        _use(candidates, WORST)
    return others or candidates


def _use(candidates: list[Proposal], kind: i64) -> None:
    for candidate in candidates:
        candidate.used |= kind


def _indifferent(candidates: list[Proposal]) -> bool:
    for candidate in candidates:
        if not candidate.kinds & (INDIFFERENT | NUMERIC):
            for other in candidates:
                if other is not candidate and not (
                    _says_indifferent(candidate, other) or _says_indifferent(other, candidate)
                ):
                    return False
    return True


def _says_indifferent(candidate: Proposal, other: Proposal) -> bool:
    preference = candidate.first_preference if candidate.kinds & BINARY_INDIFFERENT else None
    while preference is not None:
        if preference.kind == BINARY_INDIFFERENT and preference.referent is other.value:
            return True
        preference = preference.next
    return False
