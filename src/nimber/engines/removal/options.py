"""A kernel that lists what the moves of a piece leave.

A piece is a connected set of moves, and an option is a sum of pieces, with its largest last. In misère play a position
stays one piece, and the empty one has the value 1.
"""

from __future__ import annotations

from nimber.engines.native.words import Array, bits, popcount
from nimber.engines.removal.board import DIRECTED, MISERE, UNKNOWN, WORDS, Board, StackFull
from nimber.engines.removal.table import entry_of, glance_at, likely_facts

FIRST, LAST, KNOWN, MOVE, LIKELY, OPTION = 0, 1, 2, 3, 4, 5
"""The words of an option: its first and last piece with no value yet, the xor of the others' values, the move that
leaves it, and the value that the table seems to give it."""


def option_at(board: Board, number: int) -> Array:
    option: Array = board.options[number * OPTION :]
    return option


def piece_of(board: Board, rest: int, edge: int) -> int:
    """A connected piece of `rest`. Every piece of it has a move in `edge`."""
    edge &= rest
    reached = layer = edge & -edge
    while layer and edge & ~reached:
        board.steps += 2 * WORDS
        touched = reached
        for move in bits(layer):
            touched |= board.touches[move]
            if DIRECTED and not edge & ~touched:  # There layers are mostly large.
                return rest
        layer = touched & rest & ~reached
        reached |= layer
    return reached if edge & ~reached else rest


def without_twins(board: Board, piece: int, edge: int) -> int:
    """Of two moves that kill the same moves, and are killed by the same, one is enough."""
    for move in bits(piece & edge & board.mutual[0]):
        killed = board.kills[move] & piece
        for other in bits(killed & board.killers[move] & ~board.single[move]):
            board.steps += WORDS
            if board.kills[other] & piece != killed:
                continue
            if not (DIRECTED and (board.killers[other] ^ board.killers[move]) & piece):
                piece ^= board.single[move]
                break
    return piece


def move_piece(board: Board, old: int, new: int) -> None:
    board.pieces[new] = board.pieces[old]
    board.piece_hashes[new], board.piece_entries[new] = board.piece_hashes[old], board.piece_entries[old]


def add_piece(board: Board, piece: int, first: int) -> None:
    """The pieces from `first` on rise in size. Two that are the same game cancel."""
    whole, entry = glance_at(board, piece)
    for place in range(first, board.piece_count):
        if board.piece_hashes[place] == whole and entry_of(board, board.pieces[place]) == entry_of(board, piece):
            board.piece_count -= 1
            for later in range(place, board.piece_count):
                move_piece(board, later + 1, later)
            return
    place = board.piece_count
    board.piece_count += 1
    while place > first and popcount(board.pieces[place - 1]) > popcount(piece):
        move_piece(board, place - 1, place)
        place -= 1
    board.pieces[place], board.piece_hashes[place], board.piece_entries[place] = piece, whole, entry


def add_option(board: Board, rest: int, edge: int, move: int) -> Array:
    """`edge` has the moves of `rest` that touch those that have just gone."""
    if board.piece_count + 64 * WORDS > len(board.pieces) or board.option_count == len(board.ranks):
        raise StackFull
    first, known = board.piece_count, int(MISERE and not rest)
    while rest:
        piece = rest if MISERE else piece_of(board, rest, edge)
        rest ^= piece
        piece = without_twins(board, piece, edge)
        if MISERE or piece & piece - 1:
            add_piece(board, piece, first)
        else:
            known ^= 1
    option = option_at(board, board.option_count)
    board.option_count += 1
    option[FIRST], option[LAST], option[KNOWN], option[MOVE] = first, board.piece_count - 1, known, move
    return option


def likely_value(board: Board, option: Array) -> int:
    value = option[KNOWN]
    for place in range(option[FIRST], option[LAST] + 1):
        facts = likely_facts(board, place)
        if facts >= 0:
            return UNKNOWN
        value ^= ~facts
    return value
