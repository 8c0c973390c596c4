"""why-value: an RL rule's last update, with the numbers in its formula."""

from __future__ import annotations

from typing import NamedTuple

from soarlike.explain import wording
from soarlike.explain.wording import number
from soarlike.kernel.cycle import Kernel
from soarlike.learn.news import Change, Receipt, Target
from soarlike.learn.update import EXTERNAL, TEAM, VALUE
from soarlike.match.production import Production


class Lesson(NamedTuple):
    change: Change
    decisions: int
    after: float
    updates: int
    is_on_policy: bool


def last_update(kernel: Kernel, rule: Production, lesson: Lesson | None) -> list[str]:
    times = {0: "has never been updated", 1: "has been updated once"}
    head = f"{rule.name} has the value {number(rule.value())}, and "
    head += times.get(rule.updates, f"has been updated {rule.updates} times") + "."
    if not rule.updates and not kernel.learner.settings.learning.on:
        return [head, "Learning is off. `rl --set learning on` turns it on."]
    if not rule.updates:
        return [head, "An update follows once its operator is selected, and then another."]
    if lesson is None or lesson.updates != rule.updates:
        return [head, "Its last update was not recorded. Give `why on`, and run again."]
    change = lesson.change
    target = change.target
    future = target.next_value
    gained = target.reward + (0.0 if future is None else target.discount * future)
    names = "reward + discount * next value - estimate"
    terms = f"{number(target.reward)} + {number(target.discount)} * {_signed(future or 0.0)}"
    if future is None:
        names, terms = "reward - the reward that was expected", number(target.reward)
    return [
        head,
        f"The last was in {target.state}, after decision {lesson.decisions}:",
        f"  error = {names}",
        f"        = {terms} - {_signed(gained - target.error)} = {number(target.error)}",
        "  value = old value + learning rate * eligibility * error",
        f"        = {number(change.old_value)} + {number(change.learning_rate)} * "
        f"{number(change.eligibility)} * {_signed(target.error)} = {number(lesson.after)}",
        *_rewards(target.receipts, target.reward),
        _next_value(target, lesson.is_on_policy),
        _share(change),
    ]


def _signed(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def _rewards(receipts: tuple[Receipt, ...], total: float) -> list[str]:
    rows = [(number(it.amount), *_origin(it), _note(it)) for it in receipts]
    unseen = total - sum(it.amount * it.discount for it in receipts)
    if abs(unseen) > 1e-9 * (1 + abs(total)):
        rows.append((number(unseen), "from before recording began", "", ""))
    if len(rows) > _MOST_REWARDS:
        rows[_MOST_REWARDS:] = [("", f"and {len(rows) - _MOST_REWARDS} more", "", "")]
    return ["The reward came from:", *wording.table(rows)] if rows else ["There was no reward."]


_MOST_REWARDS = 12


def _origin(receipt: Receipt) -> tuple[str, str]:
    if not receipt.rule:
        return "from the first choice", f"of {receipt.state}, as it expected to earn"
    return f"from {receipt.rule}", f"on the reward link of {receipt.state}" * bool(receipt.state)


def _note(receipt: Receipt) -> str:
    notes = [f"of the kind {receipt.kind}"] * bool(receipt.kind)
    notes += [f"discounted by {number(receipt.discount)}"] * (receipt.discount != 1)
    return ", ".join(notes)


def _next_value(target: Target, is_on_policy: bool) -> str:
    if target.next_value is None:
        return "The substate was removed, so there is no next value and only the reward counts."
    if target.part == VALUE:
        return "The next value is what the subgoal expects to earn, or 0 if there is none."
    if target.is_last:
        ended = "the episode" if target.part == EXTERNAL else "the episode or the goal"
        return f"The next value is 0, since {ended} had ended."
    operator = "the best operator on offer next (Q-learning)"
    if is_on_policy:
        operator = "the operator selected next (Sarsa)"
    if target.part == TEAM:
        return f"The next value is the sum over all the team's threads, each with {operator}."
    if target.is_after_return:
        return f"The goal had returned, so the next value is the whole value of {operator}."
    if target.part == EXTERNAL:
        return f"The next value is the external part of {operator}."
    less = f", less its external part, {number(target.left_out)}" if target.left_out else ""
    return f"The next value is that of {operator}{less}."


def _share(change: Change) -> str:
    rules = change.target.rules
    if change.rule not in rules:
        names = wording.listing(it.name for it in rules)
        return f"The estimate is that of {names}. This rule's eligibility is left from earlier."
    others = [it.name for it in rules if it is not change.rule]
    if others:
        return f"The estimate is its sum with {wording.listing(others)}, which share the update."
    part = "old value" + ", less what it expects later" * (change.target.next_value is None)
    if len(rules) > 1:
        return f"The estimate is {len(rules)} times its {part}: once for each way that it matched."
    return f"The estimate is its own {part}."
