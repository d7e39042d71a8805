"""Lists that random draws seldom make, and at which a law that fits all the short ones most often breaks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, pairwise
from math import prod
from random import Random

from nimber.model.game import Part

LONGEST_NEAR = 200
"""A larger constant of a rule is not tried as a length."""

_LOW_LENGTHS, _LOW_VALUES = range(4, 11), (1, 2, 3)
_PRICE_OF_A_VALUE = 4
_STEPS_PAST = range(3)


@cache
def low_lists() -> list[Part]:
    """Long lists of small numbers, each in rising order. A move on K heaps at once shows its law only past K heaps.

    Those with fewer lists below them are cheaper to test, and come first. So do those with fewer different items.
    """
    lists = [items for length in _LOW_LENGTHS for items in combinations_with_replacement(_LOW_VALUES, length)]
    return sorted(lists, key=lambda items: prod(x + 1 for x in items) * _PRICE_OF_A_VALUE ** len(set(items)))


def lists_at(constant: int, random: Random) -> Iterator[Part]:
    """Those whose length or sum is `constant`, or just past it. Equal items and pairs make P-positions likely."""
    for size in (constant + step for step in _STEPS_PAST):
        if constant <= LONGEST_NEAR:
            yield from ((item,) * size for item in range(3))
        for count in (1, 2, 3):
            yield _with_sum(size, count + 1, random)
            yield 2 * _with_sum(size // 2, count, random) + (1,) * (size % 2)


def _with_sum(total: int, count: int, random: Random) -> Part:
    cuts = sorted(random.randint(0, total) for _ in range(count - 1))
    return tuple(high - low for low, high in pairwise((0, *cuts, total)))
