"""The untrusted guessers for lists and words of any length. None of them knows a game."""
