"""The events that Python can subscribe to. The kernel has a listener only while someone has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from soarlike.commands.notation import matched
from soarlike.decide.goals import Goal
from soarlike.errors import CommandError, did_you_mean
from soarlike.kernel.events import Listener
from soarlike.learn.news import Change
from soarlike.match.production import Production
from soarlike.memory import preferences
from soarlike.memory.elements import Proposal
from soarlike.memory.preferences import MARKS, Instantiation
from soarlike.teams.team import Team
from soarlike.views.callbacks import Callbacks
from soarlike.views.decisions import Decision, read_decision
from soarlike.views.identifiers import Id
from soarlike.views.memory import Element, Value, plain, read_element
from soarlike.views.rules import read_rule

EVENTS = ("phase", "firing", "retraction", "decision", "update", "chunk")


class Phase(NamedTuple):
    """A phase has ended.

    Attributes:
        name: `"input"`, `"propose"`, `"decision"`, `"apply"` or `"output"`.
        decisions: How many decisions have been made.
    """

    name: str
    decisions: int


class Preference(NamedTuple):
    """What one action of a rule has made.

    Attributes:
        id: The identifier that it speaks of.
        attribute: The attribute.
        value: The value, which for an operator is its `Id`.
        mark: One of `+ - ! ~ > < =`.
        referent: The other operator of a comparison, or the number after `=`.
        support: `"i"` or `"o"`.
    """

    id: Id
    attribute: Value
    value: Value
    mark: str
    referent: Value | None
    support: str


class Firing(NamedTuple):
    """A rule has fired. Working memory changes only once its whole wave has.

    Most RL rules fire when a decision reads them, and give only the proposal as their match.

    Attributes:
        rule: Its name.
        level: The depth of the lowest state that it tests.
        decisions: How many decisions have been made.
        matched: The elements that it matched.
        made: The preferences that it made.
    """

    rule: str
    level: int
    decisions: int
    matched: tuple[Element, ...]
    made: tuple[Preference, ...]


class Retraction(NamedTuple):
    """A rule that had fired no longer matches.

    Attributes:
        rule: Its name.
        level: The depth of the lowest state that it tested.
        decisions: How many decisions have been made.
        matched: The elements that it had matched.
    """

    rule: str
    level: int
    decisions: int
    matched: tuple[Element, ...]


class Update(NamedTuple):
    """An RL rule has learned: `after = before + learning_rate * eligibility * error`.

    Attributes:
        rule: Its name.
        state: The state that made the choice.
        goal: The declared goal that the state is a run of, if any.
        before: The rule's value before.
        after: Its value now.
        reward: The rewards since the choice, each discounted to then.
        discount: The discount on `next_value`.
        next_value: The value of what follows. `None` if a substate went before that was known.
        error: `reward + discount * next_value`, less what the choice's rules expected.
        learning_rate: The step size for this rule.
        eligibility: Its share of the choice, or its trace from an earlier one.
        part: The part of the value that it holds: `"value"`, `"completion"`, `"external"` or
            `"team"`.
    """

    rule: str
    state: Id
    goal: str | None
    before: float
    after: float
    reward: float
    discount: float
    next_value: float | None
    error: float
    learning_rate: float
    eligibility: float
    part: str


class Subscription:
    """What `Agent.on` returns. As a context manager, it lasts until the end of the block."""

    def __init__(self, end: Callable[[Subscription], None]) -> None:
        self._end = end

    def remove(self) -> None:
        """Stop calling the function. A callback may do this too, and to do it twice is no error."""
        self._end(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()


class Subscriptions(Listener):
    def __init__(self, team: Team, callbacks: Callbacks) -> None:
        self._team = team
        self._events = team.root.events
        self._callbacks = callbacks
        self._to: dict[str, dict[Subscription, Callable[[Any], object]]] = {it: {} for it in EVENTS}
        self._decision: Decision | None = None

    def add(self, event: str, callback: Callable[[Any], object]) -> Subscription:
        if event not in EVENTS:
            raise CommandError(f"there is no event {event}", hint=did_you_mean(str(event), EVENTS))
        if not callable(callback):
            raise CommandError(f"a callback is a function, not {callback!r}")
        subscription = Subscription(self._remove)
        self._to[event][subscription] = callback
        self._connect()
        return subscription

    def take_over(self, other: Subscriptions) -> None:
        """The table is shared, so that the other's subscriptions can still be removed."""
        self._to = other._to
        self._connect()

    def _remove(self, subscription: Subscription) -> None:
        for subscribers in self._to.values():
            subscribers.pop(subscription, None)
        self._connect()

    def _connect(self) -> None:
        is_heard = any(self._to[event] for event in EVENTS if event != "update")
        self._events.listener = self if is_heard else None
        record = self._team.root.learner.settings.record
        record.listen("python", self._updated if self._to["update"] else None)

    def _tell(self, event: str, news: object) -> None:
        subscribers = self._to[event]
        for subscription, callback in list(subscribers.items()):
            if subscription in subscribers:
                self._callbacks.call(callback, news)

    def phase_ended(self, name: str) -> None:
        if self._to["phase"]:
            self._tell("phase", Phase(name, self._events.decisions))

    def fired(self, instantiation: Instantiation, made: list[preferences.Preference]) -> None:
        if self._to["firing"] and instantiation.production is not None:
            match = self._match(instantiation, instantiation.production)
            self._tell("firing", Firing(*match, tuple(map(_preference, made))))

    def read(self, production: Production, proposal: Proposal) -> None:
        if self._to["firing"]:
            it = read_element(proposal)
            made = Preference(it.id, it.attribute, it.value, "=", production.value(), "i")
            when = proposal.identifier.level, self._events.decisions
            self._tell("firing", Firing(production.name, *when, (it,), (made,)))

    def retracted(self, instantiation: Instantiation, production: Production) -> None:
        if self._to["retraction"]:
            self._tell("retraction", self._match(instantiation, production))

    def _match(self, instantiation: Instantiation, production: Production) -> Retraction:
        elements = tuple(map(read_element, matched(instantiation.token)))
        return Retraction(production.name, instantiation.level, self._events.decisions, elements)

    def deciding(
        self, goal: Goal, impasse: int, candidates: list[Proposal], chosen: Proposal | None
    ) -> None:
        self._decision = None
        if self._to["decision"]:
            thread = self._team.shown()
            self._decision = read_decision(thread.kernel, goal, impasse, candidates, chosen)
            if self._team.is_on():
                self._decision = self._decision._replace(thread=thread.name)

    def decided(self) -> None:
        decision, self._decision = self._decision, None
        if decision is not None and decision.number == self._events.decisions:
            self._tell("decision", decision)

    def learned(self, production: Production) -> None:
        self._tell("chunk", read_rule(production))

    def _updated(self, change: Change) -> None:
        target = change.target
        update = Update(
            rule=change.rule.name,
            state=Id(target.state),
            goal=target.goal,
            before=change.old_value,
            after=change.rule.value(),
            reward=target.reward,
            discount=target.discount,
            next_value=target.next_value,
            error=target.error,
            learning_rate=change.learning_rate,
            eligibility=change.eligibility,
            part=target.part,
        )
        self._tell("update", update)


def _preference(it: preferences.Preference) -> Preference:
    return Preference(
        id=Id(it.identifier.text()),
        attribute=plain(it.attribute),
        value=plain(it.value),
        mark=MARKS[it.kind],
        referent=None if it.referent is None else plain(it.referent),
        support="o" if it.o_supported else "i",
    )
