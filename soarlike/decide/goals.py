"""The goal stack, and the elements that the architecture keeps on each state."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from soarlike.decide.cooling import Task
from soarlike.decide.semantics import NO_IMPASSE, OPERATOR_NO_CHANGE, STATE_NO_CHANGE, reasons_for
from soarlike.match.agenda import Agenda
from soarlike.match.rete import Rete
from soarlike.memory.elements import MEMORY_LINK, Identifier, Proposal, Wme
from soarlike.memory.preferences import NUMERIC, Instantiation, Preference, Selection
from soarlike.memory.symbols import Symbol
from soarlike.memory.working import Serial, WorkingMemory

# For each impasse, its ^attribute, ^impasse and ^choices.
IMPASSES: Final = (
    ("", "", ""),
    ("operator", "constraint-failure", "none"),
    ("operator", "conflict", "multiple"),
    ("operator", "tie", "multiple"),
    ("state", "no-change", "none"),
    ("operator", "no-change", "none"),
)
_IN_BRACKETS: Final = [f" ({it[0]} {it[1]})" if it[1] else "" for it in IMPASSES]


@final
class Goal:
    def __init__(
        self, memory: WorkingMemory, agenda: Agenda, parent: Goal | None, impasse: i64
    ) -> None:
        self.parent: Final = parent
        self.child: Goal | None = None
        self.level: i64 = 1 if parent is None else parent.level + 1
        self.pending: Final = agenda.at(self.level)
        # The impasse in its parent that it serves.
        self.impasse = impasse
        # Whether that is a tie among indifferent operators, raised because their values are unsure.
        self.is_gated = False
        self.state = state = memory.state_serial.identifier(self.level)
        state.is_state = True
        self._listed = memory.provide(memory.root, memory.state_key, state)
        assert self._listed.wme is not None
        self.listing: Wme = self._listed.wme
        state.anchor = self.listing
        self.proposals = state.slot(memory.proposal_key)
        self.proposals.holds_proposals = True
        self.reward_link = memory.reward_serial.identifier(self.level)
        self.selection: Preference | None = None
        # Its latest selection, which outlasts its operator's retraction.
        self.last_selection: Selection | None = None
        # Whether none of its substates has had a result while chunking was on.
        self.is_bottom = True
        # The value that its operator had when it was selected.
        self.value = 0.0
        self.task: Task | None = None
        # The count of changes to its proposals at its last decision, and at its last check.
        self.decided: i64 = 0
        self.checked: i64 = 0
        # The count of changes to the value tables that its decision rests on, or -1.
        self.tables_seen: i64 = -1
        self.table_matches: list[object] = []
        # Whether a higher state's rules broke in after a wave of its elaborations.
        self.interrupted = False
        # The wave in which it first made an o-supported element, or -1.
        self.first_persisted: i64 = -1
        # Elements that describe the impasse's candidates, by attribute and value.
        self.items: dict[tuple[Symbol, Symbol], Preference] | None = None
        # Its o-supported results, which last only as long as it does. Their clones may stay.
        self.results: list[Preference] = []
        self._results_kept = 0
        # Its elements whose source has changed. A later source can rest on the element itself,
        # and such cycles are cut when it ends, so that reference counts free its history.
        self.resourced: Final[list[Wme]] = []

    def close(self, memory: WorkingMemory) -> None:
        for result in self.results:
            memory.remove(result)
        for wme in self.resourced:
            if wme.identifier.level >= self.level:
                wme.source = wme.former = None
        memory.remove(self._listed)
        self.state.is_state = False
        self.proposals.holds_proposals = False
        self.proposals.drop_if_unused()

    def forget_removed_results(self) -> None:
        if len(self.results) > self._results_kept * 2 + 4:
            self.results = [result for result in self.results if result.wme is not None]
            self._results_kept = len(self.results)

    def mark_as_lowest_learner(self) -> None:
        above = self.parent
        while above is not None and above.is_bottom:
            above.is_bottom = False
            above = above.parent

    def description(self) -> str:
        return self.state.text() + _IN_BRACKETS[self.impasse]

    def has_task_below(self) -> bool:
        goal = self.child
        while goal is not None and goal.task is None:
            goal = goal.child
        return goal is not None


class GoalListener:
    def opened(self, goal: Goal) -> None:
        raise NotImplementedError

    def closing(self, goal: Goal) -> None:
        """Hear of a goal's end, while its elements are still there."""
        raise NotImplementedError


@final
class _Link:
    """An identifier that every state has, and the links below it."""

    def __init__(self, attribute: Symbol, serial: Serial, below: list[_Link]) -> None:
        self.attribute = attribute
        self.serial = serial
        self.below = below
        self.command: i64 = MEMORY_LINK if attribute.value == "command" else 0


@final
class GoalStack:
    def __init__(self, memory: WorkingMemory, rete: Rete, listener: GoalListener) -> None:
        self._memory: Final = memory
        self._rete: Final = rete
        self._listener: Final = listener
        word = memory.symbols.string
        self._type, self._state, self._superstate = word("type"), word("state"), word("superstate")
        self._reward_link, self._present_id = word("reward-link"), word("present-id")
        self._descriptions: Final = [
            [
                (word("attribute"), word(attribute)),
                (word("impasse"), word(impasse)),
                (word("choices"), word(choices)),
                (word("quiescence"), word("t")),
            ]
            for attribute, impasse, choices in IMPASSES
        ]
        self._item_names: Final = [
            (word(it), word(f"{it}-count")) for it in ("item", "non-numeric")
        ]
        ports = [_Link(word(name), memory.serial(name), []) for name in ("command", "result")]
        self._epmem: Final = _Link(word("epmem"), memory.serial("E"), ports)
        self._smem: Final = _Link(word("smem"), memory.serial("L"), ports)
        self.top = self.bottom = self._open(None, NO_IMPASSE)

    def goals(self) -> list[Goal]:
        goals = [self.top]
        while (child := goals[-1].child) is not None:
            goals.append(child)
        return goals

    def depth(self) -> i64:
        return self.bottom.level if self.top.state.is_state else 0

    def at(self, level: i64) -> Goal:
        goal = self.bottom
        while goal.level > level and goal.parent is not None:
            goal = goal.parent
        return goal

    def select(self, goal: Goal, proposal: Proposal, candidates: list[Proposal]) -> None:
        selection = Selection(goal.state, self._memory.operator, proposal.value)
        self._memory.add(selection)
        if goal.level > 1:
            selection.reasons = reasons_for(proposal, candidates)
            goal.last_selection = selection
        source = proposal.source
        while source is not None and source.instantiation is not None:
            selection.instantiation, selection.action = source.instantiation, source.action
            source = source.clone if source.instantiation.level > goal.level else None
        goal.selection = selection

    def deselect(self, goal: Goal) -> None:
        """Undo a goal's decision: its operator, or its impasse, and every goal below."""
        self.pop_below(goal)
        if goal.selection is not None:
            self._memory.remove(goal.selection)
            goal.selection = None
        goal.tables_seen = -1

    def push(self, impasse: i64) -> Goal:
        self.bottom.child = goal = self._open(self.bottom, impasse)
        self.bottom = goal
        return goal

    def pop_below(self, goal: Goal) -> None:
        while self.bottom is not goal and (parent := self.bottom.parent) is not None:
            self._listener.closing(self.bottom)
            self.bottom.close(self._memory)
            parent.child = None
            self.bottom = parent

    def close_top(self) -> None:
        self.pop_below(self.top)
        self.top.close(self._memory)

    def open_top(self) -> None:
        self.top = self.bottom = self._open(None, NO_IMPASSE)

    def list_items(self, goal: Goal, candidates: list[Proposal]) -> None:
        """Make a substate's ^item and ^non-numeric, and their counts, describe these candidates."""
        if goal.impasse == STATE_NO_CHANGE or goal.impasse == OPERATOR_NO_CHANGE:
            return
        memory = self._memory
        wanted: dict[tuple[Symbol, Symbol], Proposal | None] = {}
        unvalued = [it for it in candidates if not it.kinds & NUMERIC]
        for index, members in enumerate([candidates, unvalued]):
            attribute, count = self._item_names[index]
            for member in members:
                wanted[attribute, member.value] = member
            if members:
                wanted[count, memory.symbols.integer(len(members))] = None
        old = goal.items or {}
        goal.items = {}
        for key, proposal in wanted.items():
            item = old.pop(key) if key in old else memory.provide(goal.state, key[0], key[1])
            goal.items[key] = item
            if proposal is not None:
                item.instantiation = Instantiation(None, self._rete.chain([proposal]), goal.level)
        for item in old.values():
            memory.remove(item)

    def _open(self, parent: Goal | None, impasse: i64) -> Goal:
        memory = self._memory
        goal = Goal(memory, self._rete.agenda, parent, impasse)
        state = goal.state
        memory.provide(state, self._type, self._state)
        superstate = memory.symbols.string("nil") if parent is None else parent.state
        memory.provide(state, self._superstate, superstate)
        memory.provide(state, self._reward_link, goal.reward_link)
        epmem = self._provide_link(state, self._epmem)
        memory.provide(epmem, self._present_id, memory.symbols.integer(1))
        self._provide_link(state, self._smem)
        if parent is not None:
            for attribute, value in self._descriptions[impasse]:
                memory.provide(state, attribute, value)
        self._listener.opened(goal)
        return goal

    def _provide_link(self, owner: Identifier, link: _Link) -> Identifier:
        identifier = link.serial.identifier(owner.level)
        identifier.command = link.command
        self._memory.provide(owner, link.attribute, identifier)
        for below in link.below:
            self._provide_link(identifier, below)
        return identifier


def name_of(operator: Symbol) -> str:
    elements = operator.elements() if isinstance(operator, Identifier) else []
    return " ".join([wme.value.spelling() for wme in elements if wme.attribute.value == "name"])


def describe(operator: Symbol) -> str:
    name = name_of(operator)
    return f"{operator.spelling()} ({name})" if name else operator.spelling()


def _constants(operator: Symbol) -> list[tuple[str, str]]:
    wmes = operator.elements() if isinstance(operator, Identifier) else []
    constants = [it for it in wmes if not isinstance(it.value, Identifier)]
    return sorted((it.attribute.text(), str(it.value.value)) for it in constants)


def plain_name(operator: Symbol) -> str:
    return " ".join(value for attribute, value in _constants(operator) if attribute == "name")


def label(operator: Symbol) -> str:
    """Its name and its constants, as in `move direction=north`."""
    others = [f"{key}={value}" for key, value in _constants(operator) if key != "name"]
    return " ".join([plain_name(operator) or operator.text(), *others])
