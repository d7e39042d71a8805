"""A kernel that tells whether two pieces are the same game, and whether a piece has a mirror strategy.

Colours that do not depend on the numbering of the moves propose, and a bijection that is checked move by move confirms.
"""

from __future__ import annotations

from typing import Any

from nimber.engines.native.words import (
    Array,
    bits,
    busy_words,
    load,
    lowest,
    only_words,
    popcount,
    popcounts,
    save,
    spread,
    upper,
)
from nimber.engines.removal.board import DIRECTED, WORDS, Board

MIX = 0x9E3779B97F4A7C15 - (1 << 64)
ROUNDS, MOST_ROUNDS = 3, 64
"""In each, a colour takes in those of the moves that touch it."""
PLANES = 3
"""The bits of its colour that a move shows to those that touch it."""
TOUCHES, KILLS, KILLERS = 0, 1, 2
PATIENCE, MIRROR_PATIENCE = 8, 64
"""Steps back for each move, after which a bijection is given up."""


def count_in(board: Board, relation: int, block: int, plane: int) -> Any:
    """For each of the eight moves of `block`, how many moves of `plane` it is related to."""
    total = spread(0)
    for word in range(WORDS):
        rows = load(board.columns, (relation * WORDS + word) * 64 * WORDS + 8 * block)
        total += popcounts(rows & board.plane_words[plane * WORDS + word])
    return total


def show(board: Board, block: int, colours: Any, first_plane: int) -> None:
    """Plane k holds the moves whose colour has its k-th highest bit set."""
    members = board.plane_bytes[block]
    for k in range(PLANES):
        board.plane_bytes[8 * WORDS * (first_plane + k) + block] = busy_words(colours & 1 << 63 - k) & members


def colour(board: Board, piece: int, colours: Array, rounds: int) -> tuple[int, int]:
    """Colour each move by its surroundings. Returns a hash of the piece, and whether its colours may come in pairs.

    Plane 0 is the piece. Two groups of planes follow, which take turns to be read and to be written.
    """
    board.planes[0] = piece
    for plane in range(1, 1 + 2 * PLANES):
        board.planes[plane] = 0
    count = 0
    for block in range(8 * WORDS):
        board.blocks[count] = block
        count += board.plane_bytes[block] != 0
    shown = 1
    for place in range(count):
        block = board.blocks[place]
        degrees = count_in(board, KILLS, block, 0)
        if DIRECTED:
            degrees += count_in(board, KILLERS, block, 0) * MIX
        save(colours, 8 * block, degrees)
        show(board, block, degrees << 64 - PLANES, shown)
    total = parity = spread(0)
    for turn in range(rounds):
        for place in range(count):
            block = board.blocks[place]
            new = load(colours, 8 * block)
            for k in range(PLANES):
                new += count_in(board, TOUCHES, block, shown + k) << 12 * (k + 1)
            new *= MIX
            new ^= upper(new, 29)
            save(colours, 8 * block, new)
            if turn < rounds - 1:
                show(board, block, new, 2 + PLANES - shown)
            else:
                new = only_words(new, board.plane_bytes[block])
                total += new
                parity ^= new
        shown = 2 + PLANES - shown
    save(board.blocks, 0, total)
    save(board.blocks, 8, parity)
    whole = odd = 0
    for lane in range(8):
        whole += board.blocks[lane]
        odd ^= board.blocks[8 + lane]
    board.steps += 20 + (rounds + 1) * count * WORDS
    return whole * MIX | 1, odd == 0


def images(board: Board, moves: int) -> int:
    found = moves & 0
    for move in bits(moves):
        found |= board.single[board.image[move]]
    return found


def matches(board: Board, piece: int, other: int, other_colours: Array, is_mirror: int) -> int:
    """Whether a bijection from `piece` to `other`, of the same size, is found that keeps who kills whom.

    A mirror also pairs the moves, and no move kills its partner. The second player can then always answer.
    """
    count = popcount(piece)
    done = used = piece & 0
    reached = layer = board.single[lowest(piece)]
    level, patience, is_new = 0, (MIRROR_PATIENCE if is_mirror else PATIENCE) * count, True
    while level < count:
        if is_new:
            # Layer by layer, so that a wrong choice soon meets a move that has no image.
            if not layer & ~done:
                layer = reached if reached & ~done else piece
            move = lowest(layer & ~done)
            layer &= reached
            board.layers[2 * level], board.layers[2 * level + 1] = layer, reached
            board.order[level] = move
            candidates = other & ~used
            if is_mirror:
                candidates &= ~board.touches[move]
                candidates &= board.single[board.source[move]] if used & board.single[move] else ~done
        else:
            move, candidates = board.order[level], board.untried[level]
            layer, reached = board.layers[2 * level], board.layers[2 * level + 1]
        killed = images(board, board.kills[move] & done)
        killing = images(board, board.killers[move] & done) if DIRECTED else killed
        if killed | killing:
            candidates &= board.touches[lowest(killed | killing)]
        is_new = False
        for chosen in bits(candidates):
            candidates &= candidates - 1
            is_new = (
                other_colours[chosen] == board.colours[move]
                and board.kills[chosen] & used == killed
                and (not DIRECTED or board.killers[chosen] & used == killing)
            )
            if is_new:
                break
        board.steps += 4 + 2 * WORDS
        if is_new:
            board.untried[level], board.image[move], board.source[chosen] = candidates, chosen, move
            done |= board.single[move]
            used |= board.single[chosen]
            reached |= board.touches[move] & piece
            level += 1
        else:
            level, patience = level - 1, patience - 1
            if level < 0 or patience < 0:
                return False
            move = board.order[level]
            done ^= board.single[move]
            used ^= board.single[board.image[move]]
    return True


def has_mirror(board: Board, piece: int) -> int:
    """`piece` has its colours. In a large one they must reach further, or too many wrong partners would be tried."""
    rounds = min(popcount(piece) >> 3, MOST_ROUNDS)
    if rounds > 2 * ROUNDS:
        _, may_pair = colour(board, piece, board.colours, rounds)
        if not may_pair:
            return False
    return matches(board, piece, piece, board.colours, True)
