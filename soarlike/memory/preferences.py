"""Preferences, and the instantiations that support them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from soarlike.memory.elements import Identifier, Wme
from soarlike.memory.symbols import Symbol

if TYPE_CHECKING:
    from soarlike.language.rules import Make
    from soarlike.learn.chunking.basis import Basis
    from soarlike.match.production import Production
    from soarlike.match.tokens import Gate, Token

# One bit each, so that the kinds of preference for an operator make a set.
ACCEPTABLE: Final = 1
REQUIRE: Final = 2
REJECT: Final = 4
PROHIBIT: Final = 8
BEST: Final = 16
WORST: Final = 32
INDIFFERENT: Final = 64
BETTER: Final = 128
WORSE: Final = 256
BINARY_INDIFFERENT: Final = 512
NUMERIC: Final = 1024

UNARY: Final = {
    "+": ACCEPTABLE,
    "!": REQUIRE,
    "-": REJECT,
    "~": PROHIBIT,
    ">": BEST,
    "<": WORST,
    "=": INDIFFERENT,
}
BINARY: Final = {">": BETTER, "<": WORSE, "=": BINARY_INDIFFERENT}
MARKS: Final = {NUMERIC: "=", **{kind: mark for it in (UNARY, BINARY) for mark, kind in it.items()}}

# The life of an instantiation.
MATCHED: Final = 0
FIRED: Final = 1
UNMATCHED: Final = 2
GONE: Final = 3


@mypyc_attr(free_list_len=1)
class Preference:
    def __init__(
        self,
        kind: i64,
        identifier: Identifier,
        attribute: Symbol,
        value: Symbol,
        instantiation: Instantiation | None,
        action: Make | None = None,
    ) -> None:
        self.kind = kind
        self.identifier: Final = identifier
        self.attribute: Final = attribute
        self.value: Final = value
        self.referent: Symbol | None = None
        self.instantiation = instantiation
        self.action = action
        self.o_supported = False
        # Input and the architecture's own elements are beyond the reach of rejects.
        self.architectural = False
        # Set while it is in preference memory.
        self.wme: Wme | None = None
        self.next: Preference | None = None
        self.previous: Preference | None = None
        # The next that the same instantiation made.
        self.sibling: Preference | None = None
        # If it is a result, its copy that the justification supports.
        self.clone: Preference | None = None
        # Set for a result that is dropped, because a chunk that exists would give the same.
        self.is_void = False
        # Whether it was local before it became a part of a result. Only chunking notes this.
        self.was_lifted = False

    def removes(self) -> bool:
        """Whether it acts once, on the other preferences, instead of joining them."""
        return self.kind == REJECT and self.o_supported

    def rule(self) -> Production | None:
        """The rule that made it, here or in a substate."""
        made = self.instantiation
        return None if made is None else made.production or made.summarizes

    def is_clone_of(self, other: Preference) -> bool:
        """Whether it is the other, or took over from it as a result went up the stack."""
        return other is self or (other.clone is not None and self.is_clone_of(other.clone))

    def is_superseded(self) -> bool:
        """Whether a clone, or an older chunk, does all that it would."""
        if self.clone is None or self.is_void:
            return self.is_void
        return self.clone.o_supported or self.clone.is_superseded()


@final
@mypyc_attr(free_list_len=1)
class Selection(Preference):
    """What puts a state's operator in working memory. It follows from the operator's proposal."""

    def __init__(self, state: Identifier, attribute: Symbol, operator: Symbol) -> None:
        super().__init__(ACCEPTABLE, state, attribute, operator, None)
        self.architectural = True
        self.reasons: list[Preference] = []


@final
@mypyc_attr(free_list_len=1)
class Instantiation:
    """One match of a rule, or a justification, which has no production.

    It keeps what it matched as a chain of tokens, which outlives the match itself.
    """

    def __init__(self, production: Production | None, token: Token, level: i64) -> None:
        self.production: Final = production
        self.token = token
        # The depth of the lowest state that it tests.
        self.level = level
        self.status: i64 = MATCHED
        self.o_supported = False
        self.first_made: Preference | None = None
        # The next instantiation of the same token, where rules share all their conditions.
        self.next_match: Instantiation | None = None
        # A justification's negated conditions.
        self.negations: list[Gate] | None = None
        # For a justification, the rule that returned its results.
        self.summarizes: Production | None = None
        # What chunking makes of it, where that does not follow from its rule.
        self.basis: Basis | None = None
        # How many sources of elements had been replaced when it fired.
        self.fired_at: i64 = 0
        self.in_dependency_set = False
        self.is_revivable = False
        self.mark: i64 = 0

    def support(self, preference: Preference) -> None:
        """Give a preference its support. One with o-support does not go when this retracts."""
        if self.o_supported:
            preference.o_supported = True
        else:
            preference.sibling = self.first_made
            self.first_made = preference


def made_at(preference: Preference | None, level: i64) -> Preference | None:
    """The preference, or its clone, that an instantiation at this level supports."""
    while preference is not None and preference.instantiation is not None:
        if preference.instantiation.level == level:
            return preference
        preference = preference.clone
    return None
