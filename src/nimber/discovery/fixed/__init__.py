"""The synthesiser at work on a fixed few numbers, with a table or a proved automaton for its teacher."""
