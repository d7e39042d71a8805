"""The moves of a huge heap that reach a wanted value, where the values of heaps have a period."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nimber.model.budget import current
from nimber.model.game import Parts, Ruleset
from nimber.proof.periods import Periodic
from nimber.proof.shapes import shape_of
from nimber.rules.codes import Code

_LISTED_MOVES = 1 << 16


class Splits(NamedTuple):
    """`combine` joins two values, and `is_wanted` judges the value of all that a move leaves."""

    game: Ruleset
    found: Periodic
    combine: Callable[[int, int], int]
    is_wanted: Callable[[int], object]

    def moves(self, heap: int, start: int) -> Iterator[Parts]:
        """In the rule's order where the moves are few, and otherwise by the amount taken and the smallest heap.

        The values of what a move leaves are joined to `start`.
        """
        shape = shape_of(self.game)
        assert shape is not None
        code = None if shape.reach is not None else shape.code
        if code is None or code.repeat or heap ** max(code.most_heaps - 1, 1) <= _LISTED_MOVES:
            return (result for result in self.game.moves((heap,)) if self._reaches(result, start))
        return self.by_code(code, heap, start)

    def by_code(self, code: Code, heap: int, start: int) -> Iterator[Parts]:
        shape = shape_of(self.game)
        assert shape is not None
        for taken, digit in enumerate(code.digits):
            for count in (count for count in range(4) if digit >> count & 1):
                for left in self._splits(heap - taken, count, 1, start):
                    if not (code.unequal and taken == 0 and left == (left[0],) * 2):
                        yield from shape.spelled(heap, left)

    def _reaches(self, result: Parts, value: int) -> object:
        for (heap,) in result:
            value = self.combine(value, self.found.value(heap))
        return self.is_wanted(value)

    def _splits(self, total: int, count: int, smallest: int, value: int) -> Iterator[tuple[int, ...]]:
        """The rising tuples of `count` heaps from `smallest` on that hold `total` stones, and make `value` wanted."""
        if count == 0:
            if total == 0 and self.is_wanted(value):
                yield ()
            return
        if count == 1:
            if total >= smallest and self._reaches(((total,),), value):
                yield (total,)
            return
        # Past the preperiod, the smallest heap can hand a period of stones to the largest. So a whole period
        # with no split ends the search.
        heap, barren, budget = smallest, 0, current()
        while heap * count <= total and barren < self.found.period:
            budget.tick()
            if heap >= self.found.preperiod:
                barren += 1
            for others in self._splits(total - heap, count - 1, heap, self.combine(value, self.found.value(heap))):
                barren = 0
                yield (heap, *others)
            heap += 1
