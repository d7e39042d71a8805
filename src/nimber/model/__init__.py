"""The words every floor shares: games, positions, oracles, budgets and errors."""
