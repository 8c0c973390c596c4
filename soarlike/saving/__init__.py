"""An agent as a file, from which it goes on exactly as it would have."""

from soarlike.saving.container import is_saved_agent

__all__ = ["is_saved_agent"]
