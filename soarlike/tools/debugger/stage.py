"""The world's side of a run: where its episode stands, and how to come back to that."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gymnasium.utils import EzPickle

from soarlike.errors import RunError, SoarlikeError
from soarlike.lab.link import World
from soarlike.lab.tape import Tape


@dataclass
class Stage:
    world: World
    max_steps: int | None
    masks: bool
    tape: Tape | None = None
    episode: int = 0
    seed: int = 0
    actions: list[Any] = field(default_factory=list)
    last_action: str | None = None
    reward: float = 0.0
    inputs: dict[str, Any] = field(default_factory=dict)
    # The agent has yet to be shown the inputs.
    is_news: bool = True
    # "terminated" or "truncated" once the world has had its last word, and "over" after that.
    ending: str | None = "over"
    is_copied: bool = False

    def kept(self) -> Stage:
        """A record that later steps leave alone. A world that cannot be copied is shared."""
        record = replace(self, actions=list(self.actions), is_copied=False)
        # A copy of an EzPickle is a new world, without the old one's state.
        if not isinstance(self.world.unwrapped, EzPickle):
            with suppress(Exception):
                record.world, record.is_copied = copy.deepcopy(self.world), True
        return record

    def resumed(self) -> Stage:
        """A stage that goes on from a record. A shared world plays its episode again."""
        if self.is_copied:
            return self.kept()
        with blaming_the_world():
            self.world.reset(seed=self.seed)
            for action in self.actions:
                self.world.step(action)
        return replace(self, actions=list(self.actions))


@contextmanager
def blaming_the_world() -> Iterator[None]:
    try:
        yield
    except SoarlikeError:
        raise
    except Exception as error:
        raise RunError(f"the world raised {type(error).__name__}: {error}") from None
