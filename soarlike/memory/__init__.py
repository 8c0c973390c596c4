"""Symbols, working memory, preferences and their support."""
