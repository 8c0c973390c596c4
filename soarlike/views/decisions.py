"""Snapshots of the goal stack, of the operators on offer, and of a decision among them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from soarlike.decide import goals
from soarlike.decide.semantics import NO_IMPASSE
from soarlike.errors import CommandError, did_you_mean
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.looking import leaving_no_mark, proposals
from soarlike.memory.elements import Proposal
from soarlike.memory.preferences import ACCEPTABLE, REQUIRE
from soarlike.memory.symbols import Symbol
from soarlike.views.display import show
from soarlike.views.identifiers import Id
from soarlike.views.memory import Value, plain
from soarlike.views.rows import Rows


class Goal(NamedTuple):
    """A state on the goal stack.

    Attributes:
        state: Its identifier.
        level: 1 for the top state.
        name: The declared goal that it is a run of, if any.
        impasse: Why it exists, such as `"operator tie"`. `None` for the top state.
        operator: The selected operator's name and constants, such as `"move direction=north"`.
        operator_id: That operator's identifier.
        value: The value that it was selected at.
        temperature: The goal's own temperature, or else the agent's.
    """

    state: Id
    level: int
    name: str | None
    impasse: str | None
    operator: str | None
    operator_id: Value | None
    value: float | None
    temperature: float


class Parts(NamedTuple):
    """What each group of RL rules adds to an operator's value. `None` if it has no such rule.

    Attributes:
        value: Qr, by `:value` rules: what the operator itself earns.
        completion: Qc, by rules with no flag: the rest of its goal's run.
        external: Qe, by `:external` rules: what is earned outside that run.
        team: By `:team` rules: what a team's root thread earns.
    """

    value: float | None = None
    completion: float | None = None
    external: float | None = None
    team: float | None = None


class Candidate(NamedTuple):
    """A proposed operator.

    Attributes:
        id: Its identifier.
        name: Its `^name`.
        operator: Its name and constants, such as `"move direction=north"`.
        value: What its numeric preferences come to.
        probability: Its chance of being drawn. In an impasse, all have 0.
        eligible: Whether it is left after the symbolic preferences.
        selected: Whether it is the state's operator.
        rl_rules: The names of the RL rules that value it.
        parts: What they come to, by the part of the value that they hold.
    """

    id: Value
    name: str
    operator: str
    value: float
    probability: float
    eligible: bool
    selected: bool
    rl_rules: tuple[str, ...]
    parts: Parts


class Decision(NamedTuple):
    """A decision, with the numbers that it was made on, before it changed any of them.

    Attributes:
        number: Its number, as in the trace.
        state: The state that it was made in.
        level: That state's depth.
        goal: The declared goal that the state is a run of, if any.
        operator: The name and constants of the operator that it selected, if it did.
        impasse: Or else the impasse that it came to, such as `"operator tie"`.
        policy: How an operator is drawn, such as `"boltzmann"` or `"greedy"`.
        temperature: The temperature of that draw. `None` if the policy has no use for one.
        candidates: Every operator that was proposed.
        thread: In a team, the thread that made it. Its candidates' values and probabilities are
            its own, given what the other threads chose.
    """

    number: int
    state: Id
    level: int
    goal: str | None
    operator: str | None
    impasse: str | None
    policy: str
    temperature: float | None
    candidates: tuple[Candidate, ...]
    thread: str | None = None

    def _repr_html_(self) -> str:
        return show("decision", self)


def read_goals(kernel: Kernel) -> Rows[Goal]:
    return Rows(_goal(kernel, goal) for goal in kernel.stack.goals())


def _goal(kernel: Kernel, goal: goals.Goal) -> Goal:
    operator = None if goal.selection is None else goal.selection.value
    return Goal(
        state=Id(goal.state.text()),
        level=goal.level,
        name=declared_name(goal),
        impasse=_impasse_name(goal.impasse),
        operator=None if operator is None else goals.label(operator),
        operator_id=None if operator is None else plain(operator),
        value=None if operator is None else goal.value,
        temperature=kernel.hierarchy.temperature(goal.task),
    )


def read_candidates(kernel: Kernel, state: str | None) -> Rows[Candidate]:
    goal = kernel.stack.bottom if state is None else _find_goal(kernel, state)
    selected = None if goal.selection is None else goal.selection.value
    with leaving_no_mark(kernel, [goal]):
        outcome = kernel.decider.preview(goal)
        return Rows(_candidates(kernel, goal, outcome.impasse, outcome.candidates, selected))


def read_decision(
    kernel: Kernel,
    goal: goals.Goal,
    impasse: int,
    eligible: list[Proposal],
    chosen: Proposal | None,
) -> Decision:
    """The decision that is about to take effect."""
    policy = kernel.exploration.in_force()
    selected = None if chosen is None else chosen.value
    with leaving_no_mark(kernel, [goal]):
        kernel.decider.preview(goal)
        temperature = kernel.hierarchy.temperature(goal.task)
        if chosen is not None:
            temperature = kernel.decider.temperature_now(goal, eligible)
        return Decision(
            number=kernel.events.decisions + 1,
            state=Id(goal.state.text()),
            level=goal.level,
            goal=declared_name(goal),
            operator=None if selected is None else goals.label(selected),
            impasse=_impasse_name(impasse),
            policy=policy.name,
            temperature=temperature if policy.has_temperature else None,
            candidates=tuple(_candidates(kernel, goal, impasse, eligible, selected)),
        )


def declared_name(goal: goals.Goal) -> str | None:
    return None if goal.task is None else goal.task.name.text()


def _candidates(
    kernel: Kernel,
    goal: goals.Goal,
    impasse: int,
    eligible: list[Proposal],
    selected: Symbol | None,
) -> Iterator[Candidate]:
    chances = dict.fromkeys(eligible, 0.0)
    if impasse == NO_IMPASSE:
        chances.update(zip(eligible, kernel.decider.chances(goal, eligible), strict=True))
    for it in reversed(proposals(goal)):
        if it.kinds & (ACCEPTABLE | REQUIRE):
            yield Candidate(
                id=plain(it.value),
                name=goals.plain_name(it.value),
                operator=goals.label(it.value),
                value=kernel.exploration.value(it),
                probability=chances.get(it, 0.0),
                eligible=it in chances,
                selected=it.value is selected,
                rl_rules=tuple(rule.name for rule in kernel.decider.rules_for(it)),
                parts=Parts(**kernel.decider.parts(it)),
            )


def _find_goal(kernel: Kernel, state: str) -> goals.Goal:
    stack = kernel.stack.goals()
    known = {name: it for it in stack for name in (declared_name(it), it.state.text()) if name}
    goal = known.get(str(state)) or known.get(str(state).upper())
    if goal is None:
        hint = did_you_mean(str(state), known)
        raise CommandError(f"there is no state {state} on the goal stack", hint=hint)
    return goal


def _impasse_name(impasse: int) -> str | None:
    return None if impasse == NO_IMPASSE else " ".join(goals.IMPASSES[impasse][:2])
