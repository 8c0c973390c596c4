"""Goal dependency sets: the elements of higher states on which a substate's o-support rests."""

from __future__ import annotations

from soarlike.memory.elements import Identifier, Slot, Wme
from soarlike.memory.preferences import ACCEPTABLE, Instantiation, made_at


def depend_on_slot(state: Identifier, slot: Slot) -> bool:
    """Add to a state's set all that a slot's values rest on above it, directly or not.

    As in Soar, those with i-support count too. Returns whether all of that is still in memory.
    """
    unexplored: list[Instantiation] = []
    wme = slot.first
    while wme is not None:
        for preference in wme.preferences():
            maker = preference.instantiation
            if preference.kind == ACCEPTABLE and maker is not None and maker.level == state.level:
                unexplored.append(maker)
        wme = wme.next
    return _depend(state, unexplored)


def _depend(state: Identifier, unexplored: list[Instantiation]) -> bool:
    intact = True
    while unexplored:
        explored = unexplored.pop()
        if explored.in_dependency_set:
            continue
        explored.in_dependency_set = True
        for wme in explored.token.matched():
            if wme.identifier.level < state.level:
                _include(wme, state)
                intact = intact and wme.timetag != 0
                continue
            # What a local o-supported element rests on is in the set already.
            local = made_at(wme.source_for(explored), state.level)
            if local is not None and local.instantiation is not None and not local.o_supported:
                unexplored.append(local.instantiation)
    return intact


def _include(wme: Wme, state: Identifier) -> None:
    holder = wme.dependent
    if holder is None or not holder.is_state or holder.level > state.level:
        wme.dependent = state
