"""What a kernel may call beside `len`, `min`, `max`, `abs`, `int` and `bool`, with its meaning in Python.

Shifts take their count modulo 64. Nothing checks an index or a divisor.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol, TypeVar, overload

_Function = TypeVar("_Function")

MOST = (1 << 63) - 1
"""The largest word."""


class Array(Protocol):
    """A NumPy array. Narrow items are read as unsigned, and a row of a 2-D array is one wide word."""

    @overload
    def __getitem__(self, index: int, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> Any: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...
    def __len__(self) -> int: ...


class Stop(Exception):
    """A kernel may `raise` a subclass, which is known by its name. The call from Python then raises it."""


class Overflow(Stop):
    """An exact result does not fit a word."""


def inner(function: _Function) -> _Function:
    """Marks a function that is always written into its callers."""
    return function


def _exact(value: int) -> int:
    if not ~MOST <= value <= MOST:
        raise Overflow
    return value


def add(left: int, right: int) -> int:
    return _exact(left + right)


def subtract(left: int, right: int) -> int:
    return _exact(left - right)


def multiply(left: int, right: int) -> int:
    return _exact(left * right)


def lowest(word: int) -> int:
    """The place of the lowest set bit, or the width of the word."""
    return (word & -word).bit_length() - 1 if word else 64


def bit_length(word: int) -> int:
    return (word % (1 << 64)).bit_length()


def popcount(word: int) -> int:
    return (word % (1 << 64)).bit_count()


def bits(word: int) -> Iterator[int]:
    """The places of the set bits, rising. It may only stand in a `for`."""
    return (place for place in range(64) if word >> place & 1)


def upper(word: int, places: int) -> int:
    """`word >> places`, with zeros coming in at the top."""
    return word % (1 << 64) >> places if places else word


def narrow(word: int) -> int:
    """The lowest 64 bits of a wide word."""
    return word


def _on_vectors(*operands: Any) -> Any:
    raise NotImplementedError("only a compiled kernel has vectors")


load = save = spread = popcounts = only_words = busy_words = _on_vectors
"""See `instructions.py`. Operators apply to each word of a vector."""


def prefetch(array: Array, index: int) -> None:
    """A hint that an item will soon be read. It is harmless at any index."""
