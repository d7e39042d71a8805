"""The Grundy values of heaps, in the narrowest type that holds them."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from nimber.model.budget import current
from nimber.model.phrases import phrase

Values = NDArray[np.unsignedinteger[Any]]

SLACK = 1024
"""Cells past the last heap, which a vector may read."""


def zeros(shape: int | tuple[int, int], dtype: Any) -> NDArray[Any]:
    cells = shape if isinstance(shape, int) else shape[0] * shape[1]
    current().reserve(cells * np.dtype(dtype).itemsize, phrase("the table of heaps"))
    return np.zeros(shape, dtype)


class Store:
    """`array[:done]` is final, and all of it is below `bound`, a power of two. So no later value exceeds `bound`
    before one equals it."""

    def __init__(self) -> None:
        self.array: Values = np.zeros(1 + SLACK, np.uint8)
        self.done = 0
        self.bound = 1

    @property
    def capacity(self) -> int:
        return len(self.array) - SLACK

    @property
    def values(self) -> Values:
        return self.array[: self.done]

    def make_room(self, capacity: int) -> None:
        if capacity > self.capacity:
            self._move(capacity, self.array.dtype)

    def admit(self, value: int) -> None:
        """Make sure that `value` can be stored."""
        if value >= self.bound:
            if value >> 8 * self.array.itemsize:
                self._move(self.capacity, np.min_scalar_type(value))
            self.bound = 1 << value.bit_length()

    def append(self, value: int) -> None:
        self.admit(value)
        self.array[self.done] = value
        self.done += 1

    def _move(self, capacity: int, dtype: Any) -> None:
        array = zeros(capacity + SLACK, dtype)
        array[: self.done] = self.values
        self.array = array


class Method(Protocol):
    """A way to continue a store. It builds whatever else it needs from the values that are there."""

    def advance(self, stop: int, effort: int) -> None:
        """Do about `effort` steps towards `stop` values, for which the store has room."""
