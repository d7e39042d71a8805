"""Putting a formula for lists or words of any length to the test: against search, and against its own equation."""
