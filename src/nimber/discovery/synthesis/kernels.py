"""The synthesiser's inner loops, compiled. A test is a vector with a bit for each example."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from nimber.discovery.synthesis.grammar import Row
from nimber.engines.jit import compiled
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.code_printer import CodePrinter

_TESTS = """
@jit
def kernel(row, numbers, first, second, out):
    size = numbers.shape[1]
    for index in range(len(first)):
        left, right = numbers[first[index]], numbers[second[index]]
        for word in range(out.shape[1]):
            bits = 0
            for place in range(min(64, size - 64 * word)):
                a, b = left[64 * word + place], right[64 * word + place]
                holds = False
{cases}
                bits |= int64(holds) << place
            out[index, word] = bits
"""

_FITS = """
@jit
def kernel(tests, conditions, limits, mask, target, out):
    words = len(mask)
    side = mask.copy()
    for index in range(len(conditions)):
        for taken in range(2):
            lead, most = 0, -1
            for word in range(words):
                side[word] = mask[word] & (tests[conditions[index], word] ^ (taken - 1))
                bits, size = side[word], 0
                while bits != 0 and limits[index] > 1:
                    bits, size = bits & (bits - 1), size + 1
                if size > most:
                    lead, most = word, size
            out[index, taken] = -1
            for test in range(limits[index]):
                differs = (tests[test, lead] ^ target[lead]) & side[lead]
                if differs != 0 and differs != side[lead]:
                    continue
                same = opposite = True
                for word in range(words):
                    differs = (tests[test, word] ^ target[word]) & side[word]
                    same &= differs == 0
                    opposite &= differs == side[word]
                if same or opposite:
                    out[index, taken] = 2 * test + (0 if same else 1)
                    break
"""

_BITS_A_STEP, _LOOKS_A_STEP = 700, 600


@cache
def _tests_source(rows: tuple[Row, ...]) -> str:
    printer = CodePrinter({"a": "a", "b": "b"})
    lines = [
        f"{'elif' if at else 'if'} row == {at}: holds = {printer.test(row.formula)}" for at, row in enumerate(rows)
    ]
    return _TESTS.format(cases="\n".join(" " * 16 + line for line in lines))


def vector(truths: Array) -> Array:
    """The last axis as 64-bit words."""
    padded = np.zeros((*truths.shape[:-1], -(-truths.shape[-1] // 64) * 64), bool)
    padded[..., : truths.shape[-1]] = truths
    return np.packbits(padded, axis=-1, bitorder="little").view("<i8").astype(np.int64)


def tested(rows: Sequence[Row], row: int, numbers: Array, first: Array, second: Array) -> Array:
    """The vector of `rows[row]` for each pair of rows of `numbers`."""
    current().tick(20 + len(first) * numbers.shape[1] // _BITS_A_STEP)
    out = np.empty((len(first), -(-numbers.shape[1] // 64)), np.int64)
    arguments = (row, *(np.require(array, np.int64, ["C", "W"]) for array in (numbers, first, second)), out)
    compiled(_tests_source(tuple(rows)), arguments)(*arguments)
    return out


def fits(tests: Array, conditions: Array, limits: Array, mask: Array, target: Array) -> Array:
    """For each condition, false and then true: the first test below its limit that gives `target` there, in `mask`.

    It is given as twice its index, plus 1 if it is its opposite that fits; or as -1.
    """
    current().tick(20 + (int(limits.sum()) + 8 * len(limits)) // (_LOOKS_A_STEP // 2))
    out = np.empty((len(conditions), 2), np.int64)
    arguments = (*(np.require(array, np.int64, ["C", "W"]) for array in (tests, conditions, limits, mask, target)), out)
    compiled(_FITS, arguments)(*arguments)
    return out
