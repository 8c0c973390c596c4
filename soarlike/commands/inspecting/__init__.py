"""Commands that show memory and matches, and change nothing."""
