"""A kernel that asks whether a piece has a given value, which costs far less than asking for its value.

That is the search on couples of a position and a nimber (Lemoine and Viennot, "Nimbers are inevitable", 2012). All the
pieces of an option but the largest are valued outright, and the question passes on to that one.
"""

from __future__ import annotations

from nimber.engines.native.words import MOST, Array, bits, lowest, narrow, popcount
from nimber.engines.removal.board import ANY_VALUE, UNKNOWN, WORDS, Board, Paused, TooDeep
from nimber.engines.removal.options import FIRST, KNOWN, LAST, LIKELY, add_option, likely_value, option_at
from nimber.engines.removal.ordering import NUMBER, sort_options
from nimber.engines.removal.table import entry_of

SEARCHES_AN_ENTRY, FEW_SEARCHES, LARGE_VALUE = 3, 1000, 32
"""Where values are large, a piece is asked about one after another. Past these bounds couples no longer pay."""
PROVEN_ENTRIES = 1 << 20
"""A search that has come so far on couples is too large to be done outright."""
DEEPEST = 4096
"""A bound on the depth times the size of a call, which keeps the machine's stack under half a megabyte."""


def piece_value(board: Board, place: int, wanted: int, depth: int) -> int:
    """The value of a piece of an option; or UNKNOWN, once it is known not to be `wanted`."""
    piece = board.pieces[place]
    if board.piece_entries[place] == UNKNOWN:
        board.piece_entries[place] = entry_of(board, piece)
    entry = board.piece_entries[place]
    if board.table[entry] >= 0 and not (wanted < ANY_VALUE and board.table[entry] >> wanted & 1):
        if board.uses_couples:
            search_piece(board, piece, entry, wanted, depth + 1)
            board.searches += 1
            if board.entries < PROVEN_ENTRIES:
                board.uses_couples &= board.searches < SEARCHES_AN_ENTRY * board.entries + FEW_SEARCHES
        else:
            value_outright(board, piece, entry, depth + 1)
        # A slice is counted from its first result, so that it gets further than the one before.
        board.last_step = min(board.last_step, board.steps + board.slice_steps)
    return ~board.table[entry] if board.table[entry] < 0 else UNKNOWN


def option_value(board: Board, option: Array, wanted: int, depth: int) -> int:
    """As `piece_value`. If `wanted` is UNKNOWN, the value is found whatever it is."""
    if option[FIRST] > option[LAST]:
        return option[KNOWN]
    while option[FIRST] < option[LAST]:
        option[KNOWN] ^= piece_value(board, option[FIRST], ANY_VALUE, depth)
        option[FIRST] += 1
    needed = ANY_VALUE if wanted == UNKNOWN else wanted ^ option[KNOWN]
    if wanted != UNKNOWN and needed > popcount(board.pieces[option[LAST]]):
        return UNKNOWN
    value = piece_value(board, option[LAST], needed, depth)
    return UNKNOWN if value == UNKNOWN else value ^ option[KNOWN]


def is_in_table(board: Board, number: int, wanted: int, depth: int) -> bool:
    """Whether the table shows that an option has the value `wanted`."""
    option = option_at(board, number)
    option[LIKELY] = likely_value(board, option)
    return option[LIKELY] == wanted and option_value(board, option, wanted, depth) == wanted


def list_options(board: Board, piece: int, wanted: int, depth: int) -> bool:
    """It stops, with True, at one that `is_in_table`. Each is looked up one turn late, when memory has fetched it."""
    first = board.option_count
    for move in bits(piece):
        add_option(board, piece & ~board.kills[move], board.near[move], move)
        if board.option_count > first + 1 and is_in_table(board, board.option_count - 2, wanted, depth):
            return True
    return is_in_table(board, board.option_count - 1, wanted, depth)


def descend(board: Board, depth: int) -> None:
    if board.steps > board.last_step:
        raise Paused
    if depth * (WORDS + 2) > DEEPEST:
        raise TooDeep


def value_outright(board: Board, piece: int, entry: int, depth: int) -> None:
    descend(board, depth)
    first_piece, first = board.piece_count, board.option_count
    lacked = piece & 0
    for move in bits(piece):
        add_option(board, piece & ~board.kills[move], board.near[move], move)
    for number in range(first, board.option_count):
        lacked |= board.single[option_value(board, option_at(board, number), UNKNOWN, depth)]
    board.table[entry] = ~lowest(~lacked)
    board.piece_count, board.option_count = first_piece, first


def search_piece(board: Board, piece: int, entry: int, wanted: int, depth: int) -> None:
    """Add to the facts of `entry` until they tell whether the value is `wanted`. `lacked` has its options' values."""
    descend(board, depth)
    first_piece, first = board.piece_count, board.option_count
    nothing = piece & 0
    lacked = nothing | board.table[entry]
    goal = board.single[wanted] if wanted < ANY_VALUE else nothing
    if list_options(board, piece, wanted if goal else MOST, depth):
        lacked |= goal
    # An option of the wanted value settles it at once. If there is none, the value is that or a smaller one.
    sought, missing = wanted if goal else lowest(~lacked), UNKNOWN
    while not lacked & goal:
        if sought != missing:
            sort_options(board, first, sought)
            for place in range(first, board.option_count):
                board.table[entry] = narrow(lacked) & MOST
                option = option_at(board, board.ranks[place] & NUMBER)
                value = option_value(board, option, sought, depth)
                if value != UNKNOWN:
                    lacked |= board.single[value]
                    if value == sought:
                        break
        if lowest(~lacked) == sought:
            break
        sought, missing = lowest(~lacked), wanted if goal else UNKNOWN
        board.uses_couples &= sought < LARGE_VALUE
    board.table[entry] = narrow(lacked) & MOST if lacked & goal else ~sought
    board.piece_count, board.option_count = first_piece, first


def ask(board: Board, asked: Array, wanted: int, may_search: int) -> int:
    """The value of the position `asked[0]`; or UNKNOWN if it is not `wanted`, or if that would need a search."""
    board.piece_count = board.option_count = 0
    board.last_step = board.most_steps
    option = add_option(board, asked[0], asked[0], 0)
    if may_search or likely_value(board, option) == wanted:
        return option_value(board, option, wanted, 0)
    return UNKNOWN
