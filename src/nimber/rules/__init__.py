"""Text, sets and Python functions into one rule tree, and its evaluator."""
