"""Any code without a compiler. A set of values is a Python integer, with a bit for each."""

from __future__ import annotations

from functools import cache

import numpy as np

from nimber.engines.heaps.store import Store
from nimber.model.budget import current
from nimber.rules.codes import NOTHING, ONE_HEAP, THREE_HEAPS, TWO_HEAPS, Code

_STEP = 2000  # An interpreted step, in units of effort.
_STEPS_A_STONE = (0, 0, 1, 128)  # The effort to split a heap, by the most heaps that a move leaves.


class Plain:
    def __init__(self, code: Code, store: Store) -> None:
        self._code, self._store = code, store
        self._finite = [(taken, digit) for taken, digit in enumerate(code.digits) if digit]
        self._cycle = [(taken, digit) for taken, digit in enumerate(code.repeat, len(code.digits)) if digit]
        self._pairs: dict[int, int] = {}
        self._triples: dict[int, int] = {}
        # What repeating digits reach from a heap, they also reach from the heap one cycle larger.
        self._reached = [0] * max(len(code.repeat), 1)
        self._next = 0 if code.repeat else store.done

    def advance(self, stop: int, effort: int) -> None:
        code, store = self._code, self._store
        moves, a_stone = len(self._finite) + len(self._cycle) + 1, _STEPS_A_STONE[code.most_heaps]
        while store.done < stop and effort > 0:
            heap = self._next
            phase = heap % len(self._reached)
            options = self._reached[phase] = self._reached[phase] | self._options(heap, self._cycle)
            if heap == store.done:
                options |= self._options(heap, self._finite)
                store.append((~options & (options + 1)).bit_length() - 1)
            self._next += 1
            effort -= _STEP * moves + heap * a_stone

    def _options(self, heap: int, moves: list[tuple[int, int]]) -> int:
        options = 0
        for taken, digit in moves:
            rest = heap - taken
            if rest <= 0:
                return options | (rest == 0 and digit & NOTHING)
            if digit & ONE_HEAP:
                options |= 1 << self._store.array.item(rest)
            if digit & TWO_HEAPS:
                options |= self._halves(rest, rest - 1) if self._code.unequal and not taken else self._two(rest)
            if digit & THREE_HEAPS:
                options |= self._three(rest)
        return options

    def _halves(self, rest: int, twice_smaller: int) -> int:
        """The values of two heaps of `rest` stones in all, where the smaller is at most half of `twice_smaller`."""
        values, count = self._store.array, twice_smaller // 2
        seen = np.zeros(self._store.bound, np.bool_)
        seen[(values[1 : count + 1] ^ values[rest - count : rest][::-1]).astype(np.intp)] = True
        return int.from_bytes(np.packbits(seen, bitorder="little").tobytes(), "little")

    def _two(self, rest: int) -> int:
        if rest not in self._pairs:
            current().tick(rest)
            self._pairs[rest] = self._halves(rest, rest)
        return self._pairs[rest]

    def _three(self, rest: int) -> int:
        if rest not in self._triples:
            beside: dict[int, int] = {}
            for smallest, value in enumerate(self._store.array[1 : rest // 3 + 1].tolist(), 1):
                beside[value] = beside.get(value, 0) | self._two(rest - smallest)
            options = 0
            for value, pairs in beside.items():
                for step, low in _swaps(self._store.bound):
                    if value & step:
                        pairs = (pairs & low) << step | (pairs >> step) & low
                options |= pairs
            self._triples[rest] = options
        return self._triples[rest]


@cache
def _swaps(bound: int) -> list[tuple[int, int]]:
    """Each power of two below `bound`, with the set of the values that lack it."""
    steps = [1 << bit for bit in range(bound.bit_length() - 1)]
    return [(step, ((1 << bound) - 1) // ((1 << step) + 1)) for step in steps]
