"""Solving a file of positions."""
