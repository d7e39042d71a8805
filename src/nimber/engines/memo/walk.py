"""A kernel for depth-first search with a stack of its own, so that it can stop and go on at any position.

A turn goes through the moves of the position on top of the stack, and pushes those options that have no value yet, up
to a quota. Each hands its value down. If some were left out, or were sums, the position gets another turn.
Without GRUNDY a value is 0 for P and 1 for N, and one option of value 0 settles the position.
"""

from __future__ import annotations

from nimber.engines.memo.keys import EMPTY, KNOWN, MET, OPEN, clear_key, fetch, key_words, slot_of
from nimber.engines.memo.state import (
    GRUNDY,
    MISERE,
    NO_GOAL,
    SPLITS,
    NoRoomForOptions,
    NoRoomForPositions,
    NoRoomForValues,
    PlayCycles,
    State,
)
from nimber.engines.native.words import Array, inner, lowest

PARENT, SEEN, QUOTA, KEY = 0, 1, 2, 3
"""The words of a frame. Its quota is NEW, or WAITING for its options, or else that of the turn that it needs."""
NEW, WAITING, FIRST_QUOTA = 0, -1, 64
NO_PARENT = NO_VALUE = -1
LONGEST_TURN = 1 << 27
OUTCOME_BATCH, GRUNDY_BATCH = 8, 32
"""Options that are looked up together, so that memory fetches their entries side by side."""


def expand(state: State, key: Array) -> bool:
    """For each target: `begin_move`, a `new_part` for each part, and `end_move`, until that says to stop.

    The rule's own source replaces this.
    """
    raise NotImplementedError


@inner
def frame_words(state: State) -> int:
    return KEY + key_words(state)


@inner
def begin_move(state: State) -> None:
    state.parts, state.is_dropped, state.goal = 0, False, NO_GOAL


@inner
def new_part(state: State) -> Array:
    """Its key, which is written where the part would be pushed."""
    frame = state.fill + (state.unseen + state.parts) * frame_words(state)
    if frame + frame_words(state) > len(state.stack):
        raise NoRoomForOptions
    state.parts += 1
    key: Array = state.stack[frame + KEY :]
    clear_key(state, key)
    return key


@inner
def note_value(state: State, value: int) -> bool:
    """Whether an option of this value settles the position."""
    if value < 64:
        state.seen |= 1 << value
    elif value < len(state.marks):
        state.marks[value] = state.turn
    return not GRUNDY and value == 0


@inner
def push(state: State, place: int, key: Array, parent: int) -> None:
    for word in range(key_words(state)):
        state.stack[place + KEY + word] = key[word]
    state.stack[place + PARENT], state.stack[place + QUOTA] = parent, NEW


@inner
def may_wait(state: State) -> bool:
    """Whether one more option is within the quota."""
    state.quota -= 1
    state.is_partial |= state.quota < 0
    return state.quota >= 0


def look_up_options(state: State) -> bool:
    size, first, count = frame_words(state), state.fill, state.unseen
    state.unseen = 0
    for option in range(count):
        key = state.stack[first + option * size + KEY :]
        fact = state.table[slot_of(state, state.table, key)]
        if fact >= KNOWN:
            if note_value(state, fact - KNOWN):
                return True
        elif may_wait(state):
            push(state, state.fill, key, state.height - size)
            state.fill += size
    return False


@inner
def look_up_sum(state: State) -> None:
    total, size, fill = 0, frame_words(state), state.fill
    for part in range(state.parts):
        key = state.stack[state.fill + part * size + KEY :]
        fact = state.table[slot_of(state, state.table, key)]
        if fact >= KNOWN:
            total ^= fact - KNOWN
        else:
            push(state, fill, key, NO_PARENT)
            fill += size
    if fill == state.fill:
        note_value(state, total)
    elif may_wait(state):
        state.fill, state.is_partial = fill, True


@inner
def end_move(state: State) -> bool:
    if state.is_dropped:
        return False
    state.has_moved = True
    if state.goal != NO_GOAL:
        return note_value(state, state.goal & 1)
    if not state.parts:
        return note_value(state, int(MISERE))
    if SPLITS:
        look_up_sum(state)
        return False
    fetch(state, state.stack[state.fill + state.unseen * frame_words(state) + KEY :])
    state.unseen += 1
    return state.unseen == (GRUNDY_BATCH if GRUNDY else OUTCOME_BATCH) and look_up_options(state)


def turn_over(state: State) -> None:
    """The new options, so that the rule's first is on top."""
    size = frame_words(state)
    low, high = state.height, state.fill - size
    while low < high:
        for word in range(size):
            state.stack[low + word], state.stack[high + word] = state.stack[high + word], state.stack[low + word]
        low, high = low + size, high - size


def take_turn(state: State, frame: Array) -> int:
    """The value of the position, unless it must wait for options."""
    state.turn += 1
    state.top, state.held_count, state.last_step = state.base, 0, state.steps + LONGEST_TURN
    state.fill, state.quota = state.height, frame[QUOTA]
    state.seen = state.has_moved = state.is_partial = state.unseen = 0
    if expand(state, frame[KEY:]) or look_up_options(state):
        return 1
    if state.fill > state.height:
        turn_over(state)
        frame[SEEN], frame[QUOTA] = state.seen, 4 * frame[QUOTA] if state.is_partial else WAITING
        state.height = state.fill
        return NO_VALUE
    if not GRUNDY:
        return int(MISERE and not state.has_moved)
    value = lowest(~state.seen)
    while value >= 64 and state.marks[value] == state.turn:
        value += 1
        if value == len(state.marks):
            raise NoRoomForValues
    return value


@inner
def value_of_top(state: State, frame: Array, slot: int) -> int:
    fact = state.table[slot]
    if fact >= KNOWN:
        return fact - KNOWN
    if frame[QUOTA] == NEW:
        if fact == OPEN:
            raise PlayCycles
        if fact == EMPTY:
            if 2 * state.stored > state.slot_mask:
                raise NoRoomForPositions
            state.stored += 1
            for word in range(key_words(state)):
                state.table[slot + 1 + word] = frame[KEY + word]
        state.table[slot], frame[QUOTA] = OPEN, FIRST_QUOTA
    elif frame[QUOTA] == WAITING:
        if not GRUNDY:
            return frame[SEEN] & 1
        if frame[SEEN] != -1:
            return lowest(~frame[SEEN])
        frame[QUOTA] = FIRST_QUOTA
    return take_turn(state, frame)


def advance(state: State, steps: int) -> int:
    """The value of the position at the bottom of the stack; or NO_VALUE, after about so many steps."""
    size = frame_words(state)
    while state.steps < steps:
        frame = state.stack[state.height - size :]
        slot = slot_of(state, state.table, frame[KEY:])
        value = value_of_top(state, frame, slot)
        if value == NO_VALUE:
            continue
        state.table[slot] = KNOWN + value
        state.height -= size
        if not state.height:
            return value
        parent = frame[PARENT]
        if parent != NO_PARENT and value < 64:
            state.stack[parent + SEEN] |= 1 << value
            if not GRUNDY and value == 0:
                state.height, state.stack[parent + QUOTA] = parent + size, WAITING
    return NO_VALUE


def start(state: State, key: Array) -> None:
    """Turn to `key`. A search that was cut short is taken up again if it was for the same."""
    differences = not state.height
    for word in range(key_words(state)):
        differences |= state.stack[KEY + word] != key[word]
    if not differences:
        return
    for place in range(0, state.height, frame_words(state)):
        if state.stack[place + QUOTA] != NEW:
            state.table[slot_of(state, state.table, state.stack[place + KEY :])] = MET
    state.height, state.stack[PARENT], state.stack[QUOTA] = frame_words(state), NO_PARENT, NEW
    for word in range(key_words(state)):
        state.stack[KEY + word] = key[word]


def search(state: State, key: Array, steps: int) -> int:
    """With no `steps`, it only looks `key` up."""
    state.steps = 0
    fact = state.table[slot_of(state, state.table, key)]
    if fact >= KNOWN or not steps:
        return max(fact - KNOWN, NO_VALUE)
    start(state, key)
    return advance(state, steps)
