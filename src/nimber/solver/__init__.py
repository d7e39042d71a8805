"""Chooses an oracle for each part, and combines the parts of a sum."""
