"""Explanation-based chunking: from the reasoning behind a result to a rule that sums it up."""
