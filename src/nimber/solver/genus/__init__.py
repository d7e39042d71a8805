"""The genus of a position or of each in a table, and the misère outcomes that follow from it."""
