"""Experiments: reading one from its file, running it, and storing each run."""
