"""Builds an agent from the data that the writer made of one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from types import GenericAlias
from typing import Any

from soarlike.collector import seldom_collecting
from soarlike.commands.session import Session
from soarlike.commands.tracer import TOPICS
from soarlike.decide.cooling import GoalRun, Task
from soarlike.decide.goals import IMPASSES, Goal
from soarlike.errors import Place, RunError, SavedAgentError, Source
from soarlike.language.rules import Rule
from soarlike.language.shapes import Definition, Shape
from soarlike.match.production import Production
from soarlike.match.tokens import Gate
from soarlike.memory.elements import FormerSource, Identifier, Proposal, Slot, Wme
from soarlike.memory.preferences import FIRED, GONE, MARKS, Instantiation, Preference, Selection
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import WorkingMemory
from soarlike.reading import read_bytes, within_memory
from soarlike.saving import container, matches, parts, schema, soundness
from soarlike.saving.kinds import checked, require
from soarlike.saving.syntax import Syntax, is_constant
from soarlike.settings import Real
from soarlike.teams.threads import Thread

_Tables = dict[str, list[Any]]
# The kinds in a rule's entry, but for its constants and its place.
_RULE = (str, int, None, None, int, float, float, float, float, int)
_SOURCES = tuple[tuple[str, str, int], ...]
_FORMER = tuple[FormerSource, ...]
_TRIPLE = tuple[Identifier, Symbol, Symbol]
_NAME = tuple[str, int]
_SLOT = tuple[bool, int]
_MATCHED = tuple[Wme | None, ...]
_GATES = list[Gate] | None
_MARKS = frozenset(MARKS)
_OWNED = {kind.__name__: kind for kind in schema.OWNED}


def load(session: Session, path: str) -> None:
    restore(session, read_bytes(path, refusal=SavedAgentError), path)


@seldom_collecting()
def restore(session: Session, data: bytes, name: str) -> None:
    """Fill a new session from the bytes of the file with this name."""
    with within_memory(name, SavedAgentError):
        document = container.unpack(data, name)
        try:
            _Reader(session.team.roster.root, document, {}).read(session)
        except MemoryError:
            raise
        except RunError as error:  # past a limit of its own
            raise SavedAgentError(f"cannot load {name}: {error.message}") from None
        except Exception as error:  # its checksum is right, but soarlike did not write it
            raise container.damaged(name) from error


class _Reader:
    """Reads one thread. The root's reader also reads all that the threads have in common."""

    def __init__(self, thread: Thread, document: dict[str, Any], tables: _Tables) -> None:
        self._thread = thread
        self._kernel = thread.kernel
        self._memory = thread.kernel.memory
        self._document = document
        self._tables = dict(tables)
        self._kernel.close()

    def read(self, session: Session) -> None:
        kernel, document, tables = self._kernel, self._document, self._tables
        syntax = Syntax()
        tables["syntax"] = syntax.nodes
        for name, *arguments in document["syntax"]:
            syntax.add(name, list(map(self._value, arguments)))
        sources = checked(self._value(document["source"]), _SOURCES, "source")
        tables["source"] = [Source(*it) for it in sources]
        self._read_settings(session)
        self._read_memory()
        self._read_rules(syntax)
        counted = kernel.results.chunker.counts.keys()
        self._read_run()
        require(kernel.results.chunker.counts.keys() == counted, "the counts of chunking")
        roster = session.team.roster
        for entry in document["threads"]:
            reader = _Reader(roster.add(checked(entry["name"], str, "name")), entry, tables)
            reader._read_memory()
            reader._read_run()
        roster.current = roster.by_name[document["current"]]
        for name, part in parts.common_parts(session):
            self._fill(part, document["parts"][name])
        for serial, count in zip(self._memory.serials, document["serials"], strict=True):
            serial.count = checked(count, int, "serials")
        kernel.random.setstate(self._value(document["random"]))
        kernel.rules.planner.multi_valued = {
            name for name, count in session.multi_valued.items() if count > 1
        }
        session.tracer.topics = set(document["topics"])
        require(session.tracer.topics <= TOPICS.keys(), "its topics")
        soundness.check_session(session)

    def _read_run(self) -> None:
        kernel, document = self._kernel, self._document
        self._read_matches()
        for table in ("identifier", "element", "preference", "instantiation"):
            for thing, entry in zip(self._tables[table], document[table], strict=True):
                self._fill(thing, entry["has"])
        self._read_goals()
        for name, part in parts.own_parts(self._thread):
            self._fill(part, document["parts"][name])
        for goal in kernel.stack.goals():
            goal.proposals = goal.state.slot(self._memory.proposal_key)
        soundness.check_thread(kernel, self._tables)
        for goal in kernel.stack.goals():
            if goal.tables_seen >= 0:  # so that the tables hear of what they read
                kernel.tables.look_up(goal.listing, goal.proposals)
        kernel.updater.censuses = len(self._memory.census)

    def _value(self, it: Any) -> Any:
        if type(it) is not dict:
            return tuple(map(self._value, it)) if type(it) is list else it
        ((tag, content),) = it.items()
        if tag in self._tables:
            return self._tables[tag][content]
        if tag == "constant":
            require(is_constant(content), "a constant")
            return self._memory.symbols.constant(content)
        if tag == "list":
            return list(map(self._value, content))
        if tag == "dict":
            return dict(map(self._value, content))
        if tag == "key":
            return self._key(*content)
        if tag == "place":
            return self._place(content)
        if tag == "task":
            return self._kernel.hierarchy.tasks[self._memory.symbols.constant(content)]
        if tag == "negation":
            return matches.gate_for(self._kernel, *self._value(content))
        owned = schema.make(_OWNED[tag], list(map(self._value, content[0])))
        self._fill(owned, content[1])
        return owned

    def _fill(self, thing: object, values: dict[str, Any]) -> None:
        for name, key, fits in schema.fields(thing):
            value = self._value(values[key])
            require(fits(value), name)
            setattr(thing, name, value)

    def _key(self, name: str, attribute: Any = None) -> Symbol:
        memory = self._memory
        keys = {"proposal": memory.proposal_key, "held": memory.held_key, "state": memory.state_key}
        return memory.census_key(self._value(attribute)) if name == "census" else keys[name]

    def _place(self, it: list[int] | None) -> Place | None:
        if it is None:
            return None
        source, start, end = self._tables["source"][it[0]], it[1], it[2]
        require(type(start) is type(end) is int and 0 <= start <= end <= len(source.text), "place")
        return Place(source, start, end)

    def _read_settings(self, session: Session) -> None:
        hierarchy = self._kernel.hierarchy
        require(all(map(is_constant, self._document["tasks"])), "its goals")
        for name in checked(self._document["schedules"], list[str], "schedules"):
            hierarchy.add_schedule(name, partial(_missing_schedule, name))
        for name in map(self._memory.symbols.constant, self._document["tasks"]):
            hierarchy.tasks[name] = Task(name, None, hierarchy.schedules)
        for name, group in parts.settings(session).items():
            for key, text in self._document["settings"][name].items():
                setting, text = group.by_name[key], checked(text, str, key)
                if isinstance(setting, Real):  # a schedule can take it where no command may
                    setting.value = float(text)
                else:
                    setting.assign(text)

    def _read_memory(self) -> None:
        """Make the records and thread their lists. The matcher hears of them later."""
        document, tables = self._document, self._tables
        soundness.check_lists(document)
        tables["identifier"] = list(map(_identifier, document["identifier"]))
        tables["identifier"][0] = self._memory.root
        tables["preference"] = preferences = list(map(self._preference, document["preference"]))
        tables["element"] = wmes = list(map(self._element, document["element"]))
        for identifier, entry in zip(tables["identifier"], document["identifier"], strict=True):
            identifier.is_state = entry["has"]["is_state"]
            identifier.first_link = _thread([wmes[it] for it in entry["links"]], "_link")
            for key, holds_proposals, changes, members in entry["slots"]:
                if members or holds_proposals:
                    slot = identifier.slot(checked(self._value(key), Symbol, "slots"))
                    checked((holds_proposals, changes), _SLOT, "slots")
                    slot.holds_proposals, slot.changes = holds_proposals, changes
                    for number in reversed(members):
                        wmes[number].slot = slot
                        slot.insert(wmes[number])
        for wme, entry in zip(wmes, document["element"], strict=True):
            wme.first_preference = _thread([preferences[it] for it in entry["preferences"]], "")
            for preference in wme.preferences():
                preference.wme = wme
            for former in checked(self._value(entry["former"]), _FORMER, "former")[::-1]:
                former.earlier, wme.former = wme.former, former

    def _preference(self, entry: dict[str, Any]) -> Preference:
        identifier, attribute, value = checked(self._value(entry["is"]), _TRIPLE, "is")
        if entry["kind"] == "selection":
            return Selection(identifier, attribute, value)
        kind = checked(entry["kind"], _MARKS, "kind")
        return Preference(kind, identifier, attribute, value, None)

    def _element(self, entry: dict[str, Any]) -> Wme:
        identifier, attribute, value = checked(self._value(entry["is"]), _TRIPLE, "is")
        slot = Slot(identifier, self._memory.proposal_key if entry["proposal"] else attribute)
        slot.holds_proposals = checked(entry["proposal"], bool, "proposal")
        return (Proposal if entry["proposal"] else Wme)(slot, attribute, value)

    def _read_rules(self, syntax: Syntax) -> None:
        """Rules that have been excised follow the loaded ones, if an old firing needs them."""
        rules, document = self._kernel.rules, self._document
        shapes = []
        for node, multi_valued in document["shape"]:
            rules.planner.multi_valued = set(checked(multi_valued, list[str], "shape"))
            rule = checked(syntax.nodes[node], Rule, "shape")
            shapes.append((rules.reader.shape(rule), syntax.blanks(rule)))
            rules.plan_for(shapes[-1][0])
        _check_rules(document["rule"])
        self._tables["rule"] = [
            self._rule(entry, shapes, number < document["loaded"])
            for number, entry in enumerate(document["rule"])
        ]
        require(len(rules.by_name) == document["loaded"], "its rules")
        rules.reader.warnings.clear()

    def _rule(
        self, entry: list[Any], shapes: list[tuple[Shape, int]], is_loaded: bool
    ) -> Production:
        name, index, constants, place, firings, current, future, internal, success, updates = entry
        shape, blanks = shapes[index]
        require(type(constants) is list and len(constants) == blanks, "a rule's constants")
        require(not (shape.gives_number and isinstance(constants[-1], str)), "a rule's value")
        rules = self._kernel.rules
        definition = Definition(name, shape, constants, self._place(place))
        if is_loaded:
            rules.add(definition)
        rule = rules.by_name[name] if is_loaded else rules.production(definition)
        rule.current_reward, rule.future_reward, rule.internal_reward = current, future, internal
        rule.success, rule.updates, rule.firings = success, updates, firings
        return rule

    def _read_matches(self) -> None:
        """Show the network working memory, and tell it which of its matches have fired."""
        kernel, document, tables = self._kernel, self._document, self._tables
        timetags = [(it["timetag"], number) for number, it in enumerate(document["element"])]
        for timetag, number in sorted(it for it in timetags if it[0]):
            tables["element"][number].timetag = checked(timetag, range(1, 2**56), "timetag")
            kernel.rete.add_wme(tables["element"][number])
        kernel.rules.finish_matching()
        found = {
            (it.production, *matches.as_written(it.production.plan, it.token)): it
            for it in matches.live(kernel)
            if it.production is not None
        }
        fired = set(document["fired"])
        tables["instantiation"] = [
            self._instantiation(entry, found if number in fired else None)
            for number, entry in enumerate(document["instantiation"])
        ]
        for instantiation in [tables["instantiation"][it] for it in document["retracting"]]:
            kernel.agenda.at(instantiation.level).retractions.add(instantiation)
        kernel.agenda.interrupter = None
        for identifier, entry in zip(tables["identifier"], document["identifier"], strict=True):
            ranks = {self._value(it[0]): rank for rank, it in enumerate(entry["slots"])}
            slots = sorted(identifier.slots(), key=lambda slot: ranks.get(slot.key, -1))
            identifier.first_slot = _thread(slots, "")

    def _instantiation(self, entry: dict[str, Any], found: dict[Any, Any] | None) -> Instantiation:
        kernel, level = self._kernel, checked(entry["has"]["level"], schema.LEVEL, "level")
        wmes = checked(self._value(entry["matched"]), _MATCHED, "matched")
        rule = None if entry["rule"] is None else self._tables["rule"][entry["rule"]]
        if found is not None:
            it: Instantiation = found[rule, *wmes]
            kernel.agenda.inhibit(it)
        else:
            token = matches.chain(kernel, rule.plan, wmes) if rule else kernel.rete.chain([*wmes])
            it = Instantiation(rule, token, level)
            it.status = checked(entry["status"], range(GONE + 1), "status")
            it.negations = checked(self._value(entry["negations"]), _GATES, "negations")
        if rule is None and it.status == FIRED:
            kernel.rete.watch(it)
        elif entry["revivable"] and rule is not None:
            rule.keep_revivable(it)
        for preference in [self._tables["preference"][each] for each in entry["supports"]][::-1]:
            preference.sibling, it.first_made = it.first_made, preference
        return it

    def _read_goals(self) -> None:
        """Make the stack. Each goal's state comes with its other fields."""
        kernel, scratch = self._kernel, WorkingMemory()
        parent: Goal | None = None
        for impasse in self._document["impasses"]:
            checked(impasse, range(len(IMPASSES)), "impasses")
            kernel.stack.bottom = goal = Goal(scratch, kernel.agenda, parent, impasse)
            if parent is None:
                kernel.stack.top = goal
            else:
                parent.child = goal
            kernel.learner.opened(goal)
            parent = goal


def _check_rules(entries: list[list[Any]]) -> None:
    """A column at a time and each value once, since there may be millions of rules."""
    for number, kind in enumerate(_RULE):
        if kind is not None:
            checked(list({it[number] for it in entries}), GenericAlias(list, kind), "rule")
    require(all(map(is_constant, {each for it in entries for each in it[2]})), "a rule's constants")


def _identifier(entry: dict[str, Any]) -> Identifier:
    letter, serial = checked(tuple(entry["name"]), _NAME, "name")
    return Identifier(letter, serial, checked(entry["level"], schema.LEVEL, "level"))


def _thread(members: Sequence[Any], suffix: str) -> Any:
    """Link records by their `next` and `previous`, and return the first."""
    for before, after in pairwise([None, *members, None]):
        if before is not None:
            setattr(before, f"next{suffix}", after)
        if after is not None:
            setattr(after, f"previous{suffix}", before)
    return members[0] if members else None


def _missing_schedule(name: str, run: GoalRun) -> float:
    hint = "A saved agent holds no Python. Give the function again, with add_schedule."
    raise RunError(f"the schedule {name} of {run.goal} is missing", hint=hint)
