"""Untrusted guessers, the laws that they lead to, and programs for those laws."""
