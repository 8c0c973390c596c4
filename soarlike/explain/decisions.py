"""why: a decision or an impasse, in words."""

from __future__ import annotations

from soarlike.decide.goals import IMPASSES, Goal, name_of
from soarlike.decide.semantics import (
    CONFLICT,
    CONSTRAINT_FAILURE,
    NO_IMPASSE,
    OPERATOR_NO_CHANGE,
    STATE_NO_CHANGE,
    TIE,
)
from soarlike.explain import operators, wording
from soarlike.explain.accounts import Account, Entry, account
from soarlike.kernel.cycle import Kernel
from soarlike.match.growth import matches_of
from soarlike.memory.elements import Proposal
from soarlike.memory.preferences import ACCEPTABLE, MATCHED

_MOST_ENTRIES = 20


def present(kernel: Kernel, goal: Goal, of_operator: bool = False) -> Account:
    """What has been decided in a goal, from its preferences as they stand."""
    if goal.child is not None and not of_operator:
        return account(kernel, goal, goal.child.impasse, None, 0)
    if goal.selection is not None:
        return account(kernel, goal, NO_IMPASSE, goal.selection.value, 0)
    return account(kernel, goal, -1, None, 0)


def last_decision(kernel: Kernel, recorded: Account | None) -> list[str]:
    """The last decision. Where states have piled up with nothing to do, also how that began."""
    goal = kernel.stack.bottom
    if recorded is None and goal.selection is None and goal.parent is not None:
        goal = goal.parent
    it = recorded or present(kernel, goal)
    first = it.goal
    if it.impasse == STATE_NO_CHANGE and not it.entries and first.state.is_state:
        while first.parent is not None and first.impasse == STATE_NO_CHANGE:
            first = first.parent
        first = first.parent or first
    if first is it.goal:
        return describe(kernel, it)
    state = it.goal.state.text()
    return [
        f"{_opening(it)} {state} has a state no-change, since no rule proposes an operator there.",
        "It began higher up:",
        "",
        *describe(kernel, present(kernel, first)),
    ]


def describe(kernel: Kernel, it: Account) -> list[str]:
    state = it.goal.state.text()
    if it.impasse == OPERATOR_NO_CHANGE:
        return [f"{_opening(it)} {state} has an operator no-change.", *_no_change(kernel, it.goal)]
    if it.chosen is not None:
        title = next((entry.title for entry in it.entries if entry.operator is it.chosen), "")
        head = f"{title or wording.operator(it.chosen)} is selected in {state}."
    elif it.impasse == NO_IMPASSE or (it.goal.child is None and not it.is_recorded):
        head = f"{state} has no operator now. This is what a decision would find."
    else:
        attribute, impasse, _ = IMPASSES[it.impasse]
        head = f"{state} has {'an' if attribute == 'operator' else 'a'} {attribute} {impasse}."
    shown = sorted(it.entries, key=lambda entry: entry.operator is not it.chosen)[:_MOST_ENTRIES]
    lines = [f"{_opening(it)} {head}"]
    for entry in [entry for entry in it.entries if entry in shown]:
        lines += wording.indented(candidate(entry))
    if len(shown) < len(it.entries):
        lines.append(f"  and {len(it.entries) - len(shown)} more; why-not shows any of them")
    if it.impasse == NO_IMPASSE:
        return [*lines, *draw(it, shown), *it.deliberation]
    return [*lines, *(it.deliberation or _impasse(kernel, it))]


def _opening(it: Account) -> str:
    return f"Decision {it.number}:" if it.is_recorded else "As the preferences stand:"


def candidate(entry: Entry) -> list[str]:
    out = [f"  Removed by {entry.removal}."] * bool(entry.removal)
    parts = ", ".join(f"{part} {wording.number(it)}" for part, it in entry.parts.items())
    split = [f"  Its parts: {parts}."] * (len(entry.parts) > 1)
    bounds = [f"  {entry.bounds}"] * bool(entry.bounds)
    return [entry.title, *bounds, *wording.table(entry.preferences), *split, *out]


def draw(it: Account, shown: list[Entry]) -> list[str]:
    if it.joint:
        return list(it.joint)
    running = it.survivors()
    if it.chosen is not None and all(entry.operator is not it.chosen for entry in running):
        return ["The preferences do not choose it: `select` did, or they have changed since."]
    if len(running) == 1:
        return [f"{running[0].title} is the only candidate{' left' * (len(it.entries) > 1)}."]
    rows = [
        (
            entry.title,
            f"value {wording.number(entry.value)}",
            f"probability {entry.chance:.3g}",
            "selected" * (entry.operator is it.chosen),
        )
        for entry in running
        if entry in shown
    ]
    return [it.draw, *wording.table(rows)]


def _impasse(kernel: Kernel, it: Account) -> list[str]:
    running = it.survivors()
    names = wording.listing(entry.title for entry in running)
    if it.impasse == TIE:
        lacking = [entry for entry in running if not entry.is_indifferent]
        rules = wording.listing(entry.preferences[0][1] for entry in lacking)
        return [
            f"Nothing chooses among {names}.",
            f"An indifferent preference, =, for {wording.listing(e.title for e in lacking)} "
            "would settle it at random:",
            f"write (<s> ^operator <o> + =) in {rules}. So would a rule that makes one best, >.",
        ]
    if it.impasse == CONFLICT:
        return [f"Each of {names} is worse than another. Remove a comparison, or reject one."]
    if it.impasse == CONSTRAINT_FAILURE:
        both = "is both required and prohibited" if len(running) == 1 else "are all required"
        return [f"{names} {both}. Best, >, asks for an operator without insisting."]
    if it.entries:
        return ["Every proposal is rejected or prohibited."]
    return _nothing_proposed(kernel)


def _nothing_proposed(kernel: Kernel) -> list[str]:
    rules = operators.proposers(kernel, None)
    if not rules:
        return ["No rule has an action that proposes one, such as (<s> ^operator <o> +)."]
    stopped = [rule.name for rule in rules if not matches_of(kernel.rete, rule)]
    waiting = [
        rule.name
        for rule in rules
        if any(match.status == MATCHED for match in matches_of(kernel.rete, rule))
    ]
    if waiting:
        return [f"No operator is proposed yet: {wording.listing(waiting)} will fire first."]
    if stopped:
        names = wording.listing(stopped)
        return ["No operator is proposed.", f"`why-not RULE` shows what stops {names}."]
    return ["No operator is proposed. The rules that propose one do so in other states."]


def _no_change(kernel: Kernel, goal: Goal) -> list[str]:
    chosen = goal.selection if goal.state.is_state else None
    proposal = None if chosen is None else goal.proposals.find(chosen.value)
    if chosen is None or not isinstance(proposal, Proposal) or proposal.source is None:
        return ["Its operator had stayed selected, and has since been retracted."]
    name = name_of(chosen.value) or chosen.value.text()
    source = next((it for it in proposal.preferences() if it.kind == ACCEPTABLE), proposal.source)
    made = source.instantiation
    tested = [] if made is None else [it for it in made.token.matched() if it.identifier.level]
    lines = [
        f"{wording.operator(chosen.value)} stays selected, since its proposal, "
        f"{wording.maker(source)}, still matches:",
        *wording.indented(wording.element(it) for it in reversed(tested)),
    ]
    if goal.child is not None and goal.child.task is not None:
        return [*lines, f"That is as it should be: the substate is a run of the goal {name}."]
    rules = operators.appliers(kernel, chosen)
    if fired := [rule.name for rule, has_fired in rules.items() if has_fired]:
        return [
            *lines,
            f"Applying {name}, by {wording.listing(fired)}, changes nothing that its proposal "
            "tests.",
            "Let the proposal test what the operator changes, unless a substate or the world is "
            "meant to finish it.",
        ]
    names = wording.listing(rule.name for rule in rules)
    if any(rule.firings for rule in rules):
        # A rule that undoes its own match leaves no sign of which operator it applied.
        return [
            *lines,
            f"No rule applies it now. `why-not RULE` shows what stops {names}.",
            "If one did apply it, that changed nothing that its proposal tests.",
        ]
    if rules:
        return [*lines, f"No rule has applied it. `why-not RULE` shows what stops {names}."]
    return [*lines, f"No rule applies {name}, so the substate must carry it out."]
