"""Why a typed move is not legal, in words. All of it comes from the rule and its moves, and none from a name."""
