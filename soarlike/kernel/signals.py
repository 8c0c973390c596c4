"""A place for Python to handle signals. This module must stay uncompiled."""


def poll() -> None:
    """Compiled loops never look for Ctrl-C, but the interpreter does on entering any function."""
