"""Known games: the rule, the theorem and its wording, in one file each."""
