"""Exhaustive methods: plain search and compiled tables."""
