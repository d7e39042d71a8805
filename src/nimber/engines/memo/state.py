"""What the kernels of the memoised search share."""

from __future__ import annotations

from dataclasses import dataclass

from nimber.engines.native.kernel import Record
from nimber.engines.native.words import Array, Stop

# The search gives these their values, after the kernels' own text.
GRUNDY = MISERE = SPLITS = False
LETTERS = False
"""Whether a position ends in a word."""
SHORT_KEYS = True
"""Whether a key is one word."""

LENGTH, ITEM, FIRST_NUMBER = 0, 1, 2
"""The fields of a key."""
NO_GOAL = 1 << 40


class RuleFails(Stop):
    """Where the evaluator would give an error."""


class TooManyMoves(Stop):
    """One position takes too long for a slice."""


class PlayCycles(Stop):
    pass


class Outgrown(Stop):
    """A position does not fit a key. `needed` says by how much."""


class NoRoomForPositions(Stop):
    pass


class NoRoomForItems(Stop):
    pass


class NoRoomForOptions(Stop):
    pass


class NoRoomForValues(Stop):
    pass


@dataclass
class State(Record):
    items: Array
    """All sequences: the letters, the constants, and from `base` up to `top` those of the position in hand."""
    held: Array
    """The items of sequences that are being built while others are."""
    constants: Array

    offsets: Array
    """For each field of a key, its first bit. No field lies across two words."""
    widths: Array
    needed: Array
    fixed: Array
    """For each field that no move changes, its value. The list or word stands at ITEM."""

    table: Array
    """An entry is a fact, and then a key."""
    stack: Array
    marks: Array
    """For each value from 64, the last turn in which an option had it."""

    base: int = 0
    top: int = 0
    held_count: int = 0
    key_words: int = 1
    longest: int = 0
    slot_mask: int = 0
    stored: int = 0
    height: int = 0
    steps: int = 0
    last_step: int = 0

    # The turn through the moves of one position.
    turn: int = 0
    fill: int = 0
    """The top of the stack, with the options that wait for a value."""
    quota: int = 0
    seen: int = 0
    has_moved: int = 0
    is_partial: int = 0
    unseen: int = 0
    """The options above `fill` that are still to be looked up."""

    # The move in hand.
    parts: int = 0
    is_dropped: int = 0
    goal: int = 0
    """Twice the number of the first goal that it reaches, and 1 more if whoever makes it loses."""
