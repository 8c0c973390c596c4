"""Deciding how long to think: the value of computation, and anytime algorithms."""
