"""Reads PDDL and hierarchy files. Every error has its place."""
