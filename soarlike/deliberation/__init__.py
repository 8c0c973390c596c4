"""Deciding how long to think: the value of computation, and anytime algorithms."""

from importlib import import_module
from typing import TYPE_CHECKING

from soarlike.deliberation.doubling import Doubling
from soarlike.deliberation.profiles import Profile
from soarlike.deliberation.sequencing import Schedule, best_sequence, sequence_quality

if TYPE_CHECKING:
    from soarlike.deliberation.allocation import Allocation, Contract, allocate
else:

    def __getattr__(name):
        # Every agent imports this package, and allocation alone needs NumPy.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("soarlike.deliberation.allocation"), name)


__all__ = [
    "Allocation",
    "Contract",
    "Doubling",
    "Profile",
    "Schedule",
    "allocate",
    "best_sequence",
    "sequence_quality",
]
