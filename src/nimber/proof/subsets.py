"""The subset construction. `options[state, symbol]` lists the next states, and a set of states is a string of bits."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.model.budget import current
from nimber.model.phrases import phrase

Array = NDArray[Any]

_FEW_SUBSETS, _MOST_TO_SIMULATE = 4096, 1 << 29
"""Simulation would double the time of an easy construction, so it waits for a hard one."""


def packed(flags: Array) -> Array:
    """The last axis as 64-bit words."""
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), np.bool_)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1).view(np.uint64)


def determinised(
    options: Array, accepting: Array, start: set[int], dead: int, admit: Callable[[int, int], None]
) -> tuple[Array, Array]:
    """A table and its accepting states. `admit` is told the counts of states and symbols, and may end the work."""
    count, symbols, _ = options.shape
    current().reserve(count * symbols * (count + 7) // 8, phrase("the proof"))
    first = np.zeros(count, np.bool_)
    first[list(start - {dead})] = True
    most = _FEW_SUBSETS if options.size * count <= _MOST_TO_SIMULATE else inf
    if (found := _explored(_successors(options, dead), accepting, first, admit, most)) is None:
        # A state now brings along those that it simulates. They add no word, and make many sets the same.
        below = np.packbits(_simulated(options, accepting) & (np.arange(count) != dead), axis=1, bitorder="little")
        closed = reduce(np.bitwise_or, (below[column] for column in options.transpose(2, 0, 1)))
        found = _explored(closed, accepting, first, admit, inf)
        assert found is not None
    return found


def _successors(options: Array, dead: int) -> Array:
    count, symbols, _ = options.shape
    successors = np.zeros((count, symbols, (count + 7) // 8), np.uint8)
    state, symbol = np.ogrid[:count, :symbols]
    for column in options.transpose(2, 0, 1):
        successors[state, symbol, column >> 3] |= ((column != dead) << (column & 7)).astype(np.uint8)
    return successors


def _simulated(options: Array, accepting: Array) -> Array:
    """Whether one state simulates another: it can answer each of that one's steps, and so accepts all its words."""
    below, size = np.greater_equal.outer(accepting, accepting), -1
    while size != (size := int(np.count_nonzero(below))):
        for choices in options.transpose(1, 2, 0):
            current().tick(64 + choices.size * len(below) // 1024)
            answered = below[choices].any(axis=0)
            below &= answered.T[choices].all(axis=0).T
    return np.asarray(below)


def _explored(
    successors: Array, accepting: Array, first: Array, admit: Callable[[int, int], None], most: float
) -> tuple[Array, Array] | None:
    """None if there are more than `most` sets."""
    _, symbols, size = successors.shape
    subsets = [np.packbits(first, bitorder="little").tobytes()]
    numbers, rows, accepts = {subsets[0]: 0}, [], []
    final = np.flatnonzero(accepting)
    for subset in subsets:
        if len(subsets) > most:
            return None
        admit(len(subsets), symbols)
        members = np.unpackbits(np.frombuffer(subset, np.uint8), bitorder="little")
        accepts.append(members[final].any())
        reached = successors[members.nonzero()]
        current().tick(symbols // 4 + reached.size // 4096)
        row = np.bitwise_or.reduce(reached, axis=0).view(f"V{size}").reshape(-1).tolist()
        for following in row:
            if following not in numbers:
                numbers[following] = len(subsets)
                subsets.append(following)
        rows.append([numbers[following] for following in row])
    return np.array(rows, np.int32), np.array(accepts)
