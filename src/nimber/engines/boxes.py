"""The one way to fill a box with outcomes or Grundy values: the first method that takes the rule.

The order is the heap engine, the xor of one heap's values, the two sieves, a generated kernel, and last one cell
after another. Which of them fills a box makes no difference to its values.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce
from math import inf, prod

import numpy as np

from nimber.engines import compiled
from nimber.engines.compiled import Values
from nimber.engines.heaps import HeapValues
from nimber.engines.intervals import Ranges, TooWide
from nimber.engines.pair_sieve import pair_sieve
from nimber.engines.resume import Resume
from nimber.engines.search import Search
from nimber.engines.sieve import sieve
from nimber.model.algebra import XOR
from nimber.model.budget import current, within
from nimber.model.errors import CyclesError
from nimber.model.game import NO_POSITION, OUTCOMES, P_CELL, UNDECIDED, Parts, cells_of
from nimber.model.oracle import Declined, NoGrundyValue
from nimber.model.phrases import phrase
from nimber.rules.codes import Code
from nimber.rules.family import Family
from nimber.rules.flat import FlatRule
from nimber.rules.flat_family import flat_family
from nimber.rules.tighten import tightened

_FEW_CELLS, _FEW_TURNS = 1024, 8192
"""The sieve has filled such a box before a kernel could be planned."""
_MANY_MOVES, _MANY_MOVES_IF_SPARSE, _LEAST_TURNS = 100, 12, 20_000
_CHART_CELLS, _SECONDS_TO_COMPILE = 1 << 20, 1.0
_SPARSE_SHARE = 1 / 6
_MOVES_A_P_POSITION, _P_POSITIONS_A_ROW, _WORTH_PAIRS = 100, 2, 0.05
_REPORT_EVERY = 64


def full_box(table: Values) -> tuple[int, ...]:
    """The sizes of a box at the origin with no undecided cell: the largest cube, and then as much more as fits.

    >>> full_box(np.array([[0, 1, 1, 1], [1, 0, 1, UNDECIDED], [1, UNDECIDED, UNDECIDED, UNDECIDED]]))
    (2, 3)
    """
    if not (table == UNDECIDED).any():
        return table.shape
    box, growing = [1] * table.ndim, list(range(table.ndim))
    while growing:
        for axis in list(growing):
            box[axis] += 1
            if box[axis] > table.shape[axis] or (table[tuple(map(slice, box))] == UNDECIDED).any():
                box[axis] -= 1
                growing.remove(axis)
    return tuple(box)


class BoxFiller:
    """Boxes of `family`, with an axis for each of its names and then for each symbolic parameter.

    `code` is the take-and-break code that the game is proved to have, if it has one. A filler keeps what it has
    searched, so a larger box costs less after a smaller one.
    """

    def __init__(self, family: Family, *, grundy: bool, code: Code | None = None, resume: Resume | None = None):
        self.family, self.grundy, self._code = family, grundy, code
        self.resume = resume or Resume()
        self.has_heap_engine = code is not None and family.plain
        self._searches: dict[tuple[int, ...], Search] = {}
        self.keeps_every_search = False
        """Whether the search for one value of the parameters is kept when another's begins."""
        self._sparse = False
        self._losing: int | None = None

    @cached_property
    def heap_engine(self) -> HeapValues | None:
        return HeapValues(self._code, self.resume) if self._code is not None and self.has_heap_engine else None

    @cached_property
    def _rule(self) -> FlatRule:
        if (rule := flat_family(self.family)) is None:
            raise Declined
        return rule

    def fill(self, box: Sequence[int]) -> Values:
        try:
            return self.by_engine(box)
        except Declined:
            return self.by_cells(box)

    def estimate(self, box: Sequence[int]) -> float:
        """Roughly the seconds of work in `by_engine`. Raises `Declined` if that would at once."""
        if self.heap_engine is not None:
            return self.heap_engine.estimate(box[0])
        if self._is_sum:
            return self._one_heap.estimate([max(box)]) + prod(box) * 1e-8
        return compiled.estimate(self._rule, box, grundy=self.grundy, misere=self.family.game.misere)

    def by_engine(self, box: Sequence[int]) -> Values:
        """Raises `Declined` where only the evaluator can go."""
        if self.heap_engine is not None:
            return self._by_code(self.heap_engine, box[0])
        if self._is_sum:
            with suppress(Declined):
                return self._by_xor(box)
        if not self.grundy:
            with suppress(Declined, TooWide):
                if (values := self._sieved(box)) is not None:
                    return values
            with suppress(Declined, TooWide):
                if (values := self._sieved_in_pairs(box)) is not None:
                    return values
        return compiled.fill(self._rule, box, grundy=self.grundy, misere=self.family.game.misere, resume=self.resume)

    def expect_like(self, table: Values) -> None:
        """Learn from a smaller table whether P-positions are so few that the sieve will be quick at any size."""
        self._losing = int(np.count_nonzero(table == P_CELL))
        self._sparse = self._losing < _SPARSE_SHARE * table.size

    def _by_code(self, engine: HeapValues, count: int) -> Values:
        engine.extend(count)
        self.resume.offer(lambda: engine.values)
        values = engine.values[:count]
        signed = np.min_scalar_type(-1 - int(values.max(initial=0)))
        table: Values = values.view(signed) if signed.itemsize == values.itemsize else values.astype(signed)
        if self.family.game.fault((0,)) is not None:
            table = table.copy()
            table[0] = NO_POSITION
        return table if self.grundy else np.minimum(table, 1).astype(np.int8, copy=False)

    @property
    def _is_sum(self) -> bool:
        game = self.family.game
        return (
            self.family.heaps is not None and self.family.opening is None and game.algebra.has_grundy and not game.unset
        )

    @cached_property
    def _one_heap(self) -> BoxFiller:
        return BoxFiller(Family(self.family.game, arity=1), grundy=True, code=self._code)

    def _by_xor(self, box: Sequence[int]) -> Values:
        heap = self._one_heap.by_engine([max(box)])
        current().reserve(prod(box) * 10, phrase("the table"))
        current().spend(prod(box) * 1e-8)
        sides = [heap[:size] for size in box]
        total: Values = reduce(np.bitwise_xor.outer, sides).copy()
        if not self.grundy:
            total = (total != 0).astype(np.int8)
        total[reduce(np.logical_or.outer, [side < 0 for side in sides])] = NO_POSITION
        return total

    def _sieved(self, box: Sequence[int]) -> Values | None:
        """The sieve needs no compiler, and its work goes with the number of P-positions."""
        cells, misere = prod(box), self.family.game.misere
        if cells <= _FEW_CELLS:
            with suppress(Declined, TooWide):
                if Ranges(self._rule, box).moves <= _FEW_TURNS:
                    return sieve(self._rule, box, misere=misere)
        if cells > _CHART_CELLS and not self._sparse:
            return None
        rule = tightened(self._rule)
        moves = Ranges(rule, box).moves
        if moves <= (_MANY_MOVES_IF_SPARSE if self._sparse else _MANY_MOVES) or cells * moves <= _LEAST_TURNS:
            return None
        return within(inf if self._sparse else _SECONDS_TO_COMPILE, lambda: sieve(rule, box, misere=misere))

    def _sieved_in_pairs(self, box: Sequence[int]) -> Values | None:
        """Where a smaller table had far fewer P-positions than a cell has moves, for no longer than a kernel takes."""
        if self._losing is None or self.family.game.misere:
            return None
        are_few = self._losing <= _P_POSITIONS_A_ROW * max(box)
        if not are_few or Ranges(self._rule, box).moves < _MOVES_A_P_POSITION * self._losing:
            return None
        seconds = inf
        with suppress(Declined):
            seconds = self.estimate(box)
        return None if seconds < _WORTH_PAIRS else within(seconds, lambda: pair_sieve(self._rule, box))

    def by_cells(self, box: Sequence[int]) -> Values:
        budget, count = current(), len(self.family.names)
        budget.reserve(prod(box) * (4 if self.grundy else 1), phrase("the table"))
        values: Values = np.full(box, UNDECIDED, np.int32 if self.grundy else np.int8)
        if (known := self.resume.known) is not None:
            common = tuple(slice(min(sizes)) for sizes in zip(known.shape, box, strict=True))
            values[common] = known[common]
        for given in cells_of(box[count:]):
            family = self.family.given(given) if given else self.family
            for done, coordinates in enumerate(cells_of(box[:count])):
                budget.tick(16)
                if done % _REPORT_EVERY == 0:
                    budget.report(phrase("filling the table"), done, values.size)
                if values[cell := coordinates + given] == UNDECIDED:
                    self.resume.offer(lambda: values)
                    parts = family.parts(coordinates)
                    values[cell] = NO_POSITION if parts is None else self.decide(parts, given)
        return values

    def decide(self, parts: Parts, given: tuple[int, ...]) -> int:
        """The code of one cell, by plain search. `given` are the values of the symbolic parameters."""
        if given not in self._searches:
            if not self.keeps_every_search:
                self._searches.clear()
            self._searches[given] = Search(self.family.given(given).game)
        search = self._searches[given]
        try:
            return XOR.total(map(search.grundy, parts)) if self.grundy else OUTCOMES.index(search.outcome(parts))
        except NoGrundyValue as cycle:
            raise CyclesError(phrase("there are no Grundy values, since {cycle}", cycle=cycle)) from None
