"""The compiled memoised search, for any rule that is a tree.

`moves.py` writes the rule as a kernel that calls the `sequences` and `functions`. The `walk` is the same for all rules.
"""
