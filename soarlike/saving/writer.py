"""Turns an agent into plain data. docs/saving.md describes the result."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import NoneType
from typing import Any

from soarlike.collector import seldom_collecting
from soarlike.commands.session import Session
from soarlike.decide.cooling import SCHEDULES, Task
from soarlike.errors import Place, Source
from soarlike.match.production import Plan, Production
from soarlike.match.tokens import Gate
from soarlike.memory.elements import Identifier, Proposal, Slot, Wme
from soarlike.memory.preferences import MATCHED, UNMATCHED, Instantiation, Preference, Selection
from soarlike.memory.symbols import Symbol
from soarlike.saving import matches, parts, schema
from soarlike.teams.threads import Thread

# Things that others refer to by their number in a table.
_TABLES: dict[type, str] = {
    Identifier: "identifier",
    Wme: "element",
    Proposal: "element",
    Preference: "preference",
    Selection: "preference",
    Instantiation: "instantiation",
    Production: "rule",
    Plan: "shape",
    Source: "source",
}

_SCALARS = (NoneType, str, int, float)

# Each thread has its own of these tables.
_OWN_TABLES = ("identifier", "element", "preference", "instantiation")


@seldom_collecting()
def write(session: Session) -> dict[str, Any]:
    root, *others = session.team.roster.threads
    first = _Writer(root)
    document = first.common(session)
    own = first.own()
    document["parts"] |= own.pop("parts")
    document["threads"] = [_Writer(it, first).own() for it in others]
    return document | own | first.tables


class _Writer:
    def __init__(self, thread: Thread, first: _Writer | None = None) -> None:
        thread.kernel.updater.update()
        thread.kernel.rules.finish_matching()
        self._thread = thread
        self._kernel = thread.kernel
        self._memory = memory = thread.kernel.memory
        common = first.tables if first else {it: [] for it in [*_TABLES.values(), "syntax"]}
        self.tables: dict[str, list[Any]] = common | {it: [] for it in _OWN_TABLES}
        self._numbers: dict[object, int] = first._numbers if first else {}
        self._syntax: dict[int, tuple[object, int]] = first._syntax if first else {}
        self._unwritten: list[tuple[Any, str, int]] = []
        self._hidden: dict[Symbol, list[Any]] = {
            memory.proposal_key: ["proposal"],
            memory.held_key: ["held"],
            memory.state_key: ["state"],
        }
        self._hidden |= {key: ["census", self._value(it)] for it, key in memory.census.items()}
        self._number(memory.root)

    def common(self, session: Session) -> dict[str, Any]:
        kernel = self._kernel
        loaded = [self._number(it) for it in kernel.rules.by_name.values()]
        return {
            "loaded": len(loaded),
            "tasks": [name.value for name in kernel.hierarchy.tasks],
            "schedules": kernel.hierarchy.schedules[len(SCHEDULES) :],
            "serials": [serial.count for serial in self._memory.serials],
            "random": self._value(kernel.random.getstate()),
            "topics": sorted(session.tracer.topics),
            "current": session.team.roster.current.name,
            "settings": {
                name: {key: setting.show() for key, setting in group.by_name.items()}
                for name, group in parts.settings(session).items()
            },
            "parts": {name: self._fields(part) for name, part in parts.common_parts(session)},
        }

    def own(self) -> dict[str, Any]:
        kernel = self._kernel
        document = {
            "name": self._thread.name,
            "fired": [self._number(it) for it in matches.live(kernel) if it.status != MATCHED],
            "retracting": [
                self._number(it)
                for goal in kernel.stack.goals()
                for it in dict.fromkeys(goal.pending.retractions.members)
                if it.status == UNMATCHED
            ],
            "impasses": [goal.impasse for goal in kernel.stack.goals()],
            "parts": {name: self._fields(part) for name, part in parts.own_parts(self._thread)},
        }
        # History can be a long chain, so this is a loop and not a recursion.
        while self._unwritten:
            thing, table, number = self._unwritten.pop()
            self.tables[table][number] = getattr(self, f"_{table}")(thing)
        return document | {it: self.tables[it] for it in _OWN_TABLES}

    def _number(self, thing: object) -> int:
        number = self._numbers.get(thing)
        if number is None:
            table = _TABLES[type(thing)]
            number = self._numbers[thing] = len(self.tables[table])
            self.tables[table].append(None)
            self._unwritten.append((thing, table, number))
        return number

    def _value(self, it: Any) -> Any:
        """A tuple is a JSON array, and anything but that or a scalar is an object with one key."""
        kind = type(it)
        if isinstance(it, _SCALARS):
            return it
        if kind is tuple:
            return [self._value(each) for each in it]
        if kind in _TABLES:
            return {_TABLES[kind]: self._number(it)}
        if kind in schema.SYNTAX:
            return {"syntax": self._node(it)}
        if kind is Symbol:
            return {"key": self._hidden[it]} if it in self._hidden else {"constant": it.value}
        if kind is list:
            return {"list": [self._value(each) for each in it]}
        if isinstance(it, Mapping):
            return {"dict": [self._value(item) for item in it.items()]}
        if kind is Place:
            return {"place": [self._number(it.source), it.start, it.end]}
        if kind is Task:
            return {"task": it.name.value}
        if kind is Gate:
            return {"negation": self._value((it.step.negation, matches.bindings(it)))}
        if kind in schema.OWNED:
            return {kind.__name__: [self._arguments(it, schema.OWNED), self._fields(it)]}
        # Only the input can hold anything else: a set, or one of NumPy's numbers or arrays.
        if hasattr(it, "tolist"):
            return self._value(it.tolist())
        if isinstance(it, set | frozenset | list | tuple):
            return self._value(sorted(it, key=repr) if isinstance(it, set | frozenset) else [*it])
        return int(it) if it == int(it) else float(it)

    def _arguments(self, it: object, known: dict[type, schema.Kinds]) -> list[Any]:
        return [self._value(getattr(it, name)) for name in known[type(it)]]

    def _fields(self, it: object) -> dict[str, Any]:
        return {key: self._value(getattr(it, name)) for name, key, _ in schema.fields(it)}

    def _node(self, node: object) -> int:
        """A part of a rule comes after its own parts."""
        if id(node) not in self._syntax:
            entry = [type(node).__name__, *self._arguments(node, schema.SYNTAX)]
            self._syntax[id(node)] = node, len(self.tables["syntax"])
            self.tables["syntax"].append(entry)
        return self._syntax[id(node)][1]

    def _source(self, it: Source) -> list[Any]:
        return [it.name, it.text, it.first_line]

    def _shape(self, plan: Plan) -> list[Any]:
        rule = plan.shape.rule
        if plan.interrupts != (":interrupt" in rule.flags):  # by `production break`
            flags = tuple(it for it in rule.flags if it != ":interrupt")
            rule = replace(rule, flags=flags + (":interrupt",) * plan.interrupts)
        return [self._node(rule), list(plan.multi_valued)]

    def _rule(self, it: Production) -> list[Any]:
        place = it.place and [self._number(it.place.source), it.place.start, it.place.end]
        constants = [symbol.value for symbol in it.constants]
        learned = [it.current_reward, it.future_reward, it.internal_reward, it.success, it.updates]
        return [it.name, self._number(it.plan), constants, place, it.firings, *learned]

    def _identifier(self, it: Identifier) -> dict[str, Any]:
        return {
            "name": [it.value, it.serial],
            "level": it.level,
            "slots": [self._slot(slot) for slot in it.slots()],
            "links": [self._number(link) for link in _threaded(it.first_link, "next_link")],
            "has": self._fields(it),
        }

    def _slot(self, slot: Slot) -> list[Any]:
        wmes = [self._number(wme) for wme in _threaded(slot.first, "next")]
        return [self._value(slot.key), slot.holds_proposals, slot.changes, wmes]

    def _element(self, it: Wme) -> dict[str, Any]:
        # A justification that supports nothing is found only through what it tests.
        for token in _threaded(it.first_token, "next_on_wme"):
            if token.first_match is not None and token.first_match.production is None:
                self._number(token.first_match)
        return {
            "is": self._value((it.identifier, it.attribute, it.value)),
            "proposal": isinstance(it, Proposal),
            "timetag": it.timetag,
            "preferences": [self._number(each) for each in it.preferences()],
            "former": [self._value(each) for each in _threaded(it.former, "earlier")],
            "has": self._fields(it),
        }

    def _preference(self, it: Preference) -> dict[str, Any]:
        return {
            "is": self._value((it.identifier, it.attribute, it.value)),
            "kind": "selection" if isinstance(it, Selection) else it.kind,
            "has": self._fields(it),
        }

    def _instantiation(self, it: Instantiation) -> dict[str, Any]:
        rule = it.production
        wmes = it.token.matched()[::-1] if rule is None else matches.as_written(rule.plan, it.token)
        return {
            "rule": None if rule is None else self._number(rule),
            "matched": self._value(tuple(wmes)),
            "negations": self._value(it.negations),
            "status": it.status,
            "revivable": it.is_revivable,
            "supports": [self._number(each) for each in _threaded(it.first_made, "sibling")],
            "has": self._fields(it),
        }


def _threaded(first: Any, following: str) -> Iterator[Any]:
    while first is not None:
        yield first
        first = getattr(first, following)
