"""The functions that actions can call. `registry.py` finds them by name."""
