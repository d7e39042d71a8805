"""A law for others to read or to check: scripts for MONA and Walnut, a picture, and a theorem in LaTeX."""
