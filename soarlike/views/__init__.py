"""The agent as Python sees it: snapshots, events and callbacks. Looking changes nothing."""
