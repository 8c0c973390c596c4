"""The fuel taxi: fetch a passenger and deliver them without running dry."""

from soarlike.worlds.taxi.env import TaxiEnv
from soarlike.worlds.taxi.fickle import FickleTaxiEnv
from soarlike.worlds.taxi.rules import Start, State
from soarlike.worlds.taxi.solver import Solution, solve

__all__ = ["FickleTaxiEnv", "Solution", "Start", "State", "TaxiEnv", "solve"]
