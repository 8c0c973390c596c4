"""Whether earlier decisions still follow from the preferences."""

from __future__ import annotations

from mypy_extensions import i64

from soarlike.decide.goals import Goal
from soarlike.decide.semantics import (
    NO_IMPASSE,
    STATE_NO_CHANGE,
    TIE,
    Outcome,
    resolve,
    ties_unvalued,
)
from soarlike.match.tables import ValueTables


def values_changed(goal: Goal, tables: ValueTables) -> bool:
    """Whether RL rules that its decision rests on have begun or ceased to match."""
    if goal.tables_seen < 0 or goal.tables_seen == tables.changes:
        return False
    tables.look_up(goal.listing, goal.proposals)
    if tables.matches() != goal.table_matches:
        return True
    goal.tables_seen = tables.changes
    return False


def note_new_values(goal: Goal, tables: ValueTables) -> None:
    """Count a change to what RL rules read as a change to a goal's preferences.

    Only a state no-change would be renewed by a false alarm, so only there are they looked up.
    """
    child = goal.child
    if child is None or child.impasse != STATE_NO_CHANGE or values_changed(goal, tables):
        goal.tables_seen = tables.changes
        goal.proposals.changes += 1


def first_inconsistent(top: Goal, tables: ValueTables, level: i64) -> Goal | None:
    """The highest goal, down to this level, whose decision would now be another."""
    goal: Goal | None = top
    while goal is not None and goal.level <= level:
        if goal.proposals.changes != goal.checked and not _is_consistent(goal, tables):
            return goal
        goal = goal.child
    return None


def first_tied(top: Goal, tables: ValueTables, level: i64, timetag: i64) -> Goal | None:
    """The highest goal above a level whose operator ties with a proposal since a timetag.

    In Soar, a decision is checked before RL rules have fired for what a substate proposed.
    """
    goal: Goal | None = top
    while goal is not None and goal.level < level:
        if goal.selection is not None and goal.proposals.changes != goal.checked:
            outcome = resolve(goal.proposals, goal.listing, tables)
            is_settled = outcome.used_tables and outcome.impasse == NO_IMPASSE
            if is_settled and ties_unvalued(outcome.candidates, timetag):
                return goal
        goal = goal.child
    return None


def _is_consistent(goal: Goal, tables: ValueTables) -> bool:
    selection, child = goal.selection, goal.child
    if selection is None and child is None:
        return True
    outcome = resolve_and_note(goal, tables)
    consistent = False
    if selection is not None:
        for candidate in outcome.candidates:
            if candidate.value is selection.value:
                consistent = outcome.impasse == NO_IMPASSE
    elif child is not None and child.impasse != STATE_NO_CHANGE:
        consistent = child.impasse == outcome.impasse
    if not consistent:
        goal.checked = -1
    return consistent


def with_gate(goal: Goal, outcome: Outcome) -> Outcome:
    """A tie that the gate has raised stands until one candidate is left."""
    child = goal.child
    if child is not None and child.is_gated:
        if outcome.impasse == NO_IMPASSE and len(outcome.candidates) > 1:
            outcome.impasse = TIE
    return outcome


def resolve_and_note(goal: Goal, tables: ValueTables) -> Outcome:
    """Resolve a goal's preferences, and note what that rested on."""
    outcome = with_gate(goal, resolve(goal.proposals, goal.listing, tables))
    goal.checked = goal.proposals.changes
    goal.tables_seen = tables.changes if outcome.used_tables else -1
    if outcome.used_tables:
        goal.table_matches = tables.matches()
    return outcome
