"""Threads with a goal stack each, which share one rule base and choose together."""
