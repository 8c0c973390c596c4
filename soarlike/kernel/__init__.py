"""The decision cycle, firing, input and output, and events."""
