"""why, for an operator that was chosen along with those of other threads."""

from __future__ import annotations

from collections.abc import Iterator

from soarlike.decide.goals import plain_name
from soarlike.decide.semantics import NO_IMPASSE
from soarlike.explain import wording
from soarlike.explain.accounts import Account, account
from soarlike.explain.wording import number
from soarlike.teams.joint import JointChoice
from soarlike.teams.offers import RULED_OUT, Option
from soarlike.teams.team import Team
from soarlike.teams.threads import Thread

_MOST_FACTORS = 12


def standing(team: Team, thread: Thread) -> Account | None:
    """A thread's part in a joint choice, while its operator is still the lowest selected."""
    goal = thread.kernel.stack.bottom
    if goal.selection is None or thread.name not in team.scheduler.coordinator.last:
        return None
    it = annotated(account(thread.kernel, goal, NO_IMPASSE, goal.selection.value, 0), team, thread)
    return it if it.joint else None


def annotated(it: Account, team: Team, thread: Thread) -> Account:
    joint = team.scheduler.coordinator.last.get(thread.name)
    if joint is None:
        return it
    at = [offer.name for offer in joint.offers].index(thread.name)
    if joint.option(at, joint.chosen).proposal.value is it.chosen and joint.has_neighbours(at):
        return it._replace(joint=tuple(_lines(joint, at)))
    return it


def _lines(joint: JointChoice, at: int) -> Iterator[str]:
    offer = joint.offers[at]
    others = wording.listing(joint.offers[it].name for it in sorted(joint.problem.pairs[at]))
    method = "variable elimination"
    if at in joint.inexact:
        method = "best responses, since a table would be over max-table"
    if at in joint.explorers:
        yield f"The thread {offer.name} explored. It drew first, and {others} replied."
    else:
        yield f"The thread {offer.name} chose jointly with {others}, by {method}."
    yield "With what the others chose, each operator is worth this to the team:"
    totals = joint.problem.replies(at, joint.chosen)
    yield from wording.table(
        [
            (
                _title(it),
                f"own {number(it.own.total)}",
                f"pair factors {number(round(totals[index] - it.own.total, 12))}",
                f"sum {number(totals[index])}",
                "selected" * (index == joint.chosen[at]),
            )
            for index, it in enumerate(offer.options)
            if it.own.total > RULED_OUT / 2
        ]
    )
    yield "The pair factors, each of which counts if both its operators are selected:"
    factors = sorted(_factors(joint, at).items(), key=lambda it: joint.chosen[it[0][1]] != it[0][2])
    for (mine, rival, theirs), rows in factors[:_MOST_FACTORS]:
        other = joint.offers[rival]
        yield (
            f"  {_title(offer.options[mine])} with {other.name}'s {_title(other.options[theirs])}"
            + ", which it selected" * (joint.chosen[rival] == theirs)
        )
        yield from wording.indented(wording.table(rows))
    if len(factors) > _MOST_FACTORS:
        yield f"  and {len(factors) - _MOST_FACTORS} more"


def _factors(joint: JointChoice, at: int) -> dict[tuple[int, int, int], list[tuple[str, ...]]]:
    """Both sides' rules, by this offer's option, the rival and the rival's option."""
    factors: dict[tuple[int, int, int], list[tuple[str, ...]]] = {}
    for side in [at, *joint.problem.pairs[at]]:
        name = joint.offers[side].name
        for index, option in enumerate(joint.offers[side].options):
            for clash in option.clashes:
                terms = [
                    (v, r.name) for v, r in zip(clash.worth.values, clash.worth.rules, strict=True)
                ]
                terms += [(clash.worth.given, "rules that do not learn")] * bool(clash.worth.given)
                if terms and at in (side, clash.rival):
                    key = (
                        (index, clash.rival, clash.option)
                        if side == at
                        else (clash.option, side, index)
                    )
                    rows = [(f"= {number(value)}", rule, f"in {name}") for value, rule in terms]
                    factors.setdefault(key, []).extend(rows)
    return factors


def _title(option: Option) -> str:
    operator = option.proposal.value
    name = plain_name(operator)
    return f"{operator.text()} ({name})" if name else operator.text()
