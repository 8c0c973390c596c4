"""What a function may see of the agent."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Final, final

from soarlike.errors import RunError
from soarlike.kernel.events import Events
from soarlike.language.lexer import LARGEST
from soarlike.memory.elements import Identifier
from soarlike.memory.symbols import SMALL, Symbol
from soarlike.memory.working import WorkingMemory


@final
class Scene:
    """The little of the agent that a function may use."""

    def __init__(
        self, memory: WorkingMemory, events: Events, random: Random, like: Scene | None = None
    ) -> None:
        self.memory: Final = memory
        self.symbols: Final = memory.symbols
        self.events: Final = events
        self.random: Final = random
        # Elements that a function such as `deep-copy` wants the firing to make.
        self.copies: Final[list[tuple[Identifier, Symbol, Symbol]]] = []
        self.constants_made = 0
        # The functions that Python has given to this agent.
        self.provided: Final[dict[str, Callable[[list[Symbol]], Symbol | None]]] = (
            {} if like is None else like.provided
        )

    def number(self, value: int | float) -> Symbol:
        if isinstance(value, int) and -SMALL < value < SMALL:
            return self.symbols.integer(value)
        if not -LARGEST < value < LARGEST:
            raise RunError("the result is too large")
        return self.symbols.constant(value)

    def stand_in(self, problem: str, text: str) -> Symbol:
        """Where Soar gives a fixed text for a value that it cannot find, warn and do the same."""
        self.events.warn(f"warning: {problem}")
        return self.symbols.string(text)
