"""Finds mistakes in RL rules, rewards and goals."""

from __future__ import annotations

import re
from collections.abc import Iterator

from soarlike.check.analysis import Analysis
from soarlike.check.findings import Finding
from soarlike.check.inference import Firing
from soarlike.check.operators import selected
from soarlike.check.symbols import OPEN, STATES, TOP
from soarlike.commands.spelling import declared, undeclared
from soarlike.decide.cooling import BY_STEPS
from soarlike.errors import did_you_mean
from soarlike.language.rules import OPERATOR, Constant, Make

_NAMED_RL = re.compile(r"(?<![a-z])rl(?![a-z])", re.I)


def _is_rl(firing: Firing) -> bool:
    is_template = ":template" in firing.pattern.rule.flags
    return is_template or bool(firing.written and firing.written.definition.shape.gives_number)


def learning(analysis: Analysis) -> Iterator[Finding]:
    graph, program = analysis.graph, analysis.program
    rewards = graph.values(graph.values(STATES, "reward-link"), "reward")
    learners = [it for it in analysis.firings if _is_rl(it)]
    if learners and rewards and not (program.ever_learns or program.session.world):
        message = "there are RL rules and rewards, but learning is off"
        yield learners[0].finding("learning-off", None, message, "Add `rl --set learning on`.")
    is_meant = bool(program.ever_learns or rewards)
    for firing in analysis.firings:
        for make in firing.pattern.makes:
            if make.attribute == OPERATOR and (found := _not_rl(firing, make, is_meant, learners)):
                message = f"{firing.name} is not an RL rule that can learn: {found[0]}"
                yield firing.finding("not-rl", None, message, found[1])


def _not_rl(
    firing: Firing, make: Make, is_meant: bool, learners: list[Firing]
) -> tuple[str, str] | None:
    form = "Its only action should read (<s> ^operator <o> = 0)."
    referent, is_named = make.referent, bool(_NAMED_RL.search(firing.name))
    if isinstance(make.value, Constant) and not isinstance(make.value.value, str):
        return "it proposes a number as an operator, since there is no = before it", form
    if referent is None:
        is_bare = is_named and make.mark == "=" and len(firing.pattern.rule.actions) == 1
        return ("its = has no number", form) if is_bare else None
    if isinstance(referent, Constant) and (make.mark != "=" or isinstance(referent.value, str)):
        return f"`{make.mark} {referent.value}` compares the operator with a constant", form
    if make.mark != "=" or firing.symbols(referent) & firing.graph.symbols.identifiers:
        return None
    if _is_rl(firing):
        if selected(firing) & firing.symbols(make.value):
            if not any(it.element.acceptable for it in firing.pattern.scope.links):
                return "it matches only once the operator is selected", "Test ^operator <o> +."
    elif len(firing.pattern.rule.actions) > 1 and (is_named or is_meant):
        return "it has more than one action", "Move the number to a rule of its own."
    elif is_named or (is_meant and not learners):
        return "its value is not a constant", f"{form} Or flag it :template."
    return None


def parts(analysis: Analysis) -> Iterator[Finding]:
    """Settings under which a value's three parts cannot add up to what is earned."""
    kernel, hierarchy = analysis.program.session.kernel, analysis.hierarchy
    reasons = []
    if not hierarchy.kinds:
        mend = "Declare one with reward-kinds, and give each reward its ^kind."
        reasons.append(("receive only rewards with a kind, and there is none", mend))
    if kernel.learner.settings.discount_rate.value < 1 and hierarchy.discount_by.index != BY_STEPS:
        mend = "Add `maxq --set discount-by steps`, or set the discount-rate to 1."
        reasons.append(("are discounted by decisions, which each goal counts differently", mend))
    if kernel.exploration.mode.show() == "avg":
        mend = "Add `decide numeric-indifferent-mode --sum`."
        reasons.append(("are averaged with the other parts of a value, not added to them", mend))
    for firing in [it for it in analysis.firings if ":external" in it.pattern.rule.flags][:1]:
        for reason, mend in reasons:
            yield firing.finding("parts-differ", None, f":external rules {reason}", mend)


def unread_rewards(analysis: Analysis) -> Iterator[Finding]:
    """A number put straight on the reward link, where the architecture does not look."""
    symbols = analysis.symbols
    links = analysis.graph.values(STATES, "reward-link")
    names = symbols.constant("reward") | symbols.constant("value")
    for firing in analysis.firings:
        for make in firing.pattern.additions:
            subjects, name, values = firing.triple(make)
            is_number = values & symbols.numbers and not values & symbols.identifiers & ~OPEN
            is_on_link = subjects & links and make.subject.name not in firing.pattern.new
            if is_number and is_on_link and not subjects & ~links and name and not name & ~names:
                message = f"the reward made by {firing.name} is never counted"
                mend = f"It must be the ^value of a ^reward: ({make.subject.name} ^reward.value 1)."
                yield firing.finding("never-tested", make.attribute, message, mend)


def persistent_rewards(analysis: Analysis) -> Iterator[Finding]:
    graph, word = analysis.graph, analysis.symbols.constant
    link = graph.values(TOP, "reward-link")
    rewards = graph.values(link, "reward")
    slots = [(link, word("reward")), (rewards, word("value"))]
    removed = [it.triple(make) for it in analysis.firings for make in it.pattern.removals]
    if any(it[0] & subjects and it[1] & name for it in removed for subjects, name in slots):
        return
    for firing in analysis.firings:
        pattern, flags = firing.pattern, firing.pattern.rule.flags
        persists = ":o-support" in flags or (":i-support" not in flags and selected(firing))
        if not persists or pattern.calls & {"halt", "succeeded", "failed"}:
            continue
        for make in pattern.additions:
            subjects, name, values = firing.triple(make)
            if any(subjects & these and name == wanted for these, wanted in slots):
                # A reward with a kind counts only when it appears.
                if not (analysis.hierarchy.in_use and graph.values(subjects | values, "kind")):
                    message = f"the reward made by {firing.name} persists, "
                    message += "and is counted at every later decision"
                    mend = "Make it in a rule that does not test the operator, or remove it later."
                    yield firing.finding("reward-persists", make.attribute, message, mend)
                break


def goals(analysis: Analysis) -> Iterator[Finding]:
    graph, symbols, hierarchy = analysis.graph, analysis.symbols, analysis.hierarchy
    entered = graph.values(STATES, "goal")
    for name, task in hierarchy.tasks.items():
        if task.place and not symbols.meet(entered, symbols.constant(name.text())):
            names = symbols.words(graph.values(graph.values(STATES, "operator"), "name"))
            mend = (
                f"Propose an operator with ^name {name.text()}. {did_you_mean(name.text(), names)}"
            )
            message = f"the goal {name.text()} is declared, but never entered"
            yield Finding("never-entered", task.place, message, mend.strip())
    rewards = graph.values(graph.values(STATES, "reward-link"), "reward")
    known = declared(hierarchy)
    for firing in analysis.firings if known else ():
        for make in firing.pattern.additions:
            if isinstance(make.attribute, Constant) and isinstance(make.value, Constant):
                attribute, value = str(make.attribute.value), str(make.value.value)
                is_held = firing.symbols(make.subject) & (
                    rewards if attribute == "kind" else STATES
                )
                if is_held and attribute in known and value not in known[attribute]:
                    mend = did_you_mean(value, known[attribute]) or "Declare it."
                    yield firing.finding(
                        "undeclared", make.value, undeclared(attribute, value), mend
                    )
