"""The genus of a position, and the misère outcomes that follow from it."""
