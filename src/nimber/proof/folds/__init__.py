"""Reading rules and formulas on lists of any length into terms about one list, its items and its folds."""
