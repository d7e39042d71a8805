"""The values of the heaps of a one-coordinate game, as far as they have been asked for."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from nimber.engines.boxes import BoxFiller
from nimber.engines.resume import Resume
from nimber.model.errors import UndecidedError
from nimber.model.game import UNDECIDED, Ruleset
from nimber.proof.automaton import Array
from nimber.proof.periods import Window
from nimber.proof.shapes import shape_of, splitting_code
from nimber.rules.family import Family


class HeapSequence:
    """Grundy values where the game has them, and otherwise outcomes, coded like a table.

    `window` is there if finitely many of the values can prove a period.
    """

    def __init__(self, game: Ruleset, resume: Resume | None = None) -> None:
        self.grundy = game.algebra.has_grundy
        self._carried = _Carried(resume or Resume())
        self._table: Array = np.zeros(0, np.int8)
        self._filler = BoxFiller(Family(game), grundy=self.grundy, code=splitting_code(game), resume=self._carried)
        self.engine = self._filler.heap_engine
        self.window: Window | None = None
        # Past one heap a move, a window proves nothing about a game whose parts do not add.
        if (shape := shape_of(game)) is not None and (self.grundy or not shape.splits):
            self.window = shape.window

    @property
    def values(self) -> Array:
        """The engine gives 0 for a heap of 0, whether or not that is a position."""
        return self._table if self.engine is None else self.engine.values

    def extend(self, count: int) -> None:
        """If the budget ends first, the values that were reached are kept."""
        if self.engine is not None:
            self._carried.offer(lambda: self.values)
            self.engine.extend(count)
        elif count > len(self._table):
            try:
                self._table = self._filler.fill((count,))
            except UndecidedError:
                self._table = max(self._table, self._carried.first_values()[:count], key=len)
                raise
            self._carried.reached(self._table)


class _Carried(Resume):
    """Each table starts from the one before it."""

    def __init__(self, stored: Resume) -> None:
        self._stored, self.known = stored, stored.known
        self._latest: Callable[[], Array] = lambda: np.zeros(0, np.int8)

    def offer(self, snapshot: Callable[[], Array]) -> None:
        self._latest = snapshot
        self._stored.offer(snapshot)

    def first_values(self) -> Array:
        """What the latest table holds before its first gap."""
        values = self._latest()
        gaps = values == UNDECIDED
        return values[: gaps.argmax()] if gaps.any() else values

    def reached(self, table: Array) -> None:
        if self.known is None or len(table) >= len(self.known):
            self.known = table
        self.offer(lambda: table)
