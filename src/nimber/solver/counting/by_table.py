"""Counting the cells of a table."""

from __future__ import annotations

from collections import Counter
from math import prod

import numpy as np

from nimber.engines.vector import Array, on_box
from nimber.model.budget import current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import OUTCOMES, UNDECIDED
from nimber.model.oracle import Basis
from nimber.rules.evaluator import evaluate
from nimber.solver.counting.question import Question, Spectrum, Tally
from nimber.solver.tables import tabulate

_BLOCK = 1 << 20


class TableCounter:
    """`grundy` says whether `spectrum` will be asked for, rather than `tally`."""

    basis: Basis

    def __init__(self, question: Question, *, grundy: bool) -> None:
        self._question = question
        box = tuple(top + 1 for top in question.high)
        values, self.basis = tabulate(question.family, box, grundy=grundy)
        current().reserve(prod(box) * (3 if question.where is None else 32), "counting")
        inside = tuple(slice(least, None) for least in question.low)
        self._values = values[inside]
        self._kept = self._values != -1
        if question.where is not None:
            passes, failed = on_box(question.where, question.family.names, box)
            for cell in np.argwhere(failed[inside] & self._kept)[:1] + question.low:
                evaluate(question.where, question.family.names)(tuple(cell.tolist()))  # Raises, with the position.
                raise InputError("--where must give a number or a truth value")
            self._kept &= passes[inside] != 0
        if open_cells := int(np.count_nonzero(self._kept & (self._values == UNDECIDED))):
            raise UndecidedError(f"the search left {open_cells:,} positions open; --timeout gives it more time")

    def _histogram(self, kept: Array, size: int) -> tuple[Array, Array]:
        """For each value, as Python integers, the number of its cells and the sum over them."""
        counts, totals = np.zeros(size, object), np.zeros(size, object)
        question, flat = self._question, kept.reshape(-1)
        for start in range(0, flat.size, _BLOCK):
            current().check()
            cells = np.unravel_index(np.flatnonzero(flat[start : start + _BLOCK]) + start, kept.shape)
            values = self._values[cells]
            counts += np.bincount(values, minlength=size).astype(object)
            for axis, factor in enumerate(question.factors):
                if factor:
                    np.add.at(sums := np.zeros(size, np.int64), values, cells[axis] + question.low[axis])
                    totals += sums.astype(object) * factor
        return counts, totals

    def tally(self) -> Tally:
        question = self._question
        kept = self._kept & (self._values == (code := OUTCOMES.index(question.outcome)))
        counts, totals = self._histogram(kept, len(OUTCOMES))
        side = 0
        while np.count_nonzero(corner := kept[(slice(side),) * kept.ndim]) < min(question.listed, counts[code]):
            side = 2 * side + 1
        current().reserve(32 * kept.ndim * int(np.count_nonzero(corner)), "the list")
        cells = np.argwhere(corner)
        first = cells[np.argsort(cells.max(axis=1, initial=0), kind="stable")[: question.listed]] + question.low
        return Tally(counts[code], totals[code], tuple(map(tuple, first.tolist())))

    def spectrum(self) -> Spectrum:
        size = 1 << int(self._values.max(initial=0)).bit_length()
        current().reserve(200 * size, "counting")
        return transformed(*self._histogram(self._kept, size))


def transformed(counts: Array, totals: Array) -> Spectrum:
    """The Walsh-Hadamard transform of two histograms, whose length is a power of two."""
    both = np.array([counts, totals], object)
    if np.abs(both).sum() < 1 << 62:
        both = both.astype(np.int64)
    for level in range(len(counts).bit_length() - 1):
        current().check()
        halves = both.reshape(2, -1, 2, 1 << level)
        both = np.stack([halves[:, :, 0] + halves[:, :, 1], halves[:, :, 0] - halves[:, :, 1]], axis=2)
    return Counter(zip(*both.reshape(2, -1).tolist(), strict=True))
