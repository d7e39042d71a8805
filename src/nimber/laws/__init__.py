"""One module for each kind of proved law: how it answers, counts, is worded and is stored. `kinds` lists them."""
