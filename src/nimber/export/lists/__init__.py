"""Programs for laws of lists and words of any length: any formula of the rule language, in Python or C++."""
