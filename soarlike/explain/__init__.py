"""Answers to why and why-not, as lines of text."""
