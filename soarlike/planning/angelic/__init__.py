"""Angelic hierarchical search, after Marthi, Russell and Wolfe."""
