"""Soar's command language."""
