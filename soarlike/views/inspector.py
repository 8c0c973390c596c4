"""The half of the public `Agent` that only looks."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from soarlike.commands.arguments import untyped
from soarlike.commands.interpreter import execute
from soarlike.commands.session import Session
from soarlike.decide.goals import name_of
from soarlike.views import decisions, rules
from soarlike.views.decisions import Candidate, Goal
from soarlike.views.memory import Memory, read_memory
from soarlike.views.rows import Rows
from soarlike.views.rules import RlRule, Rule
from soarlike.views.threads import Thread, read_threads


class Choice(NamedTuple):
    """A selected operator, by name, with its goal's name and the value that it was chosen at."""

    goal: str | None
    operator: str
    value: float


class Explanation(str):
    """Text that shows itself line by line, at a prompt or in a notebook."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class Inspector:
    __slots__ = ("_session",)
    _session: Session

    @property
    def choices(self) -> list[Choice]:
        """Each selected operator's `goal`, `operator` name and `value`, from the top state down."""
        return [
            Choice(
                goal.task.name.text() if goal.task else None,
                name_of(goal.selection.value),
                goal.value,
            )
            for goal in self._session.kernel.stack.goals()
            if goal.selection
        ]

    @property
    def threads(self) -> Rows[Thread]:
        """A team's threads. `goals`, `memory` and `why` show the one that `thread NAME` picks."""
        return read_threads(self._session.team)

    @property
    def goals(self) -> Rows[Goal]:
        """The goal stack, from the top state down."""
        return decisions.read_goals(self._session.kernel)

    @property
    def memory(self) -> Memory:
        """A snapshot of working memory. Each use takes a new one."""
        return read_memory(self._session.kernel)

    @property
    def rules(self) -> Rows[Rule]:
        """Every rule, with its kind, its place and how often it has fired."""
        return rules.read_rules(self._session.kernel)

    @property
    def rl_rules(self) -> Rows[RlRule]:
        """Every RL rule, with its value and how often that has been updated."""
        return rules.read_rl_rules(self._session.kernel)

    def candidates(self, state: str | None = None) -> Rows[Candidate]:
        """The operators proposed in a state, with the values and probabilities that they have now.

        `state` is an identifier such as `"S1"`, or a declared goal's name. By default it is the
        bottom state.
        """
        return decisions.read_candidates(self._session.kernel, state)

    def why(self, subject: str = "") -> Explanation:
        """Explain the last decision or impasse, or a state, or an element such as `"S1 ^x 3"`.

        After `why("on")`, decisions and updates are recorded as they are made.
        """
        return self._explanation("why", *subject.split())

    def why_not(self, rule_or_operator: str) -> Explanation:
        """Say what stops a rule from matching, or an operator from being selected."""
        return self._explanation("why-not", rule_or_operator)

    def why_value(self, rule: str) -> Explanation:
        """Show an RL rule's last recorded update, and where its reward came from."""
        return self._explanation("why-value", rule)

    def _explanation(self, *words: str) -> Explanation:
        return Explanation(self._printed(lambda: execute(self._session, untyped(words))))

    def _printed(self, work: Callable[[], None]) -> str:
        raise NotImplementedError
