"""What must hold among the records of an agent that has been read, before it may run.

The kernel relies on all of this without looking, and would fail or loop for ever without it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from soarlike.commands.session import Session
from soarlike.kernel.cycle import Kernel
from soarlike.kernel.limits import APPLY, PROPOSE
from soarlike.memory.elements import Identifier, Proposal, Wme
from soarlike.memory.preferences import FIRED, Instantiation, Preference, Selection
from soarlike.saving.kinds import require
from soarlike.teams.threads import ROOT

T = TypeVar("T")


def check_lists(document: Mapping[str, Any]) -> None:
    """Lists are threaded through their members, so none may stand in two of a kind, or twice."""
    identifiers = document["identifier"]
    for what, lists in {
        "slots": [slot[-1] for it in identifiers for slot in it["slots"]],
        "links": [it["links"] for it in identifiers],
        "preferences": [it["preferences"] for it in document["element"]],
        "supports": [it["supports"] for it in document["instantiation"]],
        "firings": [document["fired"], document["retracting"]],
    }.items():
        members = [it for each in lists for it in each]
        require(len(set(members)) == len(members) and min(members, default=0) >= 0, f"its {what}")


def check_thread(kernel: Kernel, tables: Mapping[str, list[Any]]) -> None:
    _check_identifiers(kernel, tables["identifier"])
    _check_preferences(kernel, tables["preference"])
    _check_goals(kernel)
    for it in tables["instantiation"]:
        _check_instantiation(it)
    present = [it for each in tables["identifier"] for it in each.elements()]
    timetags = {it.timetag for it in tables["element"]} - {0}
    require(len(present) == sum(it.timetag > 0 for it in tables["element"]), "its elements")
    require(len(present) == len(timetags), "its timetags")
    require(max(timetags, default=0) <= kernel.memory.timetags, "its timetags")
    require(kernel.phase in (PROPOSE, APPLY) or not kernel.elaborator.paused_after, "its phase")
    output = kernel.updater.output
    require(output._commands == {it.timetag: it for it in output._link.elements()}, "its output")


def _ends(starts: Iterable[T], following: Callable[[T], T | None]) -> bool:
    """Whether every chain comes to an end."""
    walk_of: dict[T, int] = {}
    for walk, start in enumerate(starts):
        it: T | None = start
        while it is not None and it not in walk_of:
            walk_of[it] = walk
            it = following(it)
        if it is not None and walk_of[it] == walk:
            return False
    return True


def _check_identifiers(kernel: Kernel, identifiers: list[Identifier]) -> None:
    memory, states = kernel.memory, {it.state for it in kernel.stack.goals()}
    links: Counter[object] = Counter()
    for identifier in identifiers:
        for wme in identifier.records():
            _check_element(kernel, identifier, wme)
            links[wme.value] += identifier is not memory.root or wme.attribute is memory.state_key
        for slot in identifier.slots():
            is_for_proposals = slot.key is memory.proposal_key and identifier.is_state
            require(slot.holds_proposals == is_for_proposals, "a slot for proposals")
    for identifier in identifiers:
        listed, link = [], identifier.first_link
        while link is not None:
            require(link.value is identifier and _is_in_a_slot(link), "a link")
            listed.append(link)
            link = link.next_link
        require(len(listed) == links[identifier], "the links to an identifier")
        require(identifier.is_state == (identifier in states), "which identifiers are states")
        if (anchor := identifier.anchor) is not None:
            require(anchor in listed, "an anchor")
            require(identifier.is_state or identifier.level == anchor.identifier.level, "a level")
        else:
            require(identifier is memory.root or not identifier.records(), "an anchor")
    above = {it: it.anchor.identifier for it in identifiers if it.anchor is not None}
    require(_ends(identifiers, above.get), "its anchors")


def _is_in_a_slot(wme: Wme) -> bool:
    return wme.identifier.find_slot(wme.slot.key) is wme.slot and wme.slot.find(wme.value) is wme


def _check_element(kernel: Kernel, identifier: Identifier, wme: Wme) -> None:
    memory, preferences = kernel.memory, wme.preferences()
    key = memory.proposal_key if isinstance(wme, Proposal) else wme.attribute
    require(wme.identifier is identifier and wme.slot.key is key, "the slot of an element")
    require(_is_in_a_slot(wme) and preferences, "an element")
    require(wme.source in preferences or not wme.timetag, "the source of an element")
    require(bool(wme.timetag) == (memory.support(wme) is not None), "the support of an element")
    for it in preferences:
        is_alike = it.attribute is wme.attribute and it.value is wme.value
        require(it.identifier is identifier and is_alike, "a preference")


def _check_preferences(kernel: Kernel, preferences: list[Preference]) -> None:
    holds = kernel.memory._holds
    for it in preferences:
        require(it.wme is None or _is_in_a_slot(it.wme), "a preference")
        is_held = it.wme is not None and isinstance(it.attribute, Identifier)
        require(is_held == (it in holds), "an identifier that is an attribute")
    require(_ends(preferences, lambda it: it.clone), "the clones of a preference")


def _check_instantiation(it: Instantiation) -> None:
    require(it.production is not None or it.status != FIRED or it.token.matched(), "a firing")


def _check_goals(kernel: Kernel) -> None:
    goals, memory = kernel.stack.goals(), kernel.memory
    for goal, experience in zip(goals, kernel.learner.experiences, strict=True):
        state, listing, selection = goal.state, goal.listing, goal.selection
        require(state.level == goal.level and bool(goal.impasse) == (goal.level > 1), "a goal")
        require(listing is goal._listed.wme and listing is state.anchor, "the listing of a goal")
        require(listing.identifier is memory.root, "the listing of a goal")
        require(goal.proposals.holds_proposals, "a slot for proposals")
        if selection is not None:
            require(isinstance(selection, Selection) and selection.identifier is state, "a choice")
            require(selection.wme is not None, "a choice")
        require(0 <= experience.caller <= len(goals), "the caller of a goal")
        require(0 <= experience.delegate <= len(goals), "the delegate of a goal")


def check_session(session: Session) -> None:
    roster = session.team.roster
    require(len(roster.by_name) == len(roster.threads), "the names of its threads")
    for thread in roster.threads:
        require((thread.parent is None) == (thread.name == ROOT), "the parent of a thread")
        require(thread.parent in (None, *roster.by_name), "the parent of a thread")
        children = [it.name for it in roster.threads if it.parent == thread.name]
        require(sorted(thread.children) == sorted(children), "the children of a thread")
    require(_ends(roster.by_name, lambda it: roster.by_name[it].parent), "its threads")
    require(all(session.aliases.values()), "an alias")
