"""The values of the heaps of a one-coordinate game, as far as they have been asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from nimber.discovery.periodic.codes import heap_engine
from nimber.engines.compiled import compiled_table
from nimber.engines.resume import Resume
from nimber.engines.search import Search
from nimber.model.budget import current
from nimber.model.errors import CyclesError
from nimber.model.game import NO_POSITION, OUTCOMES, Ruleset
from nimber.model.oracle import Declined, NoGrundyValue
from nimber.proof.automaton import Array
from nimber.proof.shapes import shape_of


class HeapSequence:
    """Grundy values where the game has them, and otherwise outcomes, coded like a table."""

    def __init__(self, game: Ruleset, resume: Resume | None = None) -> None:
        self.game, self.shape, self.grundy = game, shape_of(game), game.adds_by_xor
        self._resume = _Carried(resume)
        self._table: Array = np.zeros(0, np.int8)
        self.engine = heap_engine(game, resume)
        # Past one heap a move, a window proves nothing about a game whose parts do not add.
        window = self.shape and (self.grundy or not self.shape.splits) and self.shape.window
        self.window = window or None

    @property
    def values(self) -> Array:
        """The engine gives 0 for a heap of 0, whether or not that is a position."""
        return self._table if self.engine is None else self.engine.values

    def extend(self, count: int) -> None:
        if self.engine is not None:
            self._resume.offer(lambda: self.values)
            self.engine.extend(count)
        elif count > len(self._table):
            try:
                self._table = compiled_table(self.game, (count,), grundy=self.grundy, resume=self._resume)
            except Declined:
                self._search_up_to(count)
            self._resume.reached(self._table)

    @cached_property
    def _search(self) -> Search:
        return Search(self.game)

    def _search_up_to(self, count: int) -> None:
        """Heap by heap, so that the end of the budget loses nothing."""
        values = self._table.tolist()
        try:
            for heap in range(len(values), count):
                current().tick(16)
                if self.game.fault((heap,)) is not None:
                    values.append(NO_POSITION)
                elif self.grundy:
                    values.append(self._search.grundy((heap,)))
                else:
                    values.append(OUTCOMES.index(self._search.outcome(((heap,),))))
        except NoGrundyValue as cycle:
            raise CyclesError(f"there are no Grundy values, since {cycle}") from None
        finally:
            self._table = np.array(values, np.int32)


class _Carried(Resume):
    """Each table starts from the one before it."""

    def __init__(self, stored: Resume | None) -> None:
        self._stored = stored or Resume()
        self.known = self._stored.known

    def offer(self, snapshot: Callable[[], Array]) -> None:
        self._stored.offer(snapshot)

    def reached(self, table: Array) -> None:
        if self.known is None or len(table) >= len(self.known):
            self.known = table
        self.offer(lambda: table)
