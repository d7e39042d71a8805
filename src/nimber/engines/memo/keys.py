"""A kernel that packs a position into a key, and finds a key in the open table."""

from __future__ import annotations

from nimber.engines.memo.sequences import cell, length, room, set_cell
from nimber.engines.memo.state import ITEM, LENGTH, LETTERS, SHORT_KEYS, Outgrown, State
from nimber.engines.native.words import MOST, Array, inner, prefetch, upper

MIX = 0x9E3779B97F4A7C15 - (1 << 64)
CACHED_SLOTS = 1 << 21
"""A look into a larger table waits for memory, and counts as more work."""
EMPTY, MET, OPEN, KNOWN = 0, 1, 2, 3
"""A fact is one of these, or KNOWN + the value. An open position is on the way from the root to the one in hand."""


@inner
def key_words(state: State) -> int:
    return 1 if SHORT_KEYS else state.key_words


@inner
def clear_key(state: State, key: Array) -> None:
    for word in range(key_words(state)):
        key[word] = 0


@inner
def read_field(state: State, key: Array, field: int) -> int:
    offset = state.offsets[field]
    return key[0 if SHORT_KEYS else offset >> 6] >> offset & MOST >> 63 - state.widths[field]


@inner
def write_field(state: State, key: Array, field: int, value: int) -> None:
    if value >> state.widths[field]:
        state.needed[field] = value
        raise Outgrown
    key[0 if SHORT_KEYS else state.offsets[field] >> 6] |= value << state.offsets[field]


@inner
def next_offset(offset: int, width: int) -> int:
    offset += width
    return offset + 63 & -64 if not SHORT_KEYS and offset & 63 > 64 - width else offset


@inner
def read_items(state: State, key: Array) -> int:
    sequence = room(state, read_field(state, key, LENGTH))
    offset, width = state.offsets[ITEM], state.widths[ITEM]
    for place in range(length(sequence)):
        value = key[0 if SHORT_KEYS else offset >> 6] >> offset & MOST >> 63 - width
        set_cell(state, sequence, place, value << 32 | 1 if LETTERS else value)
        offset = next_offset(offset, width)
    return sequence


@inner
def item_bits(state: State, sequence: int) -> int:
    """The bitwise or of the items, which is negative if one of them is."""
    found = 0
    for place in range(length(sequence)):
        found |= cell(state, sequence, place)
    return found >> 32 if LETTERS else found


@inner
def write_items(state: State, key: Array, sequence: int, all_bits: int) -> None:
    offset, width = state.offsets[ITEM], state.widths[ITEM]
    if length(sequence) > state.longest or all_bits >> width:
        state.needed[LENGTH], state.needed[ITEM] = length(sequence), all_bits
        raise Outgrown
    write_field(state, key, LENGTH, length(sequence))
    state.steps += length(sequence)
    word = 0
    for place in range(length(sequence)):
        value = cell(state, sequence, place) >> (32 if LETTERS else 0)
        if SHORT_KEYS:
            word |= value << offset
        else:
            key[offset >> 6] |= value << offset
        offset = next_offset(offset, width)
    key[0] |= word


@inner
def hash_of(state: State, key: Array) -> int:
    total = 0
    for word in range(key_words(state)):
        total = (total ^ key[word]) * MIX
        total ^= upper(total, 32)
    return upper(total * MIX, 32)


@inner
def fetch(state: State, key: Array) -> None:
    prefetch(state.table, (hash_of(state, key) & state.slot_mask) * (key_words(state) + 1))


@inner
def slot_of(state: State, table: Array, key: Array) -> int:
    """The index of the fact about `key`, which is EMPTY if the table lacks it."""
    number = hash_of(state, key)
    state.steps += 24 if state.slot_mask < CACHED_SLOTS else 128
    while True:
        slot, differences = (number & state.slot_mask) * (key_words(state) + 1), 0
        for word in range(key_words(state)):
            differences |= table[slot + 1 + word] ^ key[word]
        if not differences or table[slot] == EMPTY:
            return slot
        number += 1


def move_entries(state: State, old: Array) -> None:
    for place in range(0, len(old), key_words(state) + 1):
        if old[place] != EMPTY:
            slot = slot_of(state, state.table, old[place + 1 :])
            for word in range(key_words(state) + 1):
                state.table[slot + word] = old[place + word]
