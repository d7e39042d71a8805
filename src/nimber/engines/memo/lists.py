"""A kernel for the language's functions of lists and words. Each has the meaning that `rules/sequences.py` gives it."""

from __future__ import annotations

from nimber.engines.memo.sequences import (
    append,
    cell,
    charge,
    compare,
    copied,
    find_word,
    held_since,
    hold,
    in_order,
    item,
    length,
    room,
    set_cell,
    since,
    stretch,
)
from nimber.engines.memo.state import RuleFails, State
from nimber.engines.native.words import MOST, add, subtract


def zipped(state: State, sequences: int) -> int:
    count = MOST if length(sequences) else 0
    for column in range(length(sequences)):
        count = min(count, length(cell(state, sequences, column)))
    rows = room(state, count)
    for place in range(count):
        start = state.top
        for column in range(length(sequences)):
            append(state, cell(state, cell(state, sequences, column), place))
        set_cell(state, rows, place, since(state, start))
    return rows


def enumerated(state: State, sequence: int, first: int) -> int:
    rows = room(state, length(sequence))
    for place in range(length(sequence)):
        row = room(state, 2)
        set_cell(state, row, 0, add(first, place))
        set_cell(state, row, 1, cell(state, sequence, place))
        set_cell(state, rows, place, row)
    return rows


def product(state: State, factors: int) -> int:
    start, count = state.held_count, length(factors)
    places = room(state, count)
    for column in range(count):
        set_cell(state, places, column, 0)
        if not length(cell(state, factors, column)):
            return 0
    while True:
        row = room(state, count)
        for column in range(count):
            set_cell(state, row, column, cell(state, cell(state, factors, column), cell(state, places, column)))
        hold(state, row)
        column = count - 1
        while column >= 0 and cell(state, places, column) == length(cell(state, factors, column)) - 1:
            set_cell(state, places, column, 0)
            column -= 1
        if column < 0:
            return held_since(state, start)
        set_cell(state, places, column, cell(state, places, column) + 1)


def combinations(state: State, sequence: int, count: int) -> int:
    if count < 0:
        raise RuleFails
    if count > length(sequence):
        return 0
    start, places, column, place = state.held_count, room(state, count), 0, 0
    while True:
        for later in range(column, count):
            set_cell(state, places, later, place + later - column)
        row = room(state, count)
        for each in range(count):
            set_cell(state, row, each, cell(state, sequence, cell(state, places, each)))
        hold(state, row)
        column = count - 1
        while column >= 0 and cell(state, places, column) == length(sequence) - count + column:
            column -= 1
        if column < 0:
            return held_since(state, start)
        place = cell(state, places, column) + 1


def rotations(state: State, sequence: int) -> int:
    rows, start = room(state, length(sequence)), state.top
    copied(state, sequence)
    copied(state, sequence)
    for turn in range(length(sequence)):
        set_cell(state, rows, turn, stretch(since(state, start), turn, turn + length(sequence)))
    return rows


def accumulate(state: State, sequence: int) -> int:
    sums = copied(state, sequence)
    for place in range(1, length(sums)):
        set_cell(state, sums, place, add(cell(state, sums, place - 1), cell(state, sums, place)))
    return sums


def running(state: State, sequence: int, sign: int, depth: int) -> int:
    """The largest so far; or with a `sign` of -1, the least."""
    best = copied(state, sequence)
    for place in range(1, length(best)):
        if sign * compare(state, cell(state, best, place), cell(state, best, place - 1), depth) < 0:
            set_cell(state, best, place, cell(state, best, place - 1))
    return best


def gaps(state: State, sequence: int) -> int:
    start = state.top
    for place in range(1, length(sequence)):
        append(state, subtract(cell(state, sequence, place), cell(state, sequence, place - 1)))
    return since(state, start)


def runs(state: State, sequence: int, depth: int) -> int:
    start, first = state.top, 0
    for stop in range(1, length(sequence) + 1):
        if stop == length(sequence) or compare(state, cell(state, sequence, stop), cell(state, sequence, first), depth):
            append(state, stretch(sequence, first, stop))
            first = stop
    return since(state, start)


def distinct(state: State, sequence: int, depth: int) -> int:
    found = runs(state, in_order(state, sequence, depth), depth)
    for place in range(length(found)):
        set_cell(state, found, place, cell(state, cell(state, found, place), 0))
    return found


def counts(state: State, sequence: int, depth: int) -> int:
    found = runs(state, in_order(state, sequence, depth), depth)
    for place in range(length(found)):
        set_cell(state, found, place, length(cell(state, found, place)))
    return found


def count_item(state: State, sequence: int, wanted: int, depth: int) -> int:
    charge(state, length(sequence))
    found = 0
    for place in range(length(sequence)):
        found += compare(state, cell(state, sequence, place), wanted, depth) == 0
    return found


def count_word(state: State, word: int, wanted: int) -> int:
    found, place = 0, find_word(state, word, wanted, 0)
    while place >= 0:
        found, place = found + 1, find_word(state, word, wanted, place + max(length(wanted), 1))
    return found


def leading(state: State, sequence: int, wanted: int, depth: int) -> int:
    charge(state, length(sequence))
    for place in range(length(sequence)):
        if compare(state, cell(state, sequence, place), wanted, depth):
            return place
    return length(sequence)


def split_at_item(state: State, sequence: int, wall: int, depth: int) -> int:
    charge(state, length(sequence))
    start, first = state.top, 0
    for stop in range(length(sequence) + 1):
        if stop == length(sequence) or compare(state, cell(state, sequence, stop), wall, depth) == 0:
            append(state, stretch(sequence, first, stop))
            first = stop + 1
    return since(state, start)


def split_at_word(state: State, word: int, wall: int) -> int:
    if not length(wall):
        raise RuleFails
    start, first, stop = state.top, 0, find_word(state, word, wall, 0)
    while stop >= 0:
        append(state, stretch(word, first, stop))
        first = stop + length(wall)
        stop = find_word(state, word, wall, first)
    append(state, stretch(word, first, length(word)))
    return since(state, start)


def join(state: State, words: int) -> int:
    start = state.top
    for place in range(length(words)):
        copied(state, cell(state, words, place))
    return since(state, start)


def inversions(state: State, sequence: int, depth: int) -> int:
    found = 0
    for place in range(length(sequence)):
        charge(state, place)
        for earlier in range(place):
            found += compare(state, cell(state, sequence, earlier), cell(state, sequence, place), depth) > 0
    return found


def mex(state: State, sequence: int) -> int:
    ordered, value = in_order(state, sequence, 0), 0
    for place in range(length(ordered)):
        value += cell(state, ordered, place) == value
    return value


def automaton(state: State, table: int, symbols: int) -> int:
    charge(state, length(symbols))
    reached = 0
    for place in range(length(symbols)):
        reached = item(state, item(state, table, reached), cell(state, symbols, place))
    return reached
