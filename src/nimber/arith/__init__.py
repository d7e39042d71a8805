"""Exact integer arithmetic that games are built on."""
