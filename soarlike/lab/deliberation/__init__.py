"""Metareasoning tried on agents and worlds, and its experiments."""
