"""An account of one decision: each preference, each filter, and the numbers of the draw."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.decide.goals import Goal
from soarlike.decide.semantics import NO_IMPASSE, TIE, Trail
from soarlike.explain import wording
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.looking import leaving_no_mark, proposals
from soarlike.learn.update import COMPLETION, part_of
from soarlike.match.production import Production
from soarlike.memory.elements import Identifier, Proposal
from soarlike.memory.preferences import (
    ACCEPTABLE,
    BEST,
    BETTER,
    INDIFFERENT,
    MARKS,
    NUMERIC,
    PROHIBIT,
    REJECT,
    REQUIRE,
    WORSE,
    WORST,
    Preference,
)
from soarlike.memory.symbols import Symbol


class Entry(NamedTuple):
    """A proposed operator. A preference is a mark and the rule behind it."""

    operator: Symbol
    title: str
    preferences: list[tuple[str, str]]
    # Why it is out of the running, if it is.
    removal: str
    is_indifferent: bool
    value: float
    chance: float
    # What each group of RL rules adds to the value.
    parts: dict[str, float]
    # What the planner has said of its cost to the goal, if anything.
    bounds: str


class Account(NamedTuple):
    goal: Goal
    number: int
    # What the preferences come to, or the impasse that the decision made.
    impasse: int
    chosen: Symbol | None
    entries: list[Entry]
    # How an operator is drawn, in words.
    draw: str
    is_recorded: bool
    # If it was chosen along with other threads' operators, what takes the place of the draw.
    joint: tuple[str, ...] = ()
    # Why a deliberation began, went on or stopped.
    deliberation: tuple[str, ...] = ()

    def survivors(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.removal]


def account(kernel: Kernel, goal: Goal, impasse: int, chosen: Symbol | None, at: int) -> Account:
    """With `at`, the number of a decision that is being made. With 0, as things stand now.

    An `impasse` of -1 stands for whatever the preferences come to.
    """
    trail: Trail = []
    with leaving_no_mark(kernel, [goal]):
        outcome = kernel.decider.preview(goal, trail)
        running = outcome.candidates
        chances = dict.fromkeys(running, 0.0)
        draw = ""
        if outcome.impasse == NO_IMPASSE:
            chances.update(zip(running, kernel.decider.chances(goal, running), strict=True))
            temperature = kernel.decider.temperature_now(goal, running)
            draw = wording.draw(kernel.exploration, kernel.exploration.in_force(), temperature)
        proposed = [it for it in proposals(goal)[::-1] if it.kinds & (ACCEPTABLE | REQUIRE)]
        entries = [
            Entry(
                it.value,
                wording.operator(it.value),
                _preferences(kernel, it),
                "" if it in chances else _removal(it, trail, proposed),
                it.kinds & (INDIFFERENT | NUMERIC) != 0,
                kernel.exploration.value(it),
                chances.get(it, 0.0),
                kernel.decider.parts(it),
                _bounds(it.value),
            )
            for it in proposed
        ]
        impasse = outcome.impasse if impasse < 0 else impasse
        metalevel, reasons = kernel.learner.metalevel_in_use(), []
        selected = next((it for it in proposed if it.value is chosen), None)
        if metalevel is not None and (selected is not None or impasse == TIE):
            reasons = metalevel.reasons(goal, running, selected)
    return Account(goal, at, impasse, chosen, entries, draw, at > 0, deliberation=tuple(reasons))


def _bounds(operator: Symbol) -> str:
    elements = operator.elements() if isinstance(operator, Identifier) else []
    advice = [it.value for it in elements if it.attribute.text() == "advice"]
    elements = [wme for it in advice if isinstance(it, Identifier) for wme in it.elements()]
    said = {it.attribute.text(): it.value.text() for it in elements}
    low, high = said.get("cost-at-least"), said.get("cost-at-most")
    if low is None or high is None:
        return ""
    if low == "infinite":
        return "The planner finds no way to the goal through it."
    cost = f"at least {low}" + f" and at most {high}" * (high != "infinite")
    return f"Through it, the goal costs {f'exactly {low}' if low == high else cost}."


def _preferences(kernel: Kernel, proposal: Proposal) -> list[tuple[str, str]]:
    rules = kernel.decider.rules_for(proposal)
    oldest_first = proposal.preferences()[::-1]
    rows = [
        (f"{MARKS[it.kind]} {_referent(it)}".strip(), wording.maker(it))
        for it in sorted(oldest_first, key=lambda it: it.kind)
        if not it.instantiation or it.instantiation.production not in rules
    ]
    rows += [(f"= {wording.number(rule.value())}", _with_flag(rule)) for rule in rules]
    return list(dict.fromkeys(rows))


def _with_flag(rule: Production) -> str:
    part = part_of(rule)
    return f"{rule.name} (RL)" if part == COMPLETION else f"{rule.name} (RL :{part})"


def _referent(preference: Preference) -> str:
    other = preference.referent
    if other is None:
        return ""
    return wording.number(other.number) if other.is_number() else other.spelling()


def _removal(proposal: Proposal, trail: Trail, proposed: list[Proposal]) -> str:
    """What the filter that removed an operator had against it."""
    kind, left = next((kind, left) for kind, left in trail if proposal not in left)
    if kind in (REQUIRE, BEST):
        names = wording.listing(it.value.spelling() for it in left)
        return f"the {'best' if kind == BEST else 'require'} filter, which keeps {names}"
    if kind == REJECT:
        return "the " + ("prohibit" if proposal.kinds & PROHIBIT else "reject") + " filter"
    if kind == WORST:
        return "the worst filter: it is worst, and another is not"
    betters = [it.referent for it in proposal.preferences() if it.kind == WORSE and it.referent]
    betters += [
        other.value
        for other in proposed
        if any(it.kind == BETTER and it.referent is proposal.value for it in other.preferences())
    ]
    rivals = {it.value for it in proposed if not it.kinds & (PROHIBIT | REJECT)}
    names = wording.listing(it.spelling() for it in betters if it in rivals - {proposal.value})
    return f"the better/worse filter: it is worse than {names}"
