"""A kernel that lists what the moves of a piece leave.

A piece is a connected set of moves, and an option is a sum of pieces, with its largest last. In misère play a position
stays one piece, and the empty one has the value 1.
"""

from __future__ import annotations

from nimber.engines.native.words import Array, bits, popcount
from nimber.engines.removal.board import DIRECTED, MISERE, UNKNOWN, WORDS, Board, StackFull
from nimber.engines.removal.table import glance_at, likely_facts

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
        touched = layer
        for move in bits(layer):
            touched |= board.touches[move]
        layer = touched & rest & ~reached
        reached |= layer
    return reached if edge & ~reached else rest


def without_twins(board: Board, piece: int, edge: int) -> int:
    """Of two moves that kill the same moves, and are killed by the same, one is enough."""
    for move in bits(piece & edge):
        killed = board.kills[move] & piece
        for other in bits(killed & board.killers[move] & ~board.single[move]):
            board.steps += WORDS
            if board.kills[other] & piece != killed:
                continue
            if not (DIRECTED and (board.killers[other] ^ board.killers[move]) & piece):
                piece ^= board.single[move]
                break
    return piece


def add_piece(board: Board, piece: int, first: int) -> None:
    place = board.piece_count
    board.piece_count += 1
    if place > first and popcount(board.pieces[place - 1]) > popcount(piece):
        board.pieces[place] = board.pieces[place - 1]
        board.piece_hashes[place] = board.piece_hashes[place - 1]
        board.piece_entries[place] = board.piece_entries[place - 1]
        place -= 1
    board.pieces[place] = piece
    board.piece_hashes[place], board.piece_entries[place] = glance_at(board, piece)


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
        facts = likely_facts(board, board.piece_hashes[place])
        if facts >= 0:
            return UNKNOWN
        value ^= ~facts
    return value
