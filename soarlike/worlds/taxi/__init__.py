"""The fuel taxi: fetch a passenger and deliver them without running dry."""

from soarlike.worlds.taxi.env import TaxiEnv
from soarlike.worlds.taxi.rules import Start, State
from soarlike.worlds.taxi.solver import Solution, solve

__all__ = ["Solution", "Start", "State", "TaxiEnv", "solve"]
