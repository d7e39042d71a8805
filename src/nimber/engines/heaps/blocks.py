"""The tables with which `blockwise` guesses and proves a block of heaps."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.heaps.octal_kernels import BLOCK, FAR, GROUPS, WITNESSES, blockwise
from nimber.engines.heaps.space import Space
from nimber.engines.heaps.store import Store, zeros

Words = NDArray[np.int64]

MAX_BOUND = 1 << 12
_WINDOWS = (1 << 13, 1 << 15, 1 << 16)
_RUN = 1 << 15  # Heaps between two slides of the window.


class Blocks:
    """Two views of the latest heaps, valid for one space and one bound.

    `bitmaps` has a row for each value, with a bit for each heap. `planes` has a row for each eight common values,
    with a byte for each heap. A common value's rank is its place among the common ones; ranks xor as values do.
    """

    def __init__(self, store: Store, space: Space, takes: Words, terms: Words) -> None:
        self._store, self._takes, bound = store, takes, store.bound
        self._common = space.common(bound)
        low, values = (space.mask & -space.mask) - 1, np.arange(bound)
        self._ranks = values >> 1 & ~low | values & low
        self._window = _window_for(terms)
        self._width = self._window + _RUN + 3 * BLOCK  # Not a power of two, or rows would share cache sets.
        self._planes = zeros(((bound + 15) // 16, self._width), np.uint8)
        self._bitmaps = zeros((bound + 1, self._width // 8), np.uint8)
        self._witnesses = zeros(2 * WITNESSES * bound, np.int64), np.zeros(bound, np.int64)
        self._base = self._entered = -self._width
        self.arrange(terms)

    def outgrown(self, terms: Words) -> bool:
        return _window_for(terms) > self._window

    def arrange(self, terms: Words) -> None:
        """Sort `terms` by how many heaps they can be applied to at once. Later ones are applied heap by heap."""
        store, bound = self._store, self._store.bound
        gaps, changes = terms[::2], self._ranks[terms[1::2]]
        # The few heaps with the highest values are cheaper to do alone than to give planes to.
        recent = np.sort(store.values[-2048:], kind="stable")
        height = int(self._ranks[recent[-1 - len(recent) // 256 :]].min()) // 8 + 1
        self._stride = 32 if height <= 8 else 64
        offsets, sizes = [], []
        for chosen in ((gaps >= FAR) & (gaps <= self._window), (gaps >= self._stride) & (gaps < FAR)):
            groups = np.argsort(GROUPS)[changes[chosen] & 7]
            order = np.lexsort((changes[chosen], groups))
            rows = np.arange(height)[:, None] ^ changes[chosen][order] >> 3
            offsets.append((rows * self._width + self._window - gaps[chosen][order]).reshape(-1))
            sizes.append(np.tile(np.bincount(groups, minlength=8), height))
        self._offsets = np.concatenate(offsets).astype(np.uint32)
        self._starts = np.concatenate([[0], *sizes]).cumsum().astype(np.int64)
        alone = terms.reshape(-1, 2)[(gaps < self._stride) | (gaps > self._window)]
        self._near = np.concatenate([np.stack([self._takes, 0 * self._takes], 1), alone]).reshape(-1)
        self.arranged = len(terms)

        words = (height + 7) // 8
        values, parities = np.nonzero(self._common[: 2 * bound].reshape(-1, 2) & (self._ranks < 8 * height)[:, None])
        ranks = self._ranks[values]
        ranked, rank_bits = np.full(128 * words, bound, np.int64), np.zeros((words, 2, bound), np.int64)
        ranked[2 * ranks + parities] = values
        rank_bits[ranks >> 6, parities, values] = np.int64(1) << (ranks & 63)
        self._ranking = self._ranks, ranked, rank_bits.reshape(-1)
        reached, cells = np.zeros(height * FAR + 64, np.uint8), np.zeros(512 * words, np.uint8)
        self._scratch = reached, cells, np.zeros(64 * words, np.int64), np.zeros(8, np.int64)

    def run(self, game: tuple[Any, ...], terms: Words, seen: NDArray[np.uint8], stop: int) -> bool:
        """Continue the store towards `stop`. False if the next heap is rare, or its value is out of bounds."""
        store = self._store
        near = np.concatenate([self._near, terms[self.arranged :]])
        while store.done < stop:
            if store.done >= self._base + self._window + _RUN:
                self._slide()
            end = min(stop, self._base + self._window + _RUN)
            store.done = self._entered = blockwise(
                *(store.array, *game, self._common, terms, seen, near, self._offsets, self._starts, self._stride),
                *(*self._ranking, self._planes.reshape(-1), self._bitmaps.reshape(-1), self._window),
                *(*self._witnesses, *self._scratch, self._base, self._entered, store.done, end),
            )
            if store.done < end:
                return False
        return True

    def _slide(self) -> None:
        base = (self._store.done & -BLOCK) - self._window
        for rows, heaps_a_cell in ((self._planes, 1), (self._bitmaps, 8)):
            kept = rows[:, (base - self._base) // heaps_a_cell :]
            rows[:, : kept.shape[1]] = kept
            rows[:, kept.shape[1] :] = 0
        self._base, self._entered = base, max(self._entered, base, 1)


def _window_for(terms: Words) -> int:
    widest = terms[-2] if len(terms) else 0
    return next((size for size in _WINDOWS if size >= widest), _WINDOWS[-1])
