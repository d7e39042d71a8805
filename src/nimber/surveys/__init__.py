"""One task over many games, on local processes or on a cluster."""
