"""Finding a sparse space: a parity of values under which few heaps are even ("rare") and the rest odd ("common")."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber.engines.heaps.store import Values
from nimber.model.budget import current

_CHUNK = 1 << 18


class Space(NamedTuple):
    """The parity of `value & mask`, flipped at the even heaps if `flips[0]` and at the odd ones if `flips[1]`."""

    mask: int
    flips: tuple[int, int] = (0, 0)

    def common(self, bound: int) -> NDArray[np.uint8]:
        """At `2 * value + heap % 2`, for values up to `bound` inclusive."""
        parities = np.zeros(1, np.uint8)
        while len(parities) <= bound:
            parities = np.concatenate([parities, parities ^ bool(self.mask & len(parities))])
        return (parities[: bound + 1, None] ^ np.array(self.flips, np.uint8)).reshape(-1)

    def rare_heaps(self, values: Values, bound: int) -> NDArray[np.intp]:
        rare = self.common(bound) == 0
        found = [np.flatnonzero(rare[keys]) + start for start, keys in _keys(values, 1)]
        return np.concatenate([np.zeros(0, np.intp), *found])


class Census:
    """How often each value has occurred, at even and at odd heaps."""

    def __init__(self, splits: list[int]) -> None:
        # The parts of a split tell the parity of the heap only if every split takes the same parity of stones.
        parities = {taken & 1 for taken in splits}
        self._flips = (int(1 in parities), int(0 in parities)) if len(parities) == 1 else None
        self._counts = np.zeros(0, np.int64)
        self._counted = 1

    def sparsest(self, values: Values, bound: int) -> tuple[Space, int]:
        """The space with the fewest rare heaps, and their number."""
        counts = np.zeros(2 * bound, np.int64)
        counts[: len(self._counts)] = self._counts
        for _, keys in _keys(values, self._counted):
            counts += np.bincount(keys, minlength=2 * bound)
        self._counts, self._counted = counts, max(len(values), 1)
        excess = counts.copy()  # By a Walsh-Hadamard transform: even heaps less odd ones, under each mask.
        for bit in range(bound.bit_length()):
            halves = excess.reshape(-1, 2, 1 << bit)
            halves[:, 0], halves[:, 1] = halves[:, 0] + halves[:, 1], halves[:, 0] - halves[:, 1]
        total = int(excess[0])
        excess[1::2] = total if self._flips is None else excess[1::2] * (-1 if self._flips[0] else 1)
        excess[1] = total
        best = int(excess.argmin())
        flips = self._flips if self._flips and best & 1 else (0, 0)
        return Space(best >> 1, flips), (total + int(excess[best])) // 2


def _keys(values: Values, first: int) -> Iterator[tuple[int, NDArray[np.intp]]]:
    for start in range(first, len(values), _CHUNK):
        current().tick(_CHUNK)
        keys = values[start : start + _CHUNK].astype(np.intp)
        keys *= 2
        keys[1 - start % 2 :: 2] += 1
        yield start, keys
