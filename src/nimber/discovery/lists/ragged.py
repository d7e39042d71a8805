"""Many short lists in two flat arrays, and the language's list functions on all of them at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from nimber.discovery.synthesis.terms import ODD_NUMBERS
from nimber.engines.vector import Array


class Lists:
    """`items` holds one list after another. A letter is held as its code point."""

    def __init__(self, items: Array, lengths: Array) -> None:
        self.items, self.lengths = items, lengths

    @classmethod
    def of(cls, lists: Sequence[Iterable[Any]]) -> Lists:
        rows = [[ord(x) if isinstance(x, str) else x for x in row] for row in lists]
        return cls(np.fromiter(chain.from_iterable(rows), np.int64), np.fromiter(map(len, rows), np.int64))

    @classmethod
    def joined(cls, several: Sequence[Lists]) -> Lists:
        return cls(np.concatenate([x.items for x in several]), np.concatenate([x.lengths for x in several]))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    @cached_property
    def owners(self) -> Array:
        """For each item, the index of its list."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def places(self) -> Array:
        """For each item, its index in its list."""
        return np.asarray(np.arange(len(self.items)) - self.starts[self.owners])

    def with_items(self, items: Array) -> Lists:
        """Lists of the same lengths."""
        other = Lists(items, self.lengths)
        vars(other).update({name: vars(self)[name] for name in ("starts", "owners", "places") if name in vars(self)})
        return other

    def chosen(self, lists: Array) -> Lists:
        """Those for which `lists` is true."""
        return Lists(self.items[np.repeat(lists, self.lengths)], self.lengths[lists])

    def kept(self, items: Array) -> Lists:
        """Each list with the items for which `items` is true."""
        return Lists(self.items[items], self.total(items))

    def hashes(self) -> Array:
        mixed = (self.items + 0x51ED) * ODD_NUMBERS[self.places % len(ODD_NUMBERS)]
        return np.asarray(self.total(mixed ^ (mixed >> 29)))

    # From each list to a number

    def total(self, values: Array) -> Array:
        running = np.concatenate([[0], np.cumsum(values, dtype=np.int64)])
        return np.asarray(running[self.starts + self.lengths] - running[self.starts])

    def fold(self, operation: np.ufunc, empty: int = 0, values: Array | None = None) -> Array:
        result, filled = np.full(len(self), empty, np.int64), self.lengths > 0
        if len(self.items):
            result[filled] = operation.reduceat(self.items if values is None else values, self.starts[filled])
        return result

    def first_place(self, items: Array) -> Array:
        """Where `items` is first true in each list, or else the list's length."""
        return self.fold(np.minimum, 0, np.where(items, self.places, self.lengths[self.owners]))

    def mex(self) -> Array:
        naturals = self.distinct.kept(self.distinct.items >= 0)
        return naturals.first_place(naturals.items != naturals.places)

    def inversions(self) -> Array:
        counts, later = np.zeros(len(self.items), np.int64), np.flatnonzero(self.places > 0)
        distance = 1
        while len(later):
            counts[later] += self.items[later - distance] > self.items[later]
            later, distance = later[self.places[later] > distance], distance + 1
        return self.total(counts)

    def equals(self, other: Lists) -> Array:
        return np.asarray((self.lengths == other.lengths) & (self.hashes() == other.hashes()))

    # From each list to a list

    def sliced(self, start: Any, stop: Any, step: int) -> Lists:
        """`start` and `stop` are None, or a number for all lists or for each."""
        low, high = (0, self.lengths) if step > 0 else (-1, self.lengths - 1)
        ends: list[Any] = []
        for end, missing in zip((start, stop), (low, high) if step > 0 else (high, low), strict=True):
            ends.append(missing if end is None else np.clip(np.where(end < 0, end + self.lengths, end), low, high))
        lengths = np.maximum(-((ends[0] - ends[1]) // step), 0)
        result = Lists(self.items[:0], lengths)
        places = np.arange(lengths.sum()) - result.starts[result.owners]
        result.items = self.items[(self.starts + ends[0])[result.owners] + step * places]
        return result

    def after(self, first: int) -> Lists:
        """Each list with `first` put before it."""
        return Lists(np.insert(self.items, self.starts, first), self.lengths + 1)

    @cached_property
    def in_order(self) -> Lists:
        if not len(self.items):
            return self
        offsets = self.owners * (int(self.items.max()) - int(self.items.min()) + 1)
        return self.with_items(np.sort(self.items + offsets) - offsets)

    @cached_property
    def _starts_a_run(self) -> Array:
        return np.asarray((self.places == 0) | (self.items != np.roll(self.items, 1)))

    def run_items(self) -> Lists:
        return self.kept(self._starts_a_run)

    def run_lengths(self) -> Lists:
        return Lists(
            np.diff(np.flatnonzero(self._starts_a_run), append=len(self.items)), self.total(self._starts_a_run)
        )

    @cached_property
    def distinct(self) -> Lists:
        return self.in_order.run_items()

    def gaps(self) -> Lists:
        return Lists((self.items - np.roll(self.items, 1))[self.places > 0], np.maximum(self.lengths - 1, 0))

    def accumulated(self) -> Lists:
        running = np.concatenate([[0], np.cumsum(self.items)])
        return self.with_items(running[1:] - running[self.starts][self.owners])

    def running_extremes(self, sign: int) -> Lists:
        """The largest so far, or with the `sign` -1 the least. Each list is lifted above all those before it."""
        if not len(self.items):
            return self
        offsets = self.owners * (int(self.items.max()) - int(self.items.min()) + 1)
        return self.with_items(sign * (np.maximum.accumulate(sign * self.items + offsets) - offsets))
