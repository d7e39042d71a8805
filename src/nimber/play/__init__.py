"""Listing moves, reading the move that a player types, and replying to it."""
