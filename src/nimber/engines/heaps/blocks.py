"""The tables with which `blockwise` guesses and proves a block of heaps."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.heaps.octal_kernels import BLOCK, FAR, GROUPS, REACH, WIDTH, WITNESSES, blockwise
from nimber.engines.heaps.space import Space
from nimber.engines.heaps.store import Store, zeros

Words = NDArray[np.int64]

_BATON = 8 * BLOCK  # Heaps that one thread hands to the other.
_BUSY = 256  # A second thread pays with this many terms,
_LONG = 1 << 16  # after this many common heaps in a row.
_POPULAR = 16  # Anything from 4 to 32 is as quick: the same few heaps resist most witnesses.
_PRIME = 2654435761
_SPAN = 1 << 19  # Heaps between two slides.
_SEEDS = 24  # How many times over the first witnesses of a value should cover a heap, by chance alone.
_WINDOWS = (REACH, 2 * REACH, 8 * REACH)


def fits(bound: int, terms: int) -> bool:
    """Whether the tables stay within some tens of megabytes."""
    return bound <= 1 << 11 and bound * terms <= 1 << 25


class Blocks:
    """Two views of the latest heaps, valid for one space and one bound.

    `bitmaps` has a row for each value, with a bit for each heap. `planes` has a row for each eight common values,
    with a byte for each heap. A common value's rank is its place among the common ones; ranks xor as values do.
    As heaps go by, each row runs on into cells that the next row no longer needs.
    """

    def __init__(self, store: Store, space: Space, takes: Words, splits: Words, terms: Words) -> None:
        self._store, self._takes, self._splits, bound = store, takes, splits, store.bound
        self._common = space.common(bound)
        low, values = (space.mask & -space.mask) - 1, np.arange(bound)
        self._ranks = values >> 1 & ~low | values & low
        self._window = _window_for(terms)
        self._width, spare = self._window + WIDTH - REACH, self._window + _SPAN
        self._planes = _aligned((bound + 15) // 16 * self._width + spare)
        self._bitmaps = _aligned(((bound + 8 * _POPULAR) * WIDTH + spare) // 8)
        self._witnesses = zeros(WITNESSES * bound, np.int64), np.zeros(2 * bound, np.int64)
        self._base = (store.done & -BLOCK) - self._window
        self._entered = max(self._base, 1)
        self._streak = 0
        self.arrange(terms)
        self.reseed()

    def reseed(self) -> None:
        """Forget the witnesses. The next ones pair the frequent values of late with small heaps."""
        values, bound = self._store.values, self._store.bound
        small = values[1 : max(min(REACH - BLOCK, (len(values) - 2 * BLOCK) // 2) - self._splits[-1], 1)]
        firsts = np.concatenate([[0], np.bincount(small, minlength=bound).cumsum()]).astype(np.int64)
        recent = values[-REACH // 4 :]
        counts = np.bincount(recent)
        popular = np.argsort(-counts, kind="stable")[:_POPULAR].astype(np.int64)
        popular = popular[4 * counts[popular] >= counts.max()]
        quota = min(int(_SEEDS * len(recent) / counts[popular].mean()), WITNESSES // 2)
        # Neighbouring heaps of one value tend to witness the same things, so they are scattered.
        scattered = np.arange(len(small), dtype=np.int64) * _PRIME % max(len(small), 1)
        self._seeds = popular, quota, scattered[np.argsort(small[scattered], kind="stable")] + 1, firsts
        self._copied = self._base
        self._witnesses[1][:] = 0

    def outgrown(self, terms: Words) -> bool:
        return _window_for(terms) > self._window

    def arrange(self, terms: Words) -> None:
        """Sort `terms` by how many heaps they can be applied to at once. Later ones are applied heap by heap."""
        store, bound = self._store, self._store.bound
        gaps, changes = terms[::2], self._ranks[terms[1::2]]
        # The few heaps with the highest values are cheaper to do alone than to give planes to.
        recent = np.sort(store.values[-2048:], kind="stable")
        height = int(self._ranks[recent[-1 - len(recent) // 96 :]].min()) // 8 + 1
        self._stride = 32
        far, middle = (gaps >= FAR) & (gaps <= self._window), (gaps >= self._stride) & (gaps < FAR)
        sources = np.arange(height)[:, None] ^ changes >> 3
        targets = 8 * np.arange(height)[:, None] + np.argsort(GROUPS)[changes & 7]
        offsets = sources * self._width + self._window - gaps
        keys = (sources * 8 * height + targets)[:, far].reshape(-1)
        kinds, sizes = np.unique(keys, return_counts=True)
        self._runs = np.stack([sizes.cumsum(), kinds % (8 * height) * FAR], 1).reshape(-1).astype(np.int64)
        groups = targets[:, middle].reshape(-1)
        self._starts = np.concatenate([[len(keys)], np.bincount(groups, minlength=8 * height)]).cumsum(dtype=np.int64)
        ordered = (offsets[:, at].reshape(-1)[by.argsort(kind="stable")] for at, by in ((far, keys), (middle, groups)))
        self._offsets = np.concatenate([*ordered]).astype(np.uint32)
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
        reached, cells = _aligned(8 * height * FAR + 64), _aligned(512 * words)
        self._scratch = reached, cells, np.zeros(64 * words, np.int64), np.zeros(8, np.int64)

    def run(self, game: tuple[Any, ...], terms: Words, seen: NDArray[np.uint8], stop: int) -> bool:
        """Continue the store towards `stop`. False if the next heap is rare, or its value is out of bounds."""
        store = self._store
        near = np.concatenate([self._near, terms[self.arranged :]])
        while store.done < stop:
            if store.done >= self._base + self._window + _SPAN:
                self._slide()
            end = min(stop, self._base + self._window + _SPAN)
            kernel = partial(
                blockwise,
                *(store.array, *game, self._common, terms, seen, near, self._offsets, self._runs, self._starts),
                *(self._stride, *self._ranking, self._planes, self._bitmaps, self._window, *self._seeds),
                *(*self._witnesses, *self._scratch, self._base),
            )
            # Entering the window again, after a failure, must start at the first heap of a block.
            pays = len(terms) >= 2 * _BUSY and self._streak >= _LONG
            shared = pays and store.done >= self._window + BLOCK and _two_threads()
            self._streak += end - store.done
            done = kernel(self._entered, self._copied, 1, 1, store.done, store.done if shared else end)
            store.done = self._entered = self._copied = _relay(kernel, done, end) if shared else done
            if store.done < end:
                self._streak = 0
                if shared:  # The planes hold guesses that were dropped.
                    self._entered = (store.done & -BLOCK) - self._window
                return False
        return True

    def _slide(self) -> None:
        base = (self._store.done & -BLOCK) - self._window
        for cells, heaps_a_cell in ((self._planes, 1), (self._bitmaps, 8)):
            kept = cells[(base - self._base) // heaps_a_cell :]
            cells[: len(kept)] = kept
        self._base, self._entered = base, max(self._entered, base)


def _two_threads() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores > 1 and os.environ.get("NIMBER_THREADS") != "1"


def _relay(kernel: Callable[..., int], done: int, stop: int) -> int:
    """Prove each stretch of heaps while a second thread guesses the next. Returns the first heap that is left."""

    def guess(first: int) -> int:
        return kernel(first, first, 1, 0, first, min((first + _BATON) & -BLOCK, stop))

    guessed = guess(done)
    with ThreadPoolExecutor(1) as second:
        while done < guessed:
            ahead = second.submit(guess, guessed)
            done = kernel(done, done, 0, 1, done, guessed)
            if done < guessed:
                break
            guessed = ahead.result()
    return done


def _window_for(terms: Words) -> int:
    widest = terms[-2] if len(terms) else 0
    return next((size for size in _WINDOWS if size >= widest), _WINDOWS[-1])


def _aligned(size: int) -> NDArray[np.uint8]:
    """Zero bytes that start a cache line."""
    cells = zeros(size + 64, np.uint8)
    return cells[-cells.ctypes.data % 64 :][:size]
