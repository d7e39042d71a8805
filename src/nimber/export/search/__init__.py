"""Programs that answer by a memoised search, for a game with no law."""
