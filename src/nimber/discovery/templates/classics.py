"""The tests of the classic games: xor, Beatty pairs, numerations, and residues by a parameter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, permutations, product
from math import gcd

import numpy as np

from nimber.discovery.templates.phrasing import chained, plus, times
from nimber.discovery.templates.sample import Cells, Sample, spread
from nimber.rules.tree import Expr, Name, op

_MAX_STRIDE = 12
_MAX_SHIFT = 6
_LEAST_PAIRS = 5
_LEAST_ON_LINE = 8
_MOST_IN_COLUMNS = 8
"""With more heaps, the test of their columns is too long to evaluate."""


def subsets(terms: list[Expr]) -> Iterator[tuple[Expr, ...]]:
    """Those of two or more, the largest first."""
    for size in range(len(terms), 1, -1):
        yield from combinations(terms, size)


def _reduced(heaps: Iterable[Expr], periods: Mapping[Expr, int]) -> list[Expr]:
    return [op("%", heap, periods[heap]) if periods.get(heap, 1) > 1 else heap for heap in heaps]


def nim_sums(sample: Sample, periods: Mapping[Expr, int]) -> Iterator[Expr]:
    """The xor of some coordinates: plain, reduced by their periods, shifted or halved."""
    heaps = sample.coordinates
    for chosen in subsets(heaps):
        yield chained("^", chosen)
        if len(heaps) > 4 and len(chosen) < len(heaps):
            continue
        if (reduced := _reduced(chosen, periods)) != list(chosen):
            yield chained("^", reduced)
        for sign, amount in (("+", 1), ("-", 1), ("//", 2)):
            yield chained("^", (op(sign, heap, amount) for heap in chosen))
        for modulus in parameter_moduli(sample):
            yield chained("^", (op("%", heap, modulus) for heap in chosen))
    if len(heaps) > 2:  # The gaps between coins on a strip, taken in pairs from the far end.
        for less in (0, 1):
            gaps = [plus(op("-", heaps[at], heaps[at - 1]), -less) for at in range(len(heaps) - 1, 0, -2)]
            yield chained("^", [*heaps[: len(heaps) % 2], *gaps[::-1]])


def column_sums(sample: Sample) -> Iterator[Expr]:
    """Tests that together say that each binary column holds no ones or just so many, as in Moore's nim."""
    heaps = sample.coordinates
    for count in range(3, len(heaps)) if len(heaps) <= _MOST_IN_COLUMNS else ():
        yield op("==", chained("+", heaps), times(count, chained("|", heaps)))
        yield op("==", chained("|", (chained("&", chosen) for chosen in combinations(heaps, count + 1))), 0)


def misere_nim(sample: Sample, periods: Mapping[Expr, int]) -> Iterator[Expr]:
    """The nim-sum must be 1, not 0, once no heap is above 1."""
    plain = sample.coordinates
    for heaps in (plain, _reduced(plain, periods)) if len(plain) > 1 else ():
        yield op("==", chained("^", heaps), op("if", op(">", op("max", *heaps), 1), 0, 1))


def beatty_pairs(sample: Sample) -> Iterator[Expr]:
    """Tests that the smaller of two heaps is a Beatty function of their difference, where the far zeros say so."""
    zeros = np.flatnonzero(sample.values == 0)
    points = Cells(sample, spread(zeros[len(zeros) // 3 :], 64)).points
    heaps = sample.coordinates
    for first, second in combinations([axis for axis in sample.open_axes if axis < len(heaps)], 2):
        lows, gaps = np.minimum(points[first], points[second]), np.abs(points[first] - points[second])
        low, gap = op("min", heaps[first], heaps[second]), op("abs", op("-", heaps[first], heaps[second]))
        if len(set(gaps.tolist())) < _LEAST_PAIRS or (stride := int(np.gcd.reduce(gaps))) > _MAX_STRIDE:
            continue
        for shift in sorted(range(-_MAX_SHIFT, _MAX_SHIFT + 1), key=abs):
            index = np.abs(gaps // stride + shift)
            offsets = lows - np.floor(index * (2 - stride + (stride * stride + 4) ** 0.5) / 2).astype(np.int64)
            if (offsets == offsets[0]).all():
                count = plus(op("//", gap, stride) if stride > 1 else gap, shift)
                yield op("==", low, plus(_beatty(op("abs", count) if shift < 0 else count, stride), int(offsets[0])))
                if stride > 1:
                    yield op("==", op("%", gap, stride), 0)
                break


def _beatty(count: Expr, stride: int) -> Expr:
    if stride == 1:
        return op("floor_phi", count)
    if stride == 2:
        return op("isqrt", op("*", times(2, count), count))
    root = op("isqrt", op("*", times(stride * stride + 4, count), count))
    return op("//", op("-", root, times(stride - 2, count)), 2)


def slopes(sample: Sample) -> Iterator[Expr]:
    """Forms such as `b - 7 * a` that are constant on a line of many zeros."""
    points = Cells(sample, spread(np.flatnonzero(sample.values == 0), 512)).points
    heaps = sample.coordinates
    for steep, flat in permutations([axis for axis in sample.open_axes if axis < len(heaps)], 2):
        lines = []
        for run, rise in product((1, 2, 3), range(2, 2 * _MAX_STRIDE)):
            if rise > run and gcd(rise, run) == 1:
                offsets = run * points[steep] - rise * points[flat]
                near = offsets[np.abs(offsets) <= _MAX_SHIFT] + _MAX_SHIFT
                lines.append((int(np.bincount(near, minlength=1).max()), run, rise))
        for count, run, rise in sorted(lines, key=lambda line: -line[0])[:2]:
            if count >= _LEAST_ON_LINE:
                yield op("-", times(run, heaps[steep]), times(rise, heaps[flat]))


def digit_features(heap: Expr) -> list[Expr]:
    """Small numbers that tell how a heap is written."""
    twos = op("valuation", heap, 2)
    return [op("popcount", heap), twos, op("bit_length", heap), op("valuation", heap, 3)]


def numeration_tests(sample: Sample) -> Iterator[Expr]:
    heaps = [heap for axis, heap in enumerate(sample.coordinates) if axis not in sample.bounded]
    for heap in heaps:
        for first, second in ((0, 1), (0, -1), (1, 2), (2, 3)):  # The heap is at or near a power of 2.
            yield op("==", op("&", plus(heap, first), plus(heap, second)), 0)
        yield op("==", heap, op("lowest_fib", heap))
        yield op("==", op("lowest_fib", heap), 1)
        yield op("is_prime", heap)
    for heap, other in permutations(heaps, 2):
        yield op("<", other, op("lowest_fib", heap))


def parameter_moduli(sample: Sample) -> Iterator[Expr]:
    """Sums of parameters that may be a period. None is negative, and one that is 0 somewhere raises an error."""
    names = [Name(name) for name in sample.parameters]
    for name in names:
        yield from (plus(name, 1), name, plus(name, 2), times(2, name), plus(times(2, name), 1))
        yield plus(times(2, name), 2)
    for first, second in combinations(names, 2):
        yield from (op("+", first, second), plus(op("+", first, second), 1))
