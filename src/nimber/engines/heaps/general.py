"""Compiled values of a code with repeating digits or three parts. A set of values is a row of words."""

from __future__ import annotations

import numpy as np

from nimber.engines.heaps.store import Store, zeros
from nimber.engines.native.kernel import Kernel
from nimber.rules.codes import THREE_HEAPS, TWO_HEAPS, Code

kernel = Kernel(
    """
@inner
def find_pairs(G, rest, count, seen, sets, row, words):
    for word in range(words):
        save(seen, 64 * word, spread(0))
    for i in range(1, count + 1):
        put(seen, at(G, i) ^ at(G, rest - i), 1)
    for word in range(words):
        put(sets, row + word, equal(seen, 64 * word, 1))

@inner
def find_triples(G, rest, pairs, beside, triples, row, words):
    # Xor moves whole words by a value's high bits. Its low six bits move bits within a word, once for each group.
    for i in range(64 * words):
        put(beside, i, 0)
    for i in range(1, rest // 3 + 1):
        group, high = (at(G, i) & 63) * words, at(G, i) >> 6
        for word in range(words):
            put(beside, group + word, at(beside, group + word) | at(pairs, (rest - i) * words + (word ^ high)))
    step, low = 32, 0xFFFFFFFF
    while step:
        for i in range(step * words):
            moved = at(beside, step * words + i)
            put(beside, i, at(beside, i) | (moved & low) << step | (moved >> step) & low)
        step >>= 1
        low ^= low << step
    for word in range(words):
        put(triples, row + word, at(beside, word))

def kernel(
    G, digits, finite, unequal, first_pairs, first_triples, pairs, triples, reached, full, seen, beside, words, bound,
    n, done, stop,
):
    # `digits` ends with one cycle of the repeating ones. What they reach from a heap, they also reach from the heap
    # one cycle larger: `reached` keeps that for each phase, and `full` counts its leading words without a gap.
    pair_rows, triple_rows = len(pairs) // words, len(triples) // words
    while n < stop:
        if n >= first_pairs:
            find_pairs(G, n, n >> 1, seen, pairs, n % pair_rows * words, words)
        if n >= first_triples:
            find_triples(G, n, pairs, beside, triples, n % triple_rows * words, words)
        phase = n % len(full)
        row = phase * words
        for taken in range(finite, min(len(digits), n + 1)):
            digit, rest = at(digits, taken), n - taken
            if digit & (2 if rest else 1):
                value = at(G, rest)
                put(reached, row + (value >> 6), at(reached, row + (value >> 6)) | 1 << (value & 63))
            if digit & 4:
                for word in range(words):
                    put(reached, row + word, at(reached, row + word) | at(pairs, rest % pair_rows * words + word))
            if digit & 8:
                for word in range(words):
                    put(reached, row + word, at(reached, row + word) | at(triples, rest % triple_rows * words + word))
        if n >= done:
            if unequal:
                find_pairs(G, n, (n - 1) >> 1, seen, beside, 0, words)
            while at(full, phase) < words and at(reached, row + at(full, phase)) == -1:
                put(full, phase, at(full, phase) + 1)
            value = 64 * words
            for word in range(at(full, phase), words):
                options = at(reached, row + word)
                for taken in range(min(finite, n + 1)):
                    digit, rest = at(digits, taken), n - taken
                    if digit & (2 if rest else 1) and at(G, rest) >> 6 == word:
                        options |= 1 << (at(G, rest) & 63)
                    if digit & 4 and unequal and not taken:
                        options |= at(beside, word)
                    elif digit & 4:
                        options |= at(pairs, rest % pair_rows * words + word)
                    if digit & 8:
                        options |= at(triples, rest % triple_rows * words + word)
                if options != -1:
                    value = 64 * word + lowest(~options)
                    break
            if value >= bound:
                return n, value
            put(G, n, value)
        n += 1
    return n, 0
""",
    vectors=True,
)

_NEVER = 1 << 62


class General:
    def __init__(self, code: Code, store: Store) -> None:
        self._code, self._store = code, store
        self._digits = np.array(code.digits + code.repeat, np.int64)
        # The sets of heaps that are already known are rebuilt only where a later heap needs them.
        recent = store.done - len(self._digits)
        first_pairs, first_triples = (
            0 if any(digit & kind for digit in code.repeat) else recent if (self._digits & kind).any() else _NEVER
            for kind in (TWO_HEAPS, THREE_HEAPS)
        )
        self._firsts = first_pairs if first_triples == _NEVER else 0, first_triples
        self._full = np.zeros(max(len(code.repeat), 1), np.int64)
        self._sets = [np.zeros((0, 0), np.int64)] * 3
        self._next = 0

    def advance(self, stop: int, effort: int) -> None:
        code, store = self._code, self._store
        words = (store.bound + 63) // 64
        cost = len(self._digits) + self._next * (0, 0, 1, 1 + words // 3)[code.most_heaps]
        stop = min(stop, self._next + min(effort // cost, self._next) + 1)
        ring = len(self._digits)
        self._make_room((1 << stop.bit_length() if code.most_heaps == 3 else ring, ring, len(self._full)), words)
        self._next, unstored = kernel(
            *(store.array, self._digits, len(code.digits), int(code.unequal), *self._firsts),
            *(*(sets.reshape(-1) for sets in self._sets), self._full, self._seen, self._beside, words, store.bound),
            *(self._next, store.done, stop),
        )
        store.done = max(store.done, self._next)
        store.admit(unstored)

    def _make_room(self, heights: tuple[int, int, int], words: int) -> None:
        for i, (sets, height) in enumerate(zip(self._sets, heights, strict=True)):
            if height > len(sets) or words > sets.shape[1]:
                self._sets[i] = zeros((max(height, len(sets)), words), np.int64)
                self._sets[i][: len(sets), : sets.shape[1]] = sets
                self._seen, self._beside = zeros(64 * words, np.uint8), zeros(64 * words, np.int64)
