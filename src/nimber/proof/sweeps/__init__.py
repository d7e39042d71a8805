"""The checker of laws for every length: each thing that could go wrong is ruled out by a sweep along the list."""
