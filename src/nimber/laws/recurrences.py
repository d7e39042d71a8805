"""Recurrences that fit a list of positions or values. They are guesses: none is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import mul, sub
from typing import NamedTuple

from nimber.model.budget import current
from nimber.model.game import Part, part_text

_LATEST_START, _LATEST_PAIR, _LONGEST_PERIOD = 100, 16, 200
_HIGHEST_ORDER, _MOST_FACTORS, _LARGEST_FACTOR = 12, 5, 1000
_SPARE = 12
"""How many terms must agree, beyond those that a recurrence is made from."""
_PRIME, _MIXER = (1 << 61) - 1, 1_000_003


class Recurrence(NamedTuple):
    """`formula` holds from the index `start`. With `mex`, A_n is also the least number in no earlier pair."""

    formula: str
    start: int
    mex: bool = False


def differences(terms: Sequence[Part]) -> list[Part]:
    return [tuple(map(sub, later, earlier)) for earlier, later in pairwise(terms)]


def _start(holds: Callable[[int], bool], indices: range) -> int:
    """The least index from which it `holds` to the end."""
    for index in reversed(indices):
        current().tick(4)
        if not holds(index):
            return index + 1
    return indices.start


def _sum_text(terms: Iterable[tuple[int, str]]) -> str:
    """
    >>> _sum_text([(2, "A_n"), (0, "n"), (-1, "")])
    '2 A_n - 1'
    """
    text = ""
    for factor, name in terms:
        if factor:
            size = name if abs(factor) == 1 and name else f"{abs(factor)} {name}".strip()
            text += f" {'+' if factor > 0 else '-'} {size}"
    return text.removeprefix(" + ").strip() or "0"


def by_mex(pairs: Sequence[Part]) -> Recurrence | None:
    """Fraenkel's form: A_n is the least number not yet used, and B_n is linear in A_n and n.

    >>> wythoff = [(a := int(n * 1.6180339887), a + n) for n in range(40)]
    >>> by_mex(wythoff)
    Recurrence(formula='B_n = A_n + n', start=0, mex=True)
    """
    if len(pairs) < _LATEST_PAIR + _SPARE:
        return None
    used, least, start = set[int](), 0, 0
    for index, pair in enumerate(pairs):
        if pair[0] != least:
            start = index + 1
        used.update(pair)
        while least in used:
            least += 1
    steps = sorted(set(differences(pairs[_LATEST_PAIR:])))
    (short, gain), (long, more) = steps[0], steps[-1]
    if short == long:
        return None
    slope = (more - gain) // (long - short)
    drift = gain - slope * short
    rests = [b - slope * a - drift * index for index, (a, b) in enumerate(pairs)]
    start = _start(lambda index: rests[index] == rests[-1], range(start, len(pairs)))
    if start > _LATEST_PAIR:
        return None
    return Recurrence(f"B_n = {_sum_text([(slope, 'A_n'), (drift, 'n'), (rests[-1], '')])}", start, mex=True)


def linear(terms: Sequence[Part], letter: str, first: int = 0) -> Recurrence | None:
    """Each term as a sum of multiples of earlier ones, and a constant. The terms are numbered from `first`.

    >>> linear([(2**n - 1,) for n in range(40)], "A")
    Recurrence(formula='A_n = 2 A_(n-1) + 1', start=1, mex=False)
    """
    latest = min(_LATEST_START, len(terms) // 4)
    periods = [[0] * (period - 1) + [1] for period in range(1, min(_LONGEST_PERIOD, len(terms) // 4) + 1)]
    for factors in (*periods, _factors(differences(terms[latest:]))):
        if factors and len(terms) >= latest + 2 * len(factors) + _SPARE:
            constant, start = _fit(terms, factors)
            if start <= latest + len(factors):
                multiples = [(factor, f"{letter}_(n-{back})") for back, factor in enumerate(factors, 1)]
                last = (constant[0], "") if len(constant) == 1 else (int(any(constant)), part_text(constant))
                return Recurrence(f"{letter}_n = {_sum_text([*multiples, last])}", first + start)
    return None


def _fit(terms: Sequence[Part], factors: Sequence[int]) -> tuple[Part, int]:
    """The constant that the last term needs, and the index from which every term needs it."""
    used = [(back, factor) for back, factor in enumerate(factors, 1) if factor]

    def rest(index: int) -> Part:
        return tuple(x - sum(f * terms[index - back][axis] for back, f in used) for axis, x in enumerate(terms[index]))

    constant = rest(len(terms) - 1)
    return constant, _start(lambda index: rest(index) == constant, range(len(factors), len(terms)))


def _factors(terms: Sequence[Part]) -> list[int]:
    """The shortest linear recurrence of a blend of the columns, by Berlekamp and Massey; none unless it is small."""
    blend = [sum(x * _MIXER**axis for axis, x in enumerate(term)) for term in terms[: 4 * _HIGHEST_ORDER]]
    size = len(blend) + 1
    best, before = [1] + [0] * size, [1] + [0] * size
    order, gap, last_error = 0, 0, 1
    for index in range(len(blend)):
        current().tick(size)
        gap += 1
        if error := sum(map(mul, best, reversed(blend[: index + 1]))) % _PRIME:
            ratio, old = error * pow(last_error, -1, _PRIME), best
            best = [(x - ratio * y) % _PRIME for x, y in zip(best, [0] * gap + before, strict=False)]
            if 2 * order <= index:
                order, before, last_error, gap = index + 1 - order, old, error, 0
    factors = [(_PRIME // 2 - x) % _PRIME - _PRIME // 2 for x in best[1 : order + 1]]
    while factors and not factors[-1]:
        factors.pop()
    is_small = len(factors) <= _HIGHEST_ORDER and sum(map(bool, factors)) <= _MOST_FACTORS
    return factors if is_small and all(abs(factor) <= _LARGEST_FACTOR for factor in factors) else []
