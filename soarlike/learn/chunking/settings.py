"""The settings of the `chunk` command."""

from __future__ import annotations

from typing import Final, final

from soarlike.memory.elements import DONT_LEARN, FORCE_LEARN, Identifier, Wme
from soarlike.memory.symbols import STRING, Symbol
from soarlike.settings import Choice, Count, Settings, Switch

NEVER: Final = 0
ALWAYS: Final = 1
ONLY: Final = 2
EXCEPT: Final = 3

KINDS: Final = ("any", "constant", "identifier", "operator", "state")
# The attributes of a state to which the architecture gives one value.
BUILT_IN_SINGLETONS: Final = frozenset(
    ["superstate", "operator", "type", "impasse", "attribute", "reward-link", "smem", "epmem"]
)


@final
class ChunkSettings(Settings):
    def __init__(self) -> None:
        super().__init__()
        self.when = self.declare(
            Choice(
                "chunking",
                ["never", "always", "only", "except"],
                "Learn in no state, in all, only after force-learn, or except after dont-learn.",
            )
        )
        self.bottom_only = self.declare(
            Switch("bottom-only", False, "Do not learn in a state whose substates had results.")
        )
        self.naming = self.declare(
            Choice("naming-style", ["rule", "numbered"], "Name a chunk after its rule, or count.")
        )
        self.max_chunks = self.declare(Count("max-chunks", 50, "The most chunks in one phase."))
        self.max_dupes = self.declare(
            Count("max-dupes", 3, "The most duplicate chunks from one rule in one decision.")
        )
        self.add_osk = self.declare(
            Switch("add-osk", True, "A result rests on the preferences that chose its operators.")
        )
        self.local_negations = self.declare(
            Switch("allow-local-negations", True, "Learn though a negation tested the substate.")
        )
        self.automatic_singletons = self.declare(
            Switch(
                "automatically-create-singletons",
                True,
                "Conditions that matched one element become one condition.",
            )
        )
        self.interrupt = self.declare(Switch("interrupt", False, "Stop after learning a chunk."))
        self.explain_interrupt = self.declare(
            Switch("explain-interrupt", False, "Stop after a chunk that `explain` records.")
        )
        self.warning_interrupt = self.declare(
            Switch("warning-interrupt", False, "Stop when a chunk is refused or needs repair.")
        )
        # For an attribute, the kinds of subject and of value for which it has one value.
        self.singletons: dict[str, tuple[str, str]] = {}

    def allows(self, state: Identifier) -> bool:
        when = self.when.index
        if when == ONLY:
            return state.learning & FORCE_LEARN != 0
        return when == ALWAYS or (when == EXCEPT and not state.learning & DONT_LEARN)

    def is_singleton(self, wme: Wme) -> bool:
        if wme.attribute.kind != STRING:
            return False
        name = wme.attribute.text()
        if wme.identifier.is_state and name in BUILT_IN_SINGLETONS:
            if not wme.slot.holds_proposals:
                return True
        pattern = self.singletons.get(name)
        if pattern is None:
            return self.automatic_singletons.on
        subject, value = pattern
        return subject in ("any", kind_of(wme.identifier)) and value in ("any", kind_of(wme.value))


def kind_of(symbol: Symbol) -> str:
    if not isinstance(symbol, Identifier):
        return "constant"
    if symbol.is_state:
        return "state"
    link = symbol.first_link
    while link is not None and not link.slot.holds_proposals:
        link = link.next_link
    return "identifier" if link is None else "operator"
