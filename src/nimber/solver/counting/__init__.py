"""Counting positions in a box: from a table, or from a proved law."""
