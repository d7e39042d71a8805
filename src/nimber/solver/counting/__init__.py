"""Counting positions in a box: from a table, a proved period or a proved law."""
