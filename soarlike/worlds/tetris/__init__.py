"""Tetris of any size, with or without a limit on the time for thought."""

from soarlike.worlds.tetris.env import TetrisEnv
from soarlike.worlds.tetris.timed import TimedTetrisEnv

__all__ = ["TetrisEnv", "TimedTetrisEnv"]
