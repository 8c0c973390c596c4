"""What `why` says of a deliberation."""

from __future__ import annotations

from soarlike.deliberation.gate import Appraisal
from soarlike.explain.wording import number, operator, table

# What a stop was weighed against: its own value, the best computation's value and cost if one was
# proposed, and whether the budget was spent. It is a plain tuple, since it is saved.
Balance = tuple[float, tuple[float, float] | None, bool]


def computations(count: int) -> str:
    return {0: "no computation", 1: "1 computation"}.get(count, f"{count} computations")


def going_on(title: str, value: float, cost: float, stop: float) -> str:
    worth = f"{title} is worth {number(value)} after its cost of {number(cost)}"
    joint = "since" if value > stop else "by chance or by another preference, though"
    return f"It goes on, {joint} {worth}, and stopping is worth {number(stop)}."


def stopping(verb: str, balance: Balance) -> str:
    stop, best, is_spent = balance
    if is_spent:
        return f"It {verb}, since the budget allows no more."
    if best is None:
        return f"It {verb}, with no computation on offer."
    joint = "since" if best[0] <= stop else "by chance or by another preference, though"
    if best[0] == stop:
        joint = "with nothing between them:"
    worth = f"{number(best[0])} after its cost of {number(best[1])}"
    return f"It {verb}, {joint} the best computation is worth {worth}, and stopping {number(stop)}."


def gating(appraisals: list[Appraisal], price: float) -> list[str]:
    rows = [
        (
            operator(it.proposal.value),
            f"value {number(it.value)}",
            f"deviation {number(it.deviation)}",
            f"gain {number(it.gain)}",
        )
        for it in reversed(appraisals)
    ]
    if any(it.gain > price for it in appraisals):
        head = "The gate is open: knowing a true value would gain more than"
    else:
        head = "The gate is shut: knowing a true value would gain no more than"
    return [f"{head} the price, {number(price)}.", *table(rows)]
