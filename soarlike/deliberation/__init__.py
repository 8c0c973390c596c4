"""Deciding how long to think: the value of computation, and anytime algorithms."""

from soarlike.deliberation.allocation import Allocation, Contract, allocate
from soarlike.deliberation.doubling import Doubling
from soarlike.deliberation.profiles import Profile
from soarlike.deliberation.sequencing import Schedule, best_sequence, sequence_quality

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
