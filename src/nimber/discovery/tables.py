"""Ever larger tables of a statement, to guess from and to test on."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import count, islice
from math import prod

from nimber.discovery.templates import Sample, formulas
from nimber.engines.boxes import BoxFiller
from nimber.laws.tables import filler_for
from nimber.model.budget import OutOfWork, current
from nimber.model.errors import LimitError, UndecidedError
from nimber.model.oracle import Declined
from nimber.model.phrases import joined, phrase, told
from nimber.proof.automaton import Array
from nimber.proof.statement import Statement
from nimber.rules.flat_family import largest_values
from nimber.rules.tree import Expr

_TOO_DEAR = joined("; ", (phrase("a larger table would pass the time budget"), phrase("--timeout gives more")))
_SHORT_SIDE = 64
_FIRST_SIDE = {1: 128, 2: 24, 3: 12, 4: 8, 5: 4, 6: 4, 7: 4}
"""For each number of open coordinates. With more, it is 2."""
MOST_CELLS = 10 << 20
_TABLE_SECONDS = 2.5
_MARGIN_PAST_FLAW, _MORE_CELLS_FOR_FLAW = 8, 16
_BYTES_A_CELL = 32
_MOST_NAMES_OF_OPENINGS = 5
_GUESSES_A_TABLE = 3


def has_openings(statement: Statement) -> bool:
    """Whether its positions can be searched one at a time, should a table of them be too dear."""
    return statement.family.opening is not None and len(statement.names) <= _MOST_NAMES_OF_OPENINGS


class Tables:
    """The tables end once they get dear. If it is the budget that ends them, `stopped` says so."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self.sides = {axis: top + 1 for axis, top in largest_values(statement.rule).items() if top < _SHORT_SIDE}
        """For each axis that `where` keeps short, the size that holds all of it."""
        self.whole = len(self.sides) == len(statement.names)
        """Whether the first table holds every position."""
        self.last: Array | None = None
        self.filled = 0
        """How many tables there have been."""
        self.seconds = 0.0
        """The work that the last table took."""
        self.flaw = 0
        """A coordinate at which a guess broke. The tables go well beyond it, whatever that costs."""
        self.stopped = ""

    @cached_property
    def filler(self) -> BoxFiller:
        return filler_for(self._statement)

    def sample(self, table: Array) -> Sample:
        statement = self._statement
        return Sample(statement.names, statement.parameters, table, statement.grundy, frozenset(self.sides))

    @property
    def next_box(self) -> tuple[int, ...]:
        """The first that has not been filled. There is one unless the tables are `whole`."""
        return next(islice(self._boxes(), self.filled, None))

    def _boxes(self) -> Iterator[tuple[int, ...]]:
        """A parameter grows more slowly than a coordinate, as periods depend on it."""
        statement = self._statement
        parameters = len(statement.parameters)
        open_axes = [axis for axis in range(len(statement.family.names)) if axis not in self.sides]
        side = _FIRST_SIDE.get(len(open_axes), 2)
        if len(open_axes) == 1 and (self.sides or parameters):
            side //= 2
        first_values = 10 if parameters < 2 else 7 if parameters < 4 else 3
        for stage in count():
            sizes = self.sides | dict.fromkeys(open_axes, side)
            yield tuple(sizes.get(axis, int(first_values * 1.5**stage)) for axis in range(len(statement.names)))
            if self.whole:
                return
            if len(open_axes) == 1 and not parameters:
                side *= 4
            elif len(open_axes) < 5 or side < 8:
                side *= 2
            else:
                side += 4

    def _affordable(self, box: tuple[int, ...]) -> bool:
        if self.last is None:
            return True
        if max(self.last.shape) <= _MARGIN_PAST_FLAW * self.flaw:
            return prod(box) <= MOST_CELLS * _MORE_CELLS_FOR_FLAW
        return prod(box) <= MOST_CELLS and self.seconds <= _TABLE_SECONDS

    def _allowance(self) -> float:
        """No table follows a dear one, so the work is better spent on openings one at a time."""
        left = current().work_left
        if self.last is not None:
            return 0.5 * left
        return min(0.35 * left, _TABLE_SECONDS) if has_openings(self._statement) else 0.7 * left

    def __iter__(self) -> Iterator[Array]:
        budget, filler = current(), self.filler
        for box in self._boxes():
            if not self._affordable(box):
                return
            budget.report(phrase("tabulating"), prod(box))
            before = budget.work_done
            try:
                with budget.share(self._allowance()):
                    budget.reserve(_BYTES_A_CELL * prod(box), phrase("the table"))
                    self.last = filler.fill(box)
            except OutOfWork:
                self.stopped = _TOO_DEAR
                return
            except UndecidedError as error:
                self.stopped = told(error)
                return
            except (Declined, LimitError) as error:
                if not has_openings(self._statement):
                    raise
                self.stopped = told(error)
                return
            self.filled += 1
            self.seconds = budget.work_done - before
            filler.expect_like(self.last)
            yield self.last


def guessed_formulas(statement: Statement, tables: Tables, table: Array, effort: int = 1) -> Iterator[Expr]:
    """What the templates make of one of the tables."""
    guesses = islice(formulas(tables.sample(table), effort), _GUESSES_A_TABLE)
    return (statement.shown(formula).tree for formula in guesses)
