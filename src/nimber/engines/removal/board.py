"""What the kernels of a removal game share. A set of moves is a wide word, with a bit for each move."""

from __future__ import annotations

from dataclasses import dataclass

from nimber.engines.native.kernel import Record
from nimber.engines.native.words import Array, Stop

# The search gives these their values, after the kernels' own text.
WORDS = 1
"""In a set of moves."""
DIRECTED = False
"""Whether some move rules out another that does not rule it out."""
MISERE = False

UNKNOWN = -1
ANY_VALUE = 63
"""The table notes only the values below this that a piece lacks, so for another the value itself is found."""


class Paused(Stop):
    """The slice is over. All that was found is in the table, so the search is simply begun again."""


class TableFull(Stop):
    pass


class StackFull(Stop):
    pass


class TooDeep(Stop):
    """The machine's own stack might not hold more."""


@dataclass
class Board(Record):
    # For each move, a set of moves.
    single: Array
    kills: Array
    """Those that it rules out, itself among them."""
    killers: Array
    """Those that rule it out."""
    touches: Array
    """Both of these."""
    near: Array
    """Those that touch one that it kills."""
    mutual: Array
    """Just one set: the moves that kill another which kills them."""
    columns: Array
    """`touches`, `kills` and `killers` again: word 0 of every move, then word 1 of every move, and so on."""
    remoteness: Array
    """From 0 for the most central move to 64."""

    # The open table. An entry stands for all the pieces that are isomorphic to its own.
    table: Array
    """An entry is a hash, its facts, and after some padding a piece. The index of its facts names it."""
    table_pieces: Array
    """The same memory, as sets."""
    recent_pieces: Array
    """The pieces that were met last, which are then known without their colours."""
    recent_hashes: Array
    recent_entries: Array

    # Room for comparing two pieces.
    planes: Array
    plane_words: Array
    plane_bytes: Array
    blocks: Array
    colours: Array
    other_colours: Array
    order: Array
    image: Array
    source: Array
    untried: Array
    layers: Array

    # The options of the positions that are being searched.
    pieces: Array
    piece_hashes: Array
    piece_entries: Array
    options: Array
    ranks: Array

    uses_colours: int = True
    found_equal: int = 0
    found_like: int = 0
    """How often a large piece was an entry's own, and how often it was only proposed as the same game."""
    uses_couples: int = True
    searches: int = 0
    most_entries: int = 0
    entries: int = 0
    piece_count: int = 0
    option_count: int = 0
    steps: int = 0
    slice_steps: int = 0
    most_steps: int = 0
    """Where a slice ends even with no result."""
    last_step: int = 0
