"""Describes one tick as plain data: what happened in it, and how things stand after it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from soarlike.kernel.cycle import Kernel
from soarlike.kernel.limits import PHASES
from soarlike.language.lexer import spell
from soarlike.language.printer import print_rule
from soarlike.learn.news import Routing
from soarlike.match.production import Production
from soarlike.memory.working import reachable
from soarlike.teams.threads import STATUSES, Thread
from soarlike.tools.debugger.run import Run
from soarlike.tools.debugger.stage import Stage
from soarlike.views.decisions import Candidate, Decision, read_candidates, read_goals
from soarlike.views.events import Firing, Preference, Retraction, Update
from soarlike.views.identifiers import Id
from soarlike.views.memory import Element, Value, read_element
from soarlike.views.rules import Rule

Data = dict[str, Any]
Elements = frozenset[Element]

# Of each kind of event, a tick lists so many and counts the rest.
_MOST = 200
_MOST_NESTED = 24


class Moment(NamedTuple):
    """`state` has the same keys at every tick, and `news` only those that have something."""

    state: Data
    news: Data
    before: Elements
    after: Elements
    stage: Stage | None

    def data(self) -> Data:
        changes = {"added": self.after - self.before, "removed": self.before - self.after}
        news = self.news | {key: rows(elements) for key, elements in changes.items() if elements}
        return {"state": self.state, "news": news}


class Sight:
    """What was last seen of one thread."""

    def __init__(self) -> None:
        self.turns = -1
        self.memory: Elements = frozenset()
        self.goals: list[Data] = []
        self.candidates: Data = {}
        self._elements: dict[tuple[object, ...], Element] = {}

    def look(self, thread: Thread, has_changed: bool, has_fired: bool) -> None:
        kernel, self.turns = thread.kernel, thread.turns
        goals = read_goals(kernel)
        self.goals = [it._asdict() | {"value": finite(it.value)} for it in goals]
        if has_changed:
            self._read_memory(kernel)
        if has_changed or has_fired:
            offers = {it.state: read_candidates(kernel, it.state) for it in goals}
            self.candidates = {state: _candidates(it) for state, it in offers.items() if it}

    def _read_memory(self, kernel: Kernel) -> None:
        """An element is read again only if it has another source."""
        known, self._elements = self._elements, {}
        for identifier in reachable([it.state for it in kernel.stack.goals()]):
            for wme in identifier.elements():
                key = wme, wme.timetag, wme.source, wme.source and wme.source.instantiation
                self._elements[key] = known.get(key) or read_element(wme)
        self.memory = frozenset(self._elements.values())


class Recorder:
    """Listens to a run until it is closed."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._news: Data = {}
        self._memory: Elements = frozenset()
        self._sights: dict[Thread, Sight] = {}
        self._counts = -1, -1
        self._sources: dict[tuple[Production, float], Data] = {}
        self._stage: Stage | None = None
        self._look()
        kinds = {
            "firing": self._firing,
            "retraction": self._retraction,
            "decision": self._decision,
            "update": self._update,
            "chunk": self._chunk,
        }
        self._subscriptions = [
            run.agent.on(event, partial(self._note, f"{event}s", describe))
            for event, describe in kinds.items()
        ]
        run.kernel.learner.settings.record.on_reward = partial(self._note, "rewards", self._reward)

    def close(self) -> None:
        for subscription in self._subscriptions:
            subscription.remove()
        self.run.kernel.learner.settings.record.on_reward = None

    def take(self, ended: int, is_change: bool = False) -> Moment:
        """The tick that has just been made."""
        run, before = self.run, self._memory
        news, self._news = self._news, {}
        # A state's rules retract together, in an order that a checkpoint does not keep.
        news.get("retractions", []).sort(key=lambda it: (it["rule"], it["matched"]))
        if is_change:
            self._sights.clear()
        self._look(is_change or "decisions" in news or "updates" in news)
        current = run.session.team.roster.current
        state = {
            "at": run.at,
            "ended": ended,
            "did": run.did,
            "next": "end" if run.is_ending else PHASES[current.kernel.phase],
            "decisions": run.agent.decisions,
            "stop": run.stop,
            "learning": run.kernel.learner.settings.learning.on,
            "goals": self._sights[current].goals,
            "candidates": self._sights[current].candidates,
            "world": _world(run),
            **self._team(),
        }
        if run.stage and (self._stage is None or self._stage.inputs is not run.stage.inputs):
            self._stage = run.stage.kept()
        return Moment(state, news, before, self._memory, self._stage)

    def _look(self, anew: bool = False) -> None:
        """The memories of a team's threads have no identifier or timetag in common."""
        events, threads = self.run.kernel.events, self.run.session.team.roster.threads
        counts, self._counts = self._counts, (events.additions, events.removals)
        has_changed = anew or counts != self._counts
        self._sights = {it: self._sights.get(it) or Sight() for it in threads}
        for thread, sight in self._sights.items():
            if anew or sight.turns != thread.turns or len(threads) == 1:
                sight.look(thread, has_changed, self.run.did in ("propose", "apply"))
        if has_changed:
            self._memory = frozenset().union(*(it.memory for it in self._sights.values()))

    def _team(self) -> Data:
        """Each thread has a key of its own, so that a replay holds only those that change."""
        team = self.run.session.team
        if not team.is_on():
            return {"team": None}
        coordinator = team.scheduler.coordinator
        summary = {
            "threads": list(team.roster.by_name),
            "running": team.roster.current.name,
            "edges": coordinator.edges,
            "inexact": coordinator.inexact,
        }
        return {"team": summary} | {
            f"thread {it.name}": {
                "status": STATUSES[it.status],
                "effectors": list(it.effectors),
                "goals": sight.goals,
                "candidates": sight.candidates,
            }
            for it, sight in self._sights.items()
        }

    def _note(self, kind: str, describe: Any, event: object) -> None:
        events = self._news.setdefault(kind, [])
        if len(events) < _MOST:
            events.append(describe(event))
            if (team := self.run.session.team).is_on():
                events[-1]["thread"] = team.roster.current.name
        else:
            self._news["unlisted"] = self._news.get("unlisted", 0) + 1

    def _firing(self, it: Firing) -> Data:
        return self._retraction(it) | {"made": list(map(_preference, it.made))}

    def _retraction(self, it: Firing | Retraction) -> Data:
        self._quote(it.rule)
        return {"rule": it.rule, "level": it.level, "matched": list(map(_text, it.matched))}

    def _reward(self, it: Routing) -> Data:
        payee = self.run.session.team.roster.current.kernel.learner.payee
        return _reward(it) | {"is_chained": payee is not None}

    def _chunk(self, it: Rule) -> Data:
        self._quote(it.name)
        return {"rule": it.name}

    def _decision(self, it: Decision) -> Data:
        return it._asdict() | {"candidates": _candidates(it.candidates)}

    def _update(self, it: Update) -> Data:
        return {key: finite(value) for key, value in it._asdict().items()}

    def _quote(self, name: str) -> None:
        sources = self._news.setdefault("sources", {})
        if name not in sources and (rule := self.run.kernel.rules.by_name.get(name)):
            if (key := (rule, rule.value())) not in self._sources:
                self._sources[key] = _source(rule)
            sources[name] = self._sources[key]


def _source(rule: Production) -> Data:
    """A rule as it was written, unless a pattern, a template or chunking made it."""
    place, where, text = rule.place, "", ""
    if place is not None:
        where = f"{Path(place.source.name).name}:{place.line}"
        text = place.source.text[place.start : place.end]
    is_written = text.split()[:1] == [rule.name]
    text = f"sp {{{text}}}" if is_written else print_rule(rule.name, rule.rule())
    return {"where": where, "text": text, "rl": rule.plan.is_rl}


def _world(run: Run) -> Data | None:
    if (stage := run.stage) is None:
        return None
    shown = [it for it in stage.inputs.items() if it[0] not in ("step", "legal", "feature")]
    if run.session.team.is_on():  # what each effector sees is on its thread's input link
        shown = [it for it in shown if it[0] == "reward"]
    return {
        "episode": stage.episode,
        "steps": len(stage.actions),
        "action": stage.last_action,
        "reward": finite(stage.reward),
        "ending": stage.ending,
        "inputs": [fact for key, value in shown for fact in _facts(str(key), value)][:_MOST],
    }


def _facts(path: str, value: object) -> list[list[str]]:
    """Each value under the path that a rule would test. A whole board would crowd out the rest."""
    if not isinstance(value, dict):
        return [[path, f"{value:.4g}" if isinstance(value, float) else str(value)[:200]]]
    facts = [fact for key, it in value.items() for fact in _facts(f"{path}.{key}", it)]
    return facts if len(facts) <= _MOST_NESTED else [[path, f"{len(facts):,} values"]]


def _reward(it: Routing) -> Data:
    return {
        "origin": it.origin.state.text(),
        "kind": None if it.kind is None else it.kind.text(),
        "amount": finite(it.amount),
        "shares": [
            [goal.state.text(), goal.task and goal.task.name.text(), finite(share)]
            for goal, share in it.shares.items()
        ],
        "external": [[state, finite(share)] for state, share in it.external.items()],
    }


def _candidates(candidates: Iterable[Candidate]) -> list[Data]:
    return [
        it._asdict() | {"value": finite(it.value), "parts": list(map(finite, it.parts))}
        for it in candidates
    ][:_MOST]


def finite(value: Any) -> Any:
    """JSON has no infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def rows(elements: Iterable[Element]) -> list[list[Any]]:
    """Symbols go as they are spelled, since JavaScript would round a long integer."""
    return [
        [it.timetag, *map(_spelled, it[1:4]), isinstance(it.value, Id), *it[4:]]
        for it in sorted(elements, key=lambda it: it.timetag)
    ]


def _spelled(value: Value) -> str:
    if isinstance(value, float):
        return repr(value) if "e" not in repr(value) else spell(value)
    return value if isinstance(value, Id) else spell(value)


def _text(it: Element) -> str:
    return f"({it.id} ^{_spelled(it.attribute)} {_spelled(it.value)}{' +' * it.acceptable})"


def _preference(it: Preference) -> str:
    referent = "" if it.referent is None else f" {_spelled(it.referent)}"
    support = " :O" * (it.support == "o")
    return f"({it.id} ^{_spelled(it.attribute)} {_spelled(it.value)} {it.mark}{referent}){support}"
