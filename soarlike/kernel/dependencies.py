"""Goal dependency sets: the elements of higher states on which a substate's o-support rests."""

from __future__ import annotations

from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.preferences import Instantiation, made_at


def depend(state: Identifier, instantiation: Instantiation) -> bool:
    """Add to a state's set all that an instantiation tested above it, directly or not.

    Returns whether all of that is still in working memory.
    """
    intact = True
    unexplored = [instantiation]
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
