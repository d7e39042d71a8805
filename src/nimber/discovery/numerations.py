"""The numerations that are worth trying: those that a table shows, and short recurrences by their growth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product

import numpy as np

from nimber.model.budget import current
from nimber.model.game import P_CELL
from nimber.proof.automaton import Array
from nimber.proof.numeration import Numeration

_HIGHEST_ORDER, _LARGEST_FACTOR, _LATEST_START = 8, 12, 3
_SPARE_TERMS = 2
"""How many terms a recurrence must predict, beyond those that fix its factors."""
_LONGEST_WORD = 1 << 14
_NEARLY_ONE = 0.96
"""With another root as large as this, the adder has too many states."""


def inferred(table: Array, *, grundy: bool) -> Iterator[Numeration]:
    """A pattern of digits sets records at its weights: in the size of a row, or in how long it repeats its start."""
    found = (_numeration_of(terms) for terms in _record_places(table, grundy=grundy))
    return iter(dict.fromkeys(numeration for numeration in found if numeration is not None))


def _record_places(table: Array, *, grundy: bool) -> Iterator[list[int]]:
    current().tick(table.size // 64)
    if table.ndim == 1:
        words = [table]
    else:
        losing = table == P_CELL
        others = [tuple(other for other in range(table.ndim) if other != axis) for axis in range(table.ndim)]
        words = [np.count_nonzero(losing, axis=axes) for axes in others]
        smallest = np.argwhere(losing).min(axis=1)
        words.append(np.bincount(smallest)[: int(smallest.max(initial=0)) * 3 // 4 + 1])
    for word in (word[:_LONGEST_WORD] for word in words):
        if grundy or table.ndim > 1:
            yield _records(word.tolist(), first=1)
        else:
            yield np.flatnonzero(word == P_CELL)[-2 * _HIGHEST_ORDER - _SPARE_TERMS :].tolist()
        for start in range(_LATEST_START):
            yield _records(_repeats(word[start:].tolist()), first=1)


def _records(values: Sequence[int], first: int) -> list[int]:
    places: list[int] = []
    for place in range(first, len(values)):
        if not places or values[place] > values[places[-1]]:
            places.append(place)
    return places


def _repeats(word: Sequence[int]) -> list[int]:
    """The Z-function: for each place, how long the word goes on from there as it does from its start."""
    current().tick(len(word))
    lengths, left, right = [0] * len(word), 0, 0
    for place in range(1, len(word)):
        length = min(right - place, lengths[place - left]) if place < right else 0
        while place + length < len(word) and word[length] == word[place + length]:
            length += 1
        lengths[place] = length
        if place + length > right:
            left, right = place, place + length
    return lengths


def recurrence(terms: Sequence[int]) -> tuple[int, ...] | None:
    """The fewest small factors that the last terms obey.

    >>> recurrence([1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40, 55])
    (1, 0, 0, 1)
    """
    for order in range(1, min((len(terms) - _SPARE_TERMS) // 2, _HIGHEST_ORDER) + 1):
        current().tick(100)
        last = np.array(terms[-2 * order - _SPARE_TERMS :])
        windows = np.lib.stride_tricks.sliding_window_view(last[:-1], order)[:, ::-1]
        factors = np.rint(np.linalg.lstsq(windows, last[order:], rcond=None)[0]).astype(np.int64)
        if np.array_equal(windows @ factors, last[order:]) and 0 < np.abs(factors).max() <= _LARGEST_FACTOR:
            return tuple(factors.tolist())
    return None


def _numeration_of(terms: Sequence[int]) -> Numeration | None:
    """One whose weights become the terms: with the usual start if that can be, and with factors of 0 at the end."""
    if (factors := recurrence(terms)) is None:
        return None
    with suppress(ValueError):
        usual, order = Numeration(*factors), len(factors)
        lengths = range(order, order + _HIGHEST_ORDER) if not usual.is_base else ()
        for given in (False, True) if terms[0] == 1 else (False,):
            for length in (length for length in lengths if length <= len(terms)):
                numeration = Numeration(*factors, *[0] * (length - order), start=terms[:length] if given else ())
                if set(terms[-order:]) <= set(islice(numeration.weights(), numeration.length(terms[-1]))):
                    return numeration
        return usual if growth(usual) > 1 + 1 / _HIGHEST_ORDER else None
    return None


@cache
def _roots(factors: tuple[int, ...]) -> list[float]:
    return sorted(np.abs(np.roots([1, *(-factor for factor in factors)])).round(9).tolist(), reverse=True)


def growth(numeration: Numeration) -> float:
    """The limit of the ratio of two weights."""
    return _roots(numeration.factors)[0]


@cache
def short_recurrences() -> list[Numeration]:
    """Those of order up to 3 with small factors and a finite adder, the plainest first."""
    every: list[tuple[int, ...]] = [(2,), (3,)]
    every += [(a, b) for a in range(1, _LARGEST_FACTOR + 1) for b in range(max(2 - a, -2), a + 1) if b]
    every += [factors for factors in product(range(7), repeat=3) if factors[0] == max(factors) and factors[2]]
    settled = [factors for factors in every if max(_roots(factors)[1:], default=0) < _NEARLY_ONE]
    return [Numeration(*factors) for factors in sorted(settled, key=lambda each: sum(map(abs, each)) + 2 * len(each))]
