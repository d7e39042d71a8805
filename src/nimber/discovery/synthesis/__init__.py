"""The synthesiser: the grammar of laws, and what enumerates and combines its terms, whatever the positions are."""
