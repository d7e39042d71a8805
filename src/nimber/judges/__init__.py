"""Contest protocols, and stress-testing a program against them."""
