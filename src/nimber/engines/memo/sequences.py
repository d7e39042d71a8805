"""A kernel for sequences. One is a single word: the place of its first item above 32 bits of length.

A letter is the word of length 1 whose item is that very word, so a letter needs no room and is equal only to itself.
Items are compared to a `depth`, which is 0 for numbers and letters.
"""

from __future__ import annotations

from nimber.engines.memo.state import NoRoomForItems, RuleFails, State, TooManyMoves
from nimber.engines.native.words import inner, multiply

LENGTH_BITS = (1 << 32) - 1


@inner
def charge(state: State, steps: int) -> None:
    if steps > state.last_step - state.steps:
        raise TooManyMoves
    state.steps += steps


@inner
def length(sequence: int) -> int:
    return sequence & LENGTH_BITS


@inner
def cell(state: State, sequence: int, place: int) -> int:
    return state.items[(sequence >> 32) + place]


@inner
def set_cell(state: State, sequence: int, place: int, value: int) -> None:
    state.items[(sequence >> 32) + place] = value


@inner
def place_in(sequence: int, index: int) -> int:
    place = index + length(sequence) if index < 0 else index
    if not 0 <= place < length(sequence):
        raise RuleFails
    return place


@inner
def item(state: State, sequence: int, index: int) -> int:
    return cell(state, sequence, place_in(sequence, index))


@inner
def of_length(sequence: int, least: int, most: int) -> int:
    if not least <= length(sequence) <= most:
        raise RuleFails
    return sequence


@inner
def room(state: State, count: int) -> int:
    if count > len(state.items) - state.top:
        raise NoRoomForItems
    state.top += count
    state.steps += count
    return state.top - count << 32 | count


@inner
def append(state: State, value: int) -> None:
    set_cell(state, room(state, 1), 0, value)


@inner
def placed(state: State, end: int, value: int) -> int:
    """As `append`, for a loop that keeps the end to itself until it takes the `room`."""
    if end == len(state.items):
        raise NoRoomForItems
    state.items[end] = value
    return end + 1


@inner
def since(state: State, start: int) -> int:
    """What has been appended from `start` on."""
    return start << 32 | state.top - start


@inner
def copied(state: State, sequence: int) -> int:
    copy = room(state, length(sequence))
    for place in range(length(sequence)):
        set_cell(state, copy, place, cell(state, sequence, place))
    return copy


def hold(state: State, value: int) -> None:
    if state.held_count == len(state.held):
        raise NoRoomForItems
    state.held[state.held_count] = value
    state.held_count += 1


def held_since(state: State, start: int) -> int:
    sequence = room(state, state.held_count - start)
    for place in range(length(sequence)):
        set_cell(state, sequence, place, state.held[start + place])
    state.held_count = start
    return sequence


@inner
def stretch(sequence: int, start: int, stop: int) -> int:
    return (sequence >> 32) + start << 32 | stop - start


@inner
def slice_end(sequence: int, index: int, least: int) -> int:
    return max(index + length(sequence), least) if index < 0 else min(index, length(sequence) + least)


@inner
def sliced(sequence: int, start: int, stop: int) -> int:
    first = slice_end(sequence, start, 0)
    return stretch(sequence, first, max(slice_end(sequence, stop, 0), first))


def stepped(state: State, sequence: int, start: int, stop: int, step: int) -> int:
    if not 0 < abs(step) <= LENGTH_BITS:
        raise RuleFails
    first, least = state.top, -1 if step < 0 else 0
    for place in range(slice_end(sequence, start, least), slice_end(sequence, stop, least), step):
        append(state, cell(state, sequence, place))
    return since(state, first)


@inner
def joined(state: State, left: int, right: int) -> int:
    is_last = (left >> 32) + length(left) == state.top
    start = (left if is_last else copied(state, left)) >> 32
    copied(state, right)
    return since(state, start)


def repeated(state: State, sequence: int, times: int) -> int:
    start = state.top
    charge(state, multiply(length(sequence), max(times, 0)))
    for _ in range(times if length(sequence) else 0):
        copied(state, sequence)
    return since(state, start)


@inner
def with_item(state: State, sequence: int, index: int, value: int) -> int:
    """It changes `sequence`."""
    set_cell(state, sequence, place_in(sequence, index), value)
    return sequence


def spliced(state: State, sequence: int, index: int, middle: int) -> int:
    """With the items of `middle` in place of one."""
    place, start = place_in(sequence, index), state.top
    copied(state, stretch(sequence, 0, place))
    copied(state, middle)
    copied(state, stretch(sequence, place + 1, length(sequence)))
    return since(state, start)


def compare_sequences(state: State, left: int, right: int, depth: int) -> int:
    charge(state, min(length(left), length(right)))
    for place in range(min(length(left), length(right))):
        first, second = cell(state, left, place), cell(state, right, place)
        if first != second:
            order = compare_sequences(state, first, second, depth - 1) if depth > 1 else 1 - 2 * (first < second)
            if order:
                return order
    return length(left) - length(right)


@inner
def compare(state: State, left: int, right: int, depth: int) -> int:
    """Negative, 0 or positive."""
    return compare_sequences(state, left, right, depth) if depth else (left > right) - (left < right)


@inner
def find_item(state: State, sequence: int, wanted: int, depth: int) -> int:
    charge(state, length(sequence))
    for place in range(length(sequence)):
        if compare(state, cell(state, sequence, place), wanted, depth) == 0:
            return place
    return -1


def find_word(state: State, word: int, wanted: int, start: int) -> int:
    for place in range(start, length(word) - length(wanted) + 1):
        if compare_sequences(state, stretch(word, place, place + length(wanted)), wanted, 1) == 0:
            return place
    return -1


@inner
def sort_in_place(state: State, ordered: int, depth: int) -> int:
    """By Shell's method, which for a short sequence is plain insertion."""
    gap = 1
    while 12 * gap < length(ordered):
        gap = 3 * gap + 1
    while gap:
        charge(state, 2 * length(ordered))
        for place in range(gap, length(ordered)):
            value, hole = cell(state, ordered, place), place
            while hole >= gap and compare(state, cell(state, ordered, hole - gap), value, depth) > 0:
                set_cell(state, ordered, hole, cell(state, ordered, hole - gap))
                hole -= gap
            set_cell(state, ordered, hole, value)
        gap //= 3
    return ordered


def in_order(state: State, sequence: int, depth: int) -> int:
    return sort_in_place(state, copied(state, sequence), depth)
