"""A kernel that guesses which options are cheapest to search. It affects the time alone.

A rank is about the logarithm of the work, in units that make one more move in the largest piece count 64. The weights
were fitted on random positions of Cram, Node Kayles and queens.
"""

from __future__ import annotations

from nimber.engines.native.words import Array, bits, popcount
from nimber.engines.removal.board import ANY_VALUE, MISERE, UNKNOWN, WORDS, Board
from nimber.engines.removal.options import FIRST, KNOWN, LAST, LIKELY, MOVE, option_at, piece_of
from nimber.engines.removal.table import likely_facts

SURE, MIDDLE, HOPELESS = 0, 1 << 29, 1 << 30
NUMBER = (1 << 32) - 1
"""The bits of an item of `ranks` that hold the option's number. Its rank is above them."""

# What each of these adds to a rank.
LARGEST_MOVE = 64
SMALLER_MOVE = -32
END_MOVE = 40
"""One that kills at most two others."""
REMOTENESS = 6
WANTED_VALUE = -10
LACKED_VALUE = -64
"""A smaller value than the wanted one, which the piece is known not to have."""
CUT_OFF_MOVE = -124

FEW_OPTIONS = 28
"""For each option beyond these, two of the best are worth a look at their own moves."""
LOOKING = 1 << 14
"""A bound on the looks, times the size of each."""


def effort(board: Board, option: Array) -> int:
    largest = board.pieces[option[LAST]]
    total = MIDDLE + LARGEST_MOVE * popcount(largest) + REMOTENESS * board.remoteness[option[MOVE]]
    for place in range(option[FIRST], option[LAST]):
        total += SMALLER_MOVE * popcount(board.pieces[place])
    for move in bits(largest):
        total += END_MOVE * (popcount(board.kills[move] & largest) <= 3)
    board.steps += WORDS * popcount(largest) >> 1
    return total


def rank(board: Board, option: Array, value: int) -> int:
    if option[LIKELY] != UNKNOWN:
        return SURE if option[LIKELY] == value else HOPELESS
    wanted, facts = value ^ option[KNOWN], -1
    for place in range(option[FIRST], option[LAST] + 1):
        facts = likely_facts(board, place)
        if facts < 0:
            wanted ^= ~facts
        elif place < option[LAST]:
            return effort(board, option)
    if facts < 0:
        return HOPELESS if wanted else SURE
    wanted = min(wanted, ANY_VALUE)
    if facts >> wanted & 1:
        return HOPELESS
    return effort(board, option) + WANTED_VALUE * wanted + LACKED_VALUE * popcount(facts & (1 << wanted) - 1)


def brittleness(board: Board, piece: int) -> int:
    """How many moves the next move cuts off from the largest piece, on average and in 64ths."""
    cut_off = 0
    for move in bits(piece):
        rest = left = piece & ~board.kills[move]
        most = 0
        while popcount(rest) > most:
            found = piece_of(board, rest, board.near[move])
            rest ^= found
            most = max(most, popcount(found))
        cut_off += popcount(left) - most
    return 64 * cut_off // popcount(piece)


def insert(board: Board, first: int, place: int, ranked: int) -> None:
    """Put `ranked` among the sorted ranks from `first` up to `place`, which it takes."""
    while place > first and board.ranks[place - 1] > ranked:
        board.ranks[place] = board.ranks[place - 1]
        place -= 1
    board.ranks[place] = ranked


def sort_options(board: Board, first: int, value: int) -> None:
    """`ranks` gets the options from `first` on, those first that may have `value` and be cheap to search."""
    for number in range(first, board.option_count):
        insert(board, first, number, rank(board, option_at(board, number), value) << 32 | number)
    if MISERE or not board.uses_colours or board.ranks[first] >> 32 == SURE:
        return
    count = board.option_count - first
    looks = min(2 * (count - FEW_OPTIONS), LOOKING // (count * WORDS))
    for place in range(first, min(first + looks, board.option_count)):
        ranked = board.ranks[place]
        if ranked >> 32 < HOPELESS:
            largest = board.pieces[option_at(board, ranked & NUMBER)[LAST]]
            insert(board, first, place, ranked + (CUT_OFF_MOVE * brittleness(board, largest) >> 6 << 32))
