"""The soarlike command."""
