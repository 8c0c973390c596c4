"""What an agent has one of, however many threads it runs."""

from __future__ import annotations

from random import Random
from typing import Final, final

from soarlike.decide.cooling import Hierarchy
from soarlike.decide.exploration import Exploration
from soarlike.kernel import signals
from soarlike.kernel.events import Events
from soarlike.kernel.limits import Limits
from soarlike.learn.settings import RlSettings
from soarlike.match.brake import Brake
from soarlike.memory.working import WorkingMemory


@final
class Commons:
    def __init__(self, seed: int | None, memory: WorkingMemory) -> None:
        self.random: Final = Random(seed)
        self.events: Final = Events()
        self.limits: Final = Limits()
        self.brake: Final = Brake(self.limits.max_matches, self.limits.max_elements, signals.poll)
        self.exploration: Final = Exploration(self.random)
        self.hierarchy: Final = Hierarchy(self.exploration.temperature.parameter, memory.symbols)
        self.rl: Final = RlSettings()
