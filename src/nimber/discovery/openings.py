"""Openings that are too dear for a whole table: they are searched one at a time, the cheapest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from math import log2

import numpy as np

from nimber.discovery.tables import Tables
from nimber.engines.boxes import full_box
from nimber.model.budget import OutOfBudget, current, finite_timeout, within
from nimber.model.errors import LimitError, UndecidedError
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.model.oracle import Declined
from nimber.model.phrases import joined, phrase, told
from nimber.proof.automaton import Array
from nimber.proof.statement import Statement
from nimber.rules.family import Family

Cell = tuple[int, ...]

_GLANCE = 0.1
"""Seconds of work that reach the smallest openings, and those that an unfinished table has left in the memo."""
_FIRST_TURN = 0.002
_STEPS_A_CELL = 32
_LEAST_WORK, _SHARE_OF_TIMEOUT, _SHARE_OF_WORK = 2.0, 1 / 12, 0.35
_MOST_FOR_A_TABLE = 0.7
_SECONDS_PAST_DEADLINE = 0.5
_TOO_DEAR = joined("; ", (phrase("larger openings are too dear to search"), phrase("--timeout gives more")))


def usual_work() -> float:
    """Each opening costs a multiple of the last, so most of a long timeout would buy only one or two more."""
    return min(_SHARE_OF_WORK * current().work_left, _LEAST_WORK + _SHARE_OF_TIMEOUT * finite_timeout())


class Openings:
    """It goes on where `tables` have stopped, with their memo.

    A cell is tried once all the cells below it are known, so what is known is a staircase. A search that is
    interrupted loses only its stack, so the cells on the edge can take turns.
    """

    def __init__(self, statement: Statement, tables: Tables) -> None:
        self._statement, self._filler = statement, tables.filler
        self._filler.keeps_every_search = True
        self._families: dict[Cell, Family] = {(): statement.family}
        self._values = np.full(tables.next_box, UNDECIDED, np.int32)
        self._costs: dict[Cell, float] = {}
        """The work that each cell has had. A new one starts with that of its dearest neighbour."""
        self._edge: list[tuple[float, Cell]] = []
        self._out_of_budget = False
        self.order: list[Cell] = []
        """The openings that are known, as they were found."""
        self.stopped = _TOO_DEAR
        """Why the rest is not known; empty if there is no rest."""
        self._queue((0,) * len(statement.names), 0)

    @property
    def table(self) -> Array:
        """The least box around what is known. The other cells in it are `UNDECIDED`."""
        known = np.argwhere(self._values != UNDECIDED)
        return self._values[tuple(slice(top + 1) for top in known.max(axis=0, initial=-1))].copy()

    @property
    def _may_grow(self) -> bool:
        return bool(self._edge) and not self._out_of_budget

    @property
    def box(self) -> tuple[int, ...]:
        """The sizes of a box in which every cell is known; none if it would hold no opening."""
        if not self.order:
            return ()
        box = full_box(self.table)
        return box if (self._values[tuple(map(slice, box))] >= 0).any() else ()

    @property
    def _known(self) -> int:
        return int(np.count_nonzero(self._values != UNDECIDED))

    def stages(self, work: float) -> Iterator[bool]:
        """Grow by doubling, up to `work`; and beyond it while the last doubling promises the whole table."""
        done, most = work / 16, _MOST_FOR_A_TABLE * min(current().work_left, finite_timeout())
        self.grow(done)
        yield True
        while self._may_grow:
            before = self._known
            self.grow(min(done, most - done))
            done *= 2
            yield True
            if done >= work:
                gain = log2(self._known / before) if before else 0
                if done >= most or gain * log2(most / done) < log2(self._values.size / max(self._known, 1)):
                    return

    def keep_within(self, side: int) -> None:
        """From now on, only cells whose coordinates are all below `side` are searched."""
        self._values = self._values[(slice(side),) * self._values.ndim]
        self._edge = sorted(entry for entry in self._edge if max(entry[1]) < side)

    def glance(self) -> None:
        """Even when the time is over, so that there is something to show."""
        budget = current()
        with budget.overtime(max(budget.seconds_left, _SECONDS_PAST_DEADLINE)):
            self.grow(min(_GLANCE, budget.timeout))

    def grow(self, work: float) -> None:
        """Search for `work` seconds of counted work. If the budget ends first, what is known is kept."""
        budget = current()
        end = budget.work_done + work
        try:
            while self._may_grow and (left := end - budget.work_done) > 0:
                budget.report(phrase("searching openings"), len(self.order))
                _, cell = heappop(self._edge)
                self._take_turn(cell, min(left, max(2 * self._costs[cell], _FIRST_TURN)) if self._edge else left)
        except OutOfBudget as error:
            self.stopped, self._out_of_budget = told(error), True
        if self._known == self._values.size:
            self.stopped = ""

    def _take_turn(self, cell: Cell, work: float) -> None:
        before = current().work_done
        try:
            value = within(work, lambda: self._value(cell))
        except OutOfBudget:
            raise
        except (Declined, LimitError, UndecidedError) as error:  # No more work would decide it.
            if isinstance(error, LimitError) and not self.order:
                raise
            self.stopped = told(error) or self.stopped
            return
        spent = current().work_done - before
        if value is None:
            self._queue(cell, self._costs[cell] + spent)
            return
        self._values[cell] = value
        self._costs[cell] = max(self._costs[cell] / 2, spent)
        if value != NO_POSITION:
            self.order.append(cell)
        for above in _neighbours(cell, 1, self._values.shape):
            below = list(_neighbours(above, -1, self._values.shape))
            if all(self._values[each] != UNDECIDED for each in below):
                self._queue(above, max(self._costs[each] for each in below))

    def _queue(self, cell: Cell, cost: float) -> None:
        """A far cell must be cheaper than a near one, or the work would go into long thin arms along the axes."""
        self._costs[cell] = cost
        heappush(self._edge, (cost * (1 + max(cell)) ** 2, cell))

    def _value(self, cell: Cell) -> int:
        current().tick(_STEPS_A_CELL)
        count = len(self._statement.family.names)
        if (given := cell[count:]) not in self._families:
            self._families[given] = self._statement.family.given(given)
        parts = self._families[given].parts(cell[:count])
        return NO_POSITION if parts is None else self._filler.decide(parts, given)


def _neighbours(cell: Cell, step: int, box: Sequence[int]) -> Iterator[Cell]:
    for axis, size in enumerate(box):
        if 0 <= cell[axis] + step < size:
            yield (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])
