"""Periods along the axes and the diagonal of a table, where there is evidence for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nimber.discovery.periods import least_period
from nimber.engines.vector import Array

_REPEATS = 2.5
_BAND = 6


class Period(NamedTuple):
    start: int
    length: int


def period(table: Array, axis: int = 0) -> Period | None:
    """The least period of the slices across `axis`, if it is seen 2.5 times and fills much of the table."""
    slices = np.ascontiguousarray(np.moveaxis(table, axis, 0))
    size = len(slices)
    if slices.ndim > 1:
        seen: dict[bytes, int] = {}
        slices = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in slices])
    if (found := least_period(slices, max(size // 4, 2))) is None:
        return None
    start, length = found.preperiod, found.period
    share = 0.5 if length == 1 else 0.4
    return Period(start, length) if size - start >= max(_REPEATS * length, share * size) else None


def diagonal_period(table: Array, first: int, second: int) -> Period | None:
    """The period of a band about the diagonal of two axes."""
    side = min(table.shape[first], table.shape[second])
    reach = min(_BAND, side // 4)
    lines = [np.diagonal(table, offset, first, second)[..., : side - reach] for offset in range(-reach, reach + 1)]
    return period(np.array(lines), -1)


def divisors(number: int) -> list[int]:
    """The divisors above 1."""
    return [divisor for divisor in range(2, number + 1) if number % divisor == 0]
