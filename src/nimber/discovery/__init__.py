"""The guessers. Nothing here is trusted: each hands its claims to `certify`."""
