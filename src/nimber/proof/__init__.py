"""The trusted part: automata over digits, and the checkers that prove a law for every size."""
