"""A kernel for the table of pieces.

The facts of an entry are the complement of its value; or else a bit for each value that it is known not to have.
"""

from __future__ import annotations

from nimber.engines.native.words import Array, narrow, popcount, prefetch, upper
from nimber.engines.removal.board import MISERE, UNKNOWN, WORDS, Board, TableFull
from nimber.engines.removal.likeness import MIX, ROUNDS, colour, has_mirror, matches

SMALL_PIECE = 8
"""One of so few moves is met so often that it gets its entry at once."""


def entry_words() -> int:
    return WORDS + max(WORDS, 2)


def home(table: Array, whole: int) -> int:
    """Where the entries with this hash start."""
    return (upper(whole, 32) * (len(table) // entry_words()) >> 32) * entry_words()


def after(table: Array, slot: int) -> int:
    return slot + entry_words() if slot + entry_words() < len(table) else 0


def piece_place(slot: int) -> int:
    return (slot + entry_words()) // WORDS - 1


def plain_hash(piece: int) -> int:
    total = 0
    for word in range(WORDS):
        total = (total ^ narrow(upper(piece, 64 * word))) * MIX
        total ^= upper(total, 32)
    return total


def recent_place(board: Board, piece: int) -> int:
    return plain_hash(piece) & len(board.recent_pieces) - 1


def is_coloured(board: Board, piece: int) -> bool:
    """Even where isomorphism seldom pays, it does for the smallest pieces, and for the few that are nearly whole."""
    size = popcount(piece)
    return bool(board.uses_colours or size <= SMALL_PIECE or 3 * size >= 2 * len(board.remoteness))


def hash_of(board: Board, piece: int) -> tuple[int, int]:
    """As `colour`."""
    if is_coloured(board, piece):
        return colour(board, piece, board.colours, ROUNDS)
    return plain_hash(piece) * MIX | 1, False


def is_like(board: Board, piece: int, other: int) -> int:
    """`piece` has just had its hash."""
    is_large = popcount(piece) > SMALL_PIECE
    if other == piece:
        board.found_equal += is_large
        return True
    if popcount(other) != popcount(piece) or not is_coloured(board, piece):
        return False
    board.found_like += is_large
    colour(board, other, board.other_colours, ROUNDS)
    return matches(board, piece, other, board.other_colours, False)


def entry_of(board: Board, piece: int) -> int:
    """It is made if there is none."""
    recent = recent_place(board, piece)
    if board.recent_pieces[recent] == piece and board.recent_entries[recent] != UNKNOWN:
        return board.recent_entries[recent]
    whole, may_pair = hash_of(board, piece)
    slot = home(board.table, whole)
    while board.table[slot]:
        if board.table[slot] == whole and is_like(board, piece, board.table_pieces[piece_place(slot)]):
            break
        slot = after(board.table, slot)
    if not board.table[slot]:
        if board.entries == board.most_entries:
            raise TableFull
        board.entries += 1
        board.table[slot], board.table_pieces[piece_place(slot)] = whole, piece
        if not MISERE and may_pair and has_mirror(board, piece):
            board.table[slot + 1] = ~0
    board.recent_pieces[recent], board.recent_hashes[recent], board.recent_entries[recent] = piece, whole, slot + 1
    return slot + 1


def glance_at(board: Board, piece: int) -> tuple[int, int]:
    """The hash of `piece`, and its entry if that is at hand or sure to be worth the work. The rest is fetched."""
    recent = recent_place(board, piece)
    board.steps += 8
    if board.recent_pieces[recent] != piece:
        whole, may_pair = hash_of(board, piece)
        board.recent_pieces[recent], board.recent_hashes[recent], board.recent_entries[recent] = piece, whole, UNKNOWN
        if (may_pair and not MISERE) or popcount(piece) <= SMALL_PIECE:
            entry_of(board, piece)
    prefetch(board.table, home(board.table, board.recent_hashes[recent]))
    return board.recent_hashes[recent], board.recent_entries[recent]


def likely_facts(board: Board, place: int) -> int:
    """Those of a piece of an option; or if it has no entry yet, of the first entry with its hash.

    So they are not confirmed, and may only decide what is tried first.
    """
    if board.piece_entries[place] != UNKNOWN:
        return board.table[board.piece_entries[place]]
    whole = board.piece_hashes[place]
    slot = home(board.table, whole)
    while board.table[slot] and board.table[slot] != whole:
        slot = after(board.table, slot)
    return board.table[slot + 1]


def move_entries(old: Array, new: Array) -> None:
    for place in range(0, len(old), entry_words()):
        if old[place]:
            slot = home(new, old[place])
            while new[slot]:
                slot = after(new, slot)
            for word in range(entry_words()):
                new[slot + word] = old[place + word]
