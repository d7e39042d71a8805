"""Counting sums of many parts from the spectrum of one.

The xor of some values is 0 exactly when every mask finds an even number of its bits in them all. So the
P-positions are counted by the average, over the masks, of a count in which each part has a sign.
"""

from __future__ import annotations

from math import comb

from nimber.laws.counting import Spectrum, Tally
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import LimitError
from nimber.model.game import Outcome
from nimber.model.phrases import phrase


def admit(bits: int, remedy: str) -> None:
    if bits > limits.BITS:
        raise LimitError(
            phrase("the count needs numbers past the limit of {bits:,} bits: {remedy}", bits=limits.BITS, remedy=remedy)
        )


def _ordered(signed: tuple[int, int], heaps: int, modulus: int | None) -> tuple[int, int]:
    if modulus is None:
        admit(heaps * max(abs(signed[0]) - 1, 0).bit_length(), phrase("--mod M gives its remainder"))
    others = pow(signed[0], heaps - 1, modulus)
    return others * signed[0], others * signed[1] * heaps


def _multisets(plus: int, minus: int, size: int) -> int:
    """The coefficient of x^size in (1-x)^-plus (1+x)^-minus, which is (1±x)^|plus-minus| (1-x^2)^-max."""
    most, gap = max(plus, minus), abs(plus - minus)
    if size < 0 or not most:
        return int(size == 0)
    admit(min(size, most) * (most + size).bit_length(), phrase("count fewer unordered heaps, or smaller ones"))
    singles, pairs, total = size % 2, size // 2, 0
    term = comb(gap, singles) * comb(most + pairs - 1, pairs)
    while term:
        current().tick(term.bit_length() // 64)
        total += term
        term *= (gap - singles) * (gap - singles - 1) * pairs
        term //= (singles + 1) * (singles + 2) * max(most + pairs - 1, 1)
        singles, pairs = singles + 2, pairs - 1
    return -total if minus > plus and size % 2 else total


def _unordered(signed: tuple[int, int], whole: tuple[int, int], heaps: int) -> tuple[int, int]:
    plus, minus = (whole[0] + signed[0]) // 2, (whole[0] - signed[0]) // 2
    # A part of sign s and weight w adds w*s*x/(1 - s*x) = w*(s*x + x^2)/(1 - x^2) as a factor of the series.
    weights = ((signed[1], heaps - 1), (whole[1], heaps - 2))
    total = sum(weight * _multisets(plus + 1, minus + 1, size) for weight, size in weights if weight)
    return _multisets(plus, minus, heaps), total


def of_sums(spectrum: Spectrum, heaps: int, outcome: Outcome, *, unordered: bool, modulus: int | None) -> Tally:
    """The count and the sum, right up to a multiple of `modulus`."""
    masks = spectrum.total()
    wide = None if modulus is None else modulus * masks  # Division by the number of masks stays exact.
    whole = max(spectrum)  # No sign is negative under the mask 0.

    def power(signed: tuple[int, int]) -> tuple[int, int]:
        current().tick(64)
        return _unordered(signed, whole, heaps) if unordered else _ordered(signed, heaps, wide)

    every, number, total = power(whole), 0, 0
    for signed, times in spectrum.items():
        found = power(signed)
        number, total = number + times * found[0], total + times * found[1]
    number, total = number // masks, total // masks
    return {"P": Tally(number, total), "N": Tally(every[0] - number, every[1] - total), "D": Tally(0, 0)}[outcome]
