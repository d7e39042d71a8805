"""One module for each known game. Its `ENTRY` is all that the rest of nimber sees."""
