"""Counting the cells of a table."""

from __future__ import annotations

from math import prod

import numpy as np

from nimber.engines.vector import Array, on_box
from nimber.laws.counting import Question, Spectrum, Tally, transformed
from nimber.model.budget import current
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import NO_POSITION, OUTCOMES, UNDECIDED, Part, cells_of
from nimber.model.oracle import Basis
from nimber.model.phrases import phrase
from nimber.rules.evaluator import evaluate
from nimber.solver.tables import SolvingFiller, tabulate

_BLOCK = 1 << 20
_LARGEST_VALUE = 1 << 24


def from_the_origin(question: Question, *, grundy: bool) -> TableCounter:
    """Count in a table that reaches from 0 to the far corner of the box."""
    box = tuple(top + 1 for top in question.high)
    values, basis = tabulate(question.family, box, grundy=grundy)
    current().reserve(prod(box) * (3 if question.where is None else 32), phrase("counting"))
    inside = tuple(slice(least, None) for least in question.low)
    kept = values[inside] != NO_POSITION
    if question.where is not None:
        holds, failed = on_box(question.where, question.family.names, box)
        for cell in np.argwhere(failed[inside] & kept)[:1] + question.low:
            passes(question, tuple(cell.tolist()))  # Raises the error, with its position.
        kept &= holds[inside] != 0
    return TableCounter(question, values[inside], kept, basis)


def one_by_one(question: Question, *, grundy: bool) -> TableCounter:
    """Solve each position of a small box that lies too far out for a table."""
    family, filler = question.family, SolvingFiller(question.family, grundy=grundy)
    values = np.full(question.sides, NO_POSITION, np.int32)
    for offsets in cells_of(question.sides):
        current().tick(16)
        cell = question.cell_at(offsets)
        if (parts := family.parts(cell)) is not None and passes(question, cell):
            if (value := filler.solved(parts)) > _LARGEST_VALUE:
                raise UndecidedError(phrase("the Grundy values in the box are too large to count sums by"))
            values[offsets] = value
    return TableCounter(question, values, values != NO_POSITION, filler.solver.basis)


def passes(question: Question, cell: Part) -> bool:
    if question.where is None:
        return True
    if not isinstance(value := evaluate(question.where, question.family.names)(cell), int):
        raise InputError(phrase("--where must give a number or a truth value"))
    return value != 0


class TableCounter:
    """`values` start at the near corner of the box, and `kept` marks the positions that pass `where`."""

    def __init__(self, question: Question, values: Array, kept: Array, basis: Basis) -> None:
        self._question, self._values, self._kept, self.basis = question, values, kept, basis
        if open_cells := int(np.count_nonzero(kept & (values == UNDECIDED))):
            raise UndecidedError(
                phrase("the search left {count:,} positions open; --timeout gives it more time", count=open_cells)
            )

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
                    np.add.at(sums := np.zeros(size, np.int64), values, cells[axis])
                    totals += sums.astype(object) * factor
        at_corner = sum(factor * least for factor, least in zip(question.factors, question.low, strict=True))
        return counts, totals + counts * at_corner

    def tally(self) -> Tally:
        question = self._question
        kept = self._kept & (self._values == (code := OUTCOMES.index(question.outcome)))
        counts, totals = self._histogram(kept, len(OUTCOMES))
        side = 0
        while np.count_nonzero(corner := kept[(slice(side),) * kept.ndim]) < min(question.listed, counts[code]):
            side = 2 * side + 1
        current().reserve(32 * kept.ndim * int(np.count_nonzero(corner)), phrase("the list"))
        cells = np.argwhere(corner)
        first = cells[np.argsort(cells.max(axis=1, initial=0), kind="stable")[: question.listed]]
        return Tally(counts[code], totals[code], tuple(map(question.cell_at, first.tolist())))

    def spectrum(self) -> Spectrum:
        size = 1 << int(self._values.max(initial=0)).bit_length()
        current().reserve(200 * size, phrase("counting"))
        return transformed(*self._histogram(self._kept, size))
