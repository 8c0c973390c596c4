"""An agent as a file, from which it goes on exactly as it would have."""
