"""Preference semantics, impasses, the goal stack, selection and cooling."""
