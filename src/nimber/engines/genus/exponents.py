"""The Grundy value and the exponents of a game, from those of its options.

A move in G + k heaps of 2 is a move in G, or leaves 0 or 1 of a heap, and a heap of 1 changes a misère value by xor 1.
So each exponent is the mex of the options' exponents at its place, the exponent before it, and that xor 1.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from nimber.engines.depth_first import mex
from nimber.model.budget import current
from nimber.model.genus import extended


class Values(NamedTuple):
    grundy: int
    misere: int
    exponents: tuple[int, ...]
    """The fewest whose last two alternate for ever. The first is `misere`."""


class ValueList:
    """Many games have the same values, so each is kept once, at an index. `index ^ 1` is that of the game plus 1."""

    def __init__(self) -> None:
        self.values: list[Values] = []
        self._indexes: dict[tuple[int, tuple[int, ...]], int] = {}
        self._rows: list[tuple[int, ...]] = []
        """The Grundy value and then `_width` exponents, which is as many as any of the values has."""
        self._width = 3
        self._index(0, (1, 2, 0))

    def of_game(self, options: Collection[int]) -> int:
        """The index for a game whose options, of which it has some, have the values at these indexes."""
        current().tick(2 + self._width + len(options) * self._width // 32)
        normal, *columns = map(set, zip(*map(self._rows.__getitem__, options), strict=True))
        exponents = [mex(columns[0])]
        while len(exponents) < self._width or exponents[-1] != exponents[-3]:
            if len(columns) == len(exponents):
                columns.append(columns[-2])
            column, before, value = columns[len(exponents)], exponents[-1], 0
            while value in column or value ^ before < 2:
                value += 1
            exponents.append(value)
        while len(exponents) > 2 and exponents[-1] == exponents[-3]:
            exponents.pop()
        return self._index(mex(normal), tuple(exponents))

    def _index(self, grundy: int, exponents: tuple[int, ...]) -> int:
        if (grundy, exponents) not in self._indexes:
            if len(exponents) > self._width:
                current().tick(len(self._rows) * len(exponents) // 8)
                self._width = len(exponents)
                self._rows = [(each.grundy, *extended(each.exponents, self._width)) for each in self.values]
            for odd in (0, 1):
                changed = tuple(exponent ^ odd for exponent in exponents)
                self._indexes[grundy ^ odd, changed] = len(self.values)
                self.values.append(Values(grundy ^ odd, changed[0], changed))
                self._rows.append((grundy ^ odd, *extended(changed, self._width)))
        return self._indexes[grundy, exponents]
