"""Deciding how long to think: the value of computation, and anytime algorithms."""

from typing import TYPE_CHECKING

from soarlike import lazy
from soarlike.deliberation.doubling import Doubling
from soarlike.deliberation.profiles import Profile
from soarlike.deliberation.sequencing import Schedule, best_sequence, sequence_quality

if TYPE_CHECKING:
    from soarlike.deliberation.allocation import Allocation, Contract, allocate
else:
    # Every agent imports this package, and allocation alone needs NumPy.
    __getattr__ = lazy.attributes(
        __name__, Allocation="allocation", Contract="allocation", allocate="allocation"
    )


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
